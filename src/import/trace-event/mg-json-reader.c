/* The outline of a Trace Event file: an array of events, or an object with that array among other
 * members. It is read one piece at a time; a piece that runs past the text at hand is tried again
 * with more. */
#include "import/trace-event/mg-json-events.h"

#include "base/mg-i18n.h"
#include "base/mg-pipeline.h"
#include "base/mg-scan.h"
#include "import/trace-event/mg-json-batch.h"

#define MAX_PIECE_BYTES 256000000
/* Each one costs a pass over the rest of the file. */
#define MAX_ENDLESS_EVENTS 16

static const MgRepairSort malformed = {
    "malformed-json", N_("The JSON is malformed; reading went on at the next event.")};
static const MgRepairSort unread_section = {
    "unread-section",
    N_("The file also holds the kernel’s trace, as systemTraceEvents; that was left out.")};
static const MgRepairSort unread_power = {
    "unread-power",
    N_("The file also holds measures of power, as powerTraceAsString; they were left out.")};
static const MgRepairSort unusable_base = {
    "bad-base-time", N_("The time that the file counts from is out of range, or given twice with "
                        "different values; its events may be misplaced.")};

typedef enum {
    OUTSIDE,
    IN_DOCUMENT,
    IN_EVENTS,
    IN_SAMPLES,
    IN_FRAMES,
} Section;

typedef struct {
    const MgImportJob *job;
    MgJsonEvents *events;
    const MgStrings *keys;
    Section section;
    bool has_document;
    bool has_events;
    bool is_lost; /* after malformed text, until the next event */
    bool was_lost;
    bool has_base;
    MgTime base; /* what the file's times count from */
    uint64_t n_events;
    MgPlace place;
    MgJsonValues arguments; /* of the last record that was read here */
    MgTextBuffer pending;   /* taken from the batches, and not yet read */
    uint64_t offset;        /* of that, in the file */
    size_t n_tried;         /* its length when it was last found to hold no whole piece */
} JsonOutline;

/* What the threads that read batches share. The outline is not theirs. */
typedef struct {
    MgTextInput *input;
    MgStrings keys;
    MgJsonBatch batches[MG_PIPELINE_SLOTS];
} JsonFeed;

static bool read_record(JsonOutline *reader, MgJsonCursor *cursor, MgJsonRecord *record)
{
    record->place = reader->place;
    reader->arguments.length = 0;
    return mg_json_read_record(cursor, reader->keys, record, &reader->arguments);
}

static void add_event(JsonOutline *reader, const MgJsonRecord *record)
{
    /* Some writers end the array with {}. */
    if (record->present == 0)
        return;
    mg_json_events_add(reader->events, record);
    reader->n_events++;
}

static bool read_list_piece(JsonOutline *reader, MgJsonCursor *cursor)
{
    MgJsonRecord record;
    MgJson id = {0};
    if (mg_json_take(cursor, reader->section == IN_FRAMES ? '}' : ']')) {
        reader->section = reader->has_document ? IN_DOCUMENT : OUTSIDE;
        return true;
    }
    if ((reader->section == IN_FRAMES && !mg_json_read_key(cursor, &id)) ||
        !read_record(reader, cursor, &record))
        return false;
    if (reader->section == IN_FRAMES)
        mg_json_events_add_frame(reader->events, id, &record);
    else if (reader->section == IN_SAMPLES)
        mg_json_events_add_sample(reader->events, &record);
    else
        add_event(reader, &record);
    return true;
}

static void set_base(JsonOutline *reader, MgJson value, MgTimeUnit unit)
{
    MgTime base = 0;
    if (value.type == MG_JSON_ABSENT)
        return;
    if (mg_time_parse(value.text, unit, &base) != MG_TIME_OK ||
        (reader->has_base && base != reader->base)) {
        mg_builder_repair(reader->job->builder, &unusable_base, 1, reader->place);
        return;
    }
    reader->base = base;
    reader->has_base = true;
}

