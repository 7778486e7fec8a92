/* OTF2, through libotf2. Locations are read one after another, so only one file is open at a time.
 */
#include "import/otf2/mg-otf2-reader.h"

#include "base/mg-i18n.h"
#include "import/otf2/mg-otf2-events.h"
#include "import/otf2/mg-otf2-files.h"
#include "import/otf2/mg-otf2-location.h"

#define EVENTS_PER_STEP 65536
/* As many as a line ending adds. With more, local definitions cannot be told from cut ones. */
#define MAX_BYTES_AFTER_DEFINITIONS 2

static const MgRepairSort damaged_location = {
    "cut-stream", N_("A location’s file is missing, cut short or damaged; all that precedes the "
                     "damage was read.")};
static const MgRepairSort unread_record = {"unknown-event",
                                           N_("A record is of a sort that Margay does not show, "
                                              "such as I/O or one-sided access; it was skipped.")};
static const MgRepairSort no_clock = {
    "no-clock", N_("The archive gives no clock rate; a tick was taken as a nanosecond.")};

typedef struct {
    const MgImportJob *job;
    char *stem; /* the anchor's path without its extension */
    OTF2_Reader *archive;
    OTF2_EvtReaderCallbacks *callbacks;
    MgOtf2Location location;
} Otf2Reader;

/* libotf2 would print each failure; the callers explain them instead. */
static OTF2_ErrorCode keep_quiet(void *data, const char *file, uint64_t line, const char *function,
                                 OTF2_ErrorCode code, const char *format, va_list arguments)
{
    return code;
}

static bool are_usable(MgOtf2File definitions)
{
    return definitions.has_end && definitions.n_trailing <= MAX_BYTES_AFTER_DEFINITIONS;
}

/* Local definitions map the location's own ids to the global ones, and correct its clock. */
static void read_local_definitions(OTF2_Reader *archive, uint64_t id, MgOtf2File file)
{
    OTF2_DefReader *source = are_usable(file) ? OTF2_Reader_GetDefReader(archive, id) : NULL;
    uint64_t n_read = 0;
    if (source != NULL) {
        OTF2_Reader_ReadLocalDefinitions(archive, source, file.size, &n_read);
        OTF2_Reader_CloseDefReader(archive, source);
    }
}

/* Reads up to `most` events, and adds their number to `total`. Without `reader`, it only counts. */
static bool run_events(OTF2_Reader *archive, uint64_t id, uint64_t most, Otf2Reader *reader,
                       uint64_t *total)
{
    OTF2_EvtReader *source = OTF2_Reader_GetEvtReader(archive, id);
    if (source == NULL)
        return false;
    if (reader != NULL)
        OTF2_Reader_RegisterEvtCallbacks(archive, source, reader->callbacks, &reader->location);
    bool is_sound = true;
    for (uint64_t n_read = EVENTS_PER_STEP;
         is_sound && n_read == EVENTS_PER_STEP && *total < most &&
         (reader == NULL || !mg_progress_is_cancelled(reader->job->progress));
         *total += n_read) {
        n_read = 0;
        is_sound = OTF2_Reader_ReadLocalEvents(archive, source, MIN(most - *total, EVENTS_PER_STEP),
                                               &n_read) == OTF2_SUCCESS;
    }
    OTF2_Reader_CloseEvtReader(archive, source);
    return is_sound;
}

static void open_files(OTF2_Reader *archive)
{
    OTF2_Reader_OpenDefFiles(archive);
    OTF2_Reader_OpenEvtFiles(archive);
}

static OTF2_Reader *open_stand_in(const Otf2Reader *reader, uint64_t id, bool trap,
                                  const MgScratch *scratch)
{
    g_autofree char *anchor =
        scratch != NULL ? mg_otf2_make_stand_in(reader->stem, id, trap, scratch) : NULL;
    OTF2_Reader *archive = anchor != NULL ? OTF2_Reader_Open(anchor) : NULL;
    if (archive != NULL) {
        OTF2_Reader_SetSerialCollectiveCallbacks(archive);
        OTF2_Reader_SelectLocation(archive, id);
        open_files(archive);
    }
    return archive;
}

/* An end with bytes after it is real if reading stops there. */
static bool are_whole(const Otf2Reader *reader, uint64_t id, MgOtf2File events)
{
    if (!events.has_end || events.n_trailing == 0)
        return events.has_end;
    g_autoptr(MgScratch) scratch = mg_scratch_new(NULL);
    OTF2_Reader *archive = open_stand_in(reader, id, true, scratch);
    if (archive == NULL)
        return false;
    uint64_t count = 0;
    const bool stops = run_events(archive, id, events.size, NULL, &count) && count < events.size;
    OTF2_Reader_Close(archive);
    return stops;
}

/* The last event of a cut file may be half padding, so it is left out. */
static void read_cut_events(Otf2Reader *reader, uint64_t id, MgOtf2File definitions, uint64_t size,
                            uint64_t *total)
{
    g_autoptr(MgScratch) scratch = mg_scratch_new(NULL);
    OTF2_Reader *archive = open_stand_in(reader, id, false, scratch);
    if (archive == NULL)
        return;
    read_local_definitions(archive, id, definitions);
    uint64_t count = 0;
    run_events(archive, id, size, NULL, &count);
    if (count > 1)
        run_events(archive, id, count - 1, reader, total);
    OTF2_Reader_Close(archive);
}