static void take_member(JsonOutline *reader, MgSpan key, MgJson value)
{
    const bool has_content = value.text.length > strlen("null");
    if (mg_span_is(key, "systemTraceEvents")) {
        mg_builder_repair(reader->job->builder, &unread_section, has_content, reader->place);
    } else if (mg_span_is(key, "powerTraceAsString")) {
        mg_builder_repair(reader->job->builder, &unread_power, has_content, reader->place);
    } else if (mg_span_is(key, "baseTimeNanoseconds")) { /* PyTorch */
        set_base(reader, value, MG_UNIT_NS);
    } else if (mg_span_is(key, "beginningOfTime")) { /* Clang */
        set_base(reader, value, MG_UNIT_US);
    } else if (mg_span_is(key, "viztracer_metadata")) {
        set_base(reader, mg_json_find(value, "baseTimeNanoseconds"), MG_UNIT_NS);
        if (mg_span_is(mg_json_find(value, "overflow").text, "true"))
            mg_json_events_note_overwriting(reader->events);
    }
}

static bool read_member(JsonOutline *reader, MgJsonCursor *cursor)
{
    MgJson key;
    MgJson value;
    if (mg_json_take(cursor, '}')) {
        reader->section = OUTSIDE;
        return true;
    }
    if (!mg_json_read_key(cursor, &key))
        return false;
    if (mg_span_is(key.text, "traceEvents") && mg_json_take(cursor, '['))
        reader->section = IN_EVENTS;
    else if (mg_span_is(key.text, "samples") && mg_json_take(cursor, '['))
        reader->section = IN_SAMPLES;
    else if (mg_span_is(key.text, "stackFrames") && mg_json_take(cursor, '{'))
        reader->section = IN_FRAMES;
    else if (!mg_json_read_value(cursor, &value))
        return false;
    else
        take_member(reader, key.text, value);
    reader->has_events |= reader->section == IN_EVENTS;
    return true;
}

/* Several documents may follow each other, and events may stand one to a line with no array. */
static bool open_document(JsonOutline *reader, MgJsonCursor *cursor)
{
    MgJsonCursor ahead = *cursor;
    MgJsonRecord record;
    const bool is_event =
        read_record(reader, &ahead, &record) && (record.present >> MG_KEY_PH & 1) != 0;
    reader->has_document = !is_event && mg_json_take(cursor, '{');
    if (!is_event && !reader->has_document && !mg_json_take(cursor, '['))
        return false;
    reader->section = reader->has_document ? IN_DOCUMENT : IN_EVENTS;
    reader->has_events |= !reader->has_document;
    return true;
}

/* Stops before the next object that opens a line or follows another, or at which reading failed. */
static bool find_next_event(JsonOutline *reader, MgJsonCursor *cursor)
{
    const bool is_at_event = mg_span_starts_with(mg_span_between(cursor->at, cursor->end), "{\"");
    for (char last = is_at_event ? '}' : '\0'; cursor->at < cursor->end; cursor->at++) {
        const char c = *cursor->at;
        if (c == '{' && (last == '\n' || last == '}')) {
            reader->is_lost = false;
            return true;
        }
        last = c == ',' || c == ' ' || c == '\t' || c == '\r' ? last : c;
    }
    return false;
}

static bool read_piece(JsonOutline *reader, MgJsonCursor *cursor)
{
    if (reader->is_lost)
        return find_next_event(reader, cursor);
    if (mg_json_take(cursor, ','))
        return true;
    if (reader->section == OUTSIDE)
        return open_document(reader, cursor);
    return reader->section == IN_DOCUMENT ? read_member(reader, cursor)
                                          : read_list_piece(reader, cursor);
}

static void lose_track(JsonOutline *reader)
{
    mg_builder_repair(reader->job->builder, &malformed, 1, reader->place);
    reader->is_lost = reader->was_lost = true;
    reader->section = reader->section == IN_SAMPLES ? IN_SAMPLES : IN_EVENTS;
}