static void read_location(Otf2Reader *reader, const MgOtf2Definition *definition)
{
    MgBuilder *builder = reader->job->builder;
    MgOtf2Location *location = &reader->location;
    const uint64_t id = definition->id;
    mg_otf2_location_begin(location,
                           mg_otf2_get_resource(location->definitions, MG_OTF2_LOCATION, id));

    const MgOtf2File definitions = mg_otf2_check_location_file(reader->stem, id, "def");
    const MgOtf2File events = mg_otf2_check_location_file(reader->stem, id, "evt");
    /* The declared number of events is often wrong, but 0 means that the location needs no file. */
    bool is_sound = events.size == 0 && definition->detail == 0;
    uint64_t total = 0;
    if (are_whole(reader, id, events)) {
        read_local_definitions(reader->archive, id, definitions);
        is_sound = run_events(reader->archive, id, events.size, reader, &total) &&
                   (are_usable(definitions) || definitions.size == 0);
    } else if (events.size > 0) {
        read_cut_events(reader, id, definitions, events.size, &total);
    }
    mg_otf2_location_finish(location, !is_sound);
    total = MAX(total, location->n_understood);
    mg_builder_count_records(builder, total);
    mg_builder_repair(builder, &unread_record, is_sound ? total - location->n_understood : 0,
                      MG_NOWHERE);
    g_autofree char *name = g_strdup_printf("%" G_GUINT64_FORMAT ".evt", id);
    mg_builder_repair(builder, &damaged_location, !is_sound, (MgPlace){name, 0});
}

static bool read_archive(Otf2Reader *reader, GError **error)
{
    const MgImportJob *job = reader->job;
    const MgTeam *team = job->options->team;
    g_autofree char *definitions_path = g_strconcat(reader->stem, ".def", NULL);
    const MgOtf2File file = mg_otf2_check_file(definitions_path);
    g_auto(MgOtf2Definitions) definitions = {job->builder, job->root, file.size};
    OTF2_Reader_SetSerialCollectiveCallbacks(reader->archive);
    if (!file.has_end ||
        !mg_otf2_definitions_read(&definitions, reader->archive, file.n_trailing > 0))
        return mg_fail(
            error, MG_ERROR_INPUT,
            _("%s: the “.def” file beside it is missing or damaged. Copy the whole archive again."),
            job->name);
    mg_builder_repair(job->builder, &no_clock,
                      definitions.ticks_per_second == 0 && mg_team_takes(team, 0), MG_NOWHERE);
    mg_builder_repair(job->builder, &unread_record,
                      mg_team_takes(team, 0) ? definitions.n_unknown : 0, MG_NOWHERE);
    definitions.ticks_per_second =
        definitions.ticks_per_second > 0 ? definitions.ticks_per_second : 1000000000;

    const MgOtf2Definition *locations = definitions.lists[MG_OTF2_LOCATION].items;
    const size_t count = definitions.lists[MG_OTF2_LOCATION].length;
    for (size_t i = 0; i < count; i++) {
        mg_otf2_get_resource(&definitions, MG_OTF2_LOCATION, locations[i].id);
        if (mg_team_takes(team, i))
            OTF2_Reader_SelectLocation(reader->archive, locations[i].id);
    }
    open_files(reader->archive);
    g_autoptr(MgOtf2Messages) messages = mg_otf2_messages_new(job->builder);
    g_auto(MgOtf2Metrics) metrics = {&definitions};
    reader->location = (MgOtf2Location){&definitions, messages, &metrics};
    for (size_t i = 0; i < count && !mg_progress_is_cancelled(job->progress) &&
                       mg_builder_check(job->builder, NULL);
         i++) {
        mg_progress_set(job->progress, (double)i / (double)count);
        if (mg_team_takes(team, i))
            read_location(reader, &locations[i]);
    }
    /* In a team, most messages have their other end in another process, so half a link is no
     * fault. */
    mg_otf2_location_link_all(&reader->location, team == NULL);
    if (team == NULL)
        mg_builder_end_input(job->builder, 0);
    return mg_progress_check(job->progress, error);
}

bool mg_otf2_read(const MgImportJob *job, GError **error)
{
    g_return_val_if_fail(job != NULL, false);
    OTF2_Error_RegisterCallback(keep_quiet, NULL);
    OTF2_Reader *archive =
        g_str_has_suffix(job->path, ".otf2") ? OTF2_Reader_Open(job->path) : NULL;
    if (archive == NULL)
        return mg_fail(error, MG_ERROR_INPUT,
                       _("%s cannot be opened as OTF2. Name the archive’s “.otf2” file, "
                         "uncompressed and with its “.def” file and its folder beside it."),
                       job->name);
    Otf2Reader reader = {job, g_strndup(job->path, strlen(job->path) - strlen(".otf2")), archive,
                         mg_otf2_callbacks_new()};
    const bool is_read = read_archive(&reader, error);
    OTF2_EvtReaderCallbacks_Delete(reader.callbacks);
    OTF2_Reader_Close(archive);
    g_free(reader.stem);
    return is_read;
}