/* Returns the length of the whole pieces at the start of `text`, which is `offset` into the file.
 */
static size_t read_pieces(JsonOutline *reader, MgSpan text, uint64_t offset)
{
    MgJsonCursor cursor = {text.data, mg_span_end(text)};
    for (;;) {
        const char *start = cursor.at;
        if (!reader->is_lost && mg_json_peek(&cursor) == '\0' && cursor.at == cursor.end)
            return text.length;
        reader->place.line = offset + (uint64_t)(cursor.at - text.data) + 1;
        if (read_piece(reader, &cursor))
            continue;
        if (cursor.at == cursor.end)
            return (size_t)(start - text.data);
        lose_track(reader);
        cursor.at = MAX(cursor.at, start + 1);
    }
}

/* An event that is open at the end of the file was either cut, or never closed an array and took in
 * the events after it. Returns the length up to the first of those, or 0. */
static size_t measure_endless_event(MgSpan text)
{
    const char *own = mg_span_find(text, "\"ph\"");
    const char *next =
        own != NULL ? mg_span_find(mg_span_between(own + 1, mg_span_end(text)), "\"ph\"") : NULL;
    for (size_t depth = 1; next != NULL && next > own; next--) {
        depth += (size_t)((*next == '}') - (*next == '{'));
        if (depth == 0)
            return (size_t)(next - text.data);
    }
    return 0;
}

static MgSpan get_pending(const JsonOutline *reader)
{
    return (MgSpan){reader->pending.items, reader->pending.length};
}

/* Reads on after the first `n_skipped` bytes. */
static void read_pending(JsonOutline *reader, size_t n_skipped)
{
    const size_t length =
        n_skipped + read_pieces(reader, mg_span_skip(get_pending(reader), n_skipped),
                                reader->offset + n_skipped);
    mg_vector_drop_first(&reader->pending, length);
    reader->pending.items[reader->pending.length] = '\0';
    reader->offset += length;
    reader->n_tried = reader->pending.length;
}

static void rescue_events(JsonOutline *reader)
{
    for (int i = 0; i < MAX_ENDLESS_EVENTS && reader->section == IN_EVENTS && !reader->is_lost;
         i++) {
        const size_t length = measure_endless_event(get_pending(reader));
        if (length == 0)
            return;
        mg_builder_repair(reader->job->builder, &malformed, 1, reader->place);
        read_pending(reader, length);
    }
}

static void use_batch(JsonOutline *reader, const MgJsonBatch *batch)
{
    MgSpan text = {batch->text.items, batch->text.length};
    if (reader->pending.length == 0 && reader->section == IN_EVENTS && !reader->is_lost) {
        MgJsonRecord record;
        for (size_t i = 0; i < batch->records.length; i++) {
            mg_json_batch_unpack(batch, &batch->records.items[i], &record);
            reader->place.line = reader->offset + batch->records.items[i].offset + 1;
            record.place = reader->place;
            add_event(reader, &record);
        }
        reader->offset += batch->n_read;
        text = mg_span_skip(text, batch->n_read);
    }
    mg_json_text_append(&reader->pending, text);
    /* Waiting for twice as much keeps the retries of a huge piece linear. */
    if (reader->pending.length >= MIN(2 * reader->n_tried, MAX_PIECE_BYTES + 1))
        read_pending(reader, 0);
}

static bool take_batch(size_t slot, void *data)
{
    JsonFeed *feed = data;
    return mg_json_batch_take(&feed->batches[slot], feed->input, &feed->keys);
}

static void read_batch(size_t slot, void *data)
{
    JsonFeed *feed = data;
    mg_json_batch_read(&feed->batches[slot], &feed->keys);
}

static bool read_text(JsonOutline *reader, JsonFeed *feed, GError **error)
{
    mg_json_text_append(&reader->pending, mg_span(""));
    MgPipeline *pipeline = mg_pipeline_new((MgStages){take_batch, read_batch}, feed);
    for (size_t slot = 0; reader->n_tried <= MAX_PIECE_BYTES &&
                          mg_builder_check(reader->job->builder, NULL) &&
                          mg_pipeline_next(pipeline, &slot);)
        use_batch(reader, &feed->batches[slot]);
    mg_pipeline_free(pipeline);
    if (reader->n_tried > MAX_PIECE_BYTES)
        return mg_fail(error, MG_ERROR_LIMIT,
                       _("%s: the value at byte %zu is longer than %d MB, which is Margay’s "
                         "limit. Check that the file is intact."),
                       reader->job->name, (size_t)reader->offset + 1, MAX_PIECE_BYTES / 1000000);
    read_pending(reader, 0);
    rescue_events(reader);
    /* The format lets a bare array go unclosed. */
    const bool is_open = reader->section != OUTSIDE && reader->has_document;
    if (!reader->is_lost && (is_open || reader->pending.length > 0))
        mg_builder_repair(reader->job->builder, &mg_repair_cut_record, 1, reader->place);
    return true;
}

static bool read_json(const MgImportJob *job, MgInput *bytes, GError **error)
{
    g_autoptr(MgTextInput) input = mg_text_input_new(bytes);
    g_autoptr(MgJsonEvents) events = mg_json_events_new(job);
    JsonFeed feed = {input};
    mg_json_keys_init(&feed.keys);
    JsonOutline reader = {job, events, &feed.keys, .place = {job->label, 0, true}};
    const bool is_read = read_text(&reader, &feed, error);
    for (size_t slot = 0; slot < MG_PIPELINE_SLOTS; slot++)
        mg_json_batch_clear(&feed.batches[slot]);
    mg_strings_clear(&feed.keys);
    g_free(reader.arguments.items);
    g_free(reader.pending.items);
    if (!is_read || !mg_text_input_finish(input, error))
        return false;
    if (!reader.has_events ||
        ((reader.n_events > 0 || reader.was_lost) && !mg_json_events_has_any(events)))
        return mg_fail(error, MG_ERROR_INPUT,
                       _("%s is JSON, but not in the Trace Event format: it lists no events with a "
                         "“ph” and a “ts”."),
                       job->name);
    mg_builder_count_records(job->builder, reader.n_events);
    mg_json_events_finish(events);
    if (!mg_builder_end_input(job->builder, reader.base))
        mg_builder_repair(job->builder, &unusable_base, 1, (MgPlace){job->label});
    return true;
}

/* Lines of logs begin with a bracket too, so all of the head must read as the items of one list. */
static bool is_list_of_values(MgSpan items)
{
    g_autofree char *copy = g_malloc0(items.length + 1 + MG_SCAN_BYTES);
    memcpy(copy, items.data, items.length);
    MgJsonCursor cursor = {copy, copy + items.length};
    MgJson value;
    size_t count = 0;
    while (mg_json_read_value(&cursor, &value) && mg_json_take(&cursor, ','))
        count++;
    return (mg_json_take(&cursor, ']') || count > 0) && cursor.at == cursor.end;
}

static bool recognise_json(MgHead head)
{
    MgSpan text = mg_span_trim(head.text);
    if (mg_span_take(&text, "["))
        return mg_span_trim(text).length == 0 || strchr("{]", mg_span_trim(text).data[0]) != NULL ||
               is_list_of_values(text);
    return mg_span_take(&text, "{") && mg_span_starts_with(mg_span_trim(text), "\"");
}

/* Folders hold JSON of all sorts. */
static bool mentions_events(MgHead head)
{
    return mg_span_contains(head.text, "\"ph\"") || mg_span_contains(head.text, "\"traceEvents\"");
}

const MgReader mg_trace_event_json_reader = {
    "trace-event-json",      recognise_json,  read_json,
    .allows_disorder = true, .alias = "json", .confirm = mentions_events,
};
