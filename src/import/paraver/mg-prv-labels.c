#include "import/paraver/mg-prv-labels.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "import/bytes/mg-source.h"
#include "import/paraver/mg-prv-files.h"
#include "import/text/mg-lines.h"

static const MgRepairSort no_labels = {
    "no-labels", N_("The trace has no .pcf file beside it; states and common MPI calls got "
                    "Extrae’s usual names, and the rest go by number.")};

/* Numbers mean something within a list: one for each subject, and then one for each EVENT_TYPE
 * section, whose types share their values. */
typedef struct {
    uint64_t list;
    uint64_t number;
} LabelKey;

struct MgPrvLabels {
    MgStrings keys;
    MG_VECTOR(MgStringId) name_by_key;
    MgStrings names;
    MgIntMap list_by_type;
    MgIntMap colour_by_state;
};

typedef enum {
    IN_OTHER, /* such as the options of Paraver's window */
    IN_STATES,
    IN_COLOURS,
    IN_TYPES,
    IN_VALUES,
    IN_ROWS,
} LabelSection;

typedef struct {
    MgPrvLabels *labels;
    LabelSection section;
    uint32_t list;
    uint64_t n_rows;
} LabelReading;

static const char *const usual_states[] = {
    "Idle",
    "Running",
    "Not created",
    "Waiting a message",
    "Blocking Send",
    "Synchronization",
    "Test/Probe",
    "Scheduling and Fork/Join",
    "Wait/WaitAll",
    "Blocked",
    "Immediate Send",
    "Immediate Receive",
    "I/O",
    "Group Communication",
    "Tracing Disabled",
    "Others",
    "Send Receive",
};

static const char *const usual_calls[] = {
    [1] = "MPI_Send",      "MPI_Recv",      "MPI_Isend",      "MPI_Irecv",       "MPI_Wait",
    "MPI_Waitall",         "MPI_Bcast",     "MPI_Barrier",    "MPI_Reduce",      "MPI_Allreduce",
    "MPI_Alltoall",        "MPI_Alltoallv", "MPI_Gather",     "MPI_Gatherv",     "MPI_Scatter",
    "MPI_Scatterv",        "MPI_Allgather", "MPI_Allgatherv", [30] = "MPI_Scan", "MPI_Init",
    "MPI_Finalize",        "MPI_Bsend",     "MPI_Ssend",      "MPI_Rsend",       [39] = "MPI_Test",
    [41] = "MPI_Sendrecv",
};

static void set_label(MgPrvLabels *labels, LabelKey key, MgSpan name)
{
    const MgStringId id = mg_strings_intern(&labels->keys, (MgSpan){(char *)&key, sizeof key});
    mg_vector_cover(&labels->name_by_key, id, 0);
    labels->name_by_key.items[id] = mg_strings_intern(&labels->names, name);
}

static const char *get_label(const MgPrvLabels *labels, LabelKey key)
{
    const MgStringId id = mg_strings_find(&labels->keys, (MgSpan){(char *)&key, sizeof key});
    const char *name =
        id != MG_NONE ? mg_strings_get(&labels->names, labels->name_by_key.items[id]) : "";
    return *name != '\0' ? name : NULL;
}

const char *mg_prv_labels_get(const MgPrvLabels *labels, MgPrvSubject subject, uint64_t number)
{
    const char *name = get_label(labels, (LabelKey){subject, number});
    return name == NULL && subject == MG_PRV_STATE && number < G_N_ELEMENTS(usual_states)
               ? usual_states[number]
               : name;
}

const char *mg_prv_labels_get_value(const MgPrvLabels *labels, uint64_t type, uint64_t value)
{
    const uint32_t list = mg_int_map_get(&labels->list_by_type, type);
    const char *name = list != MG_NONE ? get_label(labels, (LabelKey){list, value}) : NULL;
    return name == NULL && mg_prv_is_mpi_type(type) && value < G_N_ELEMENTS(usual_calls)
               ? usual_calls[value]
               : name;
}

MgColour mg_prv_labels_get_colour(const MgPrvLabels *labels, uint64_t state)
{
    return mg_int_map_get(&labels->colour_by_state, state);
}

/* "{117,195,255}". */
static bool take_colour(MgPrvLabels *labels, uint64_t state, MgSpan text)
{
    if (!mg_span_take(&text, "{"))
        return false;
    text = mg_span_cut(&text, '}');
    MgColour colour = 0;
    for (int i = 0; i < 3; i++) {
        int64_t part = 0;
        if (!mg_text_parse_integer(mg_span_trim(mg_span_cut(&text, ',')), &part))
            return false;
        colour = colour << 8 | (MgColour)CLAMP(part, 0, 255);
    }
    mg_int_map_set(&labels->colour_by_state, state, colour);
    return true;
}

static bool take_pcf_heading(LabelReading *reading, MgSpan line)
{
    if (!g_ascii_isupper(line.data[0]))
        return false;
    /* PRECISION may stand between a section's types and its values. */
    if (mg_span_starts_with(line, "PRECISION"))
        return true;
    reading->section = mg_span_is(line, "STATES")         ? IN_STATES
                       : mg_span_is(line, "STATES_COLOR") ? IN_COLOURS
                       : mg_span_is(line, "EVENT_TYPE")   ? IN_TYPES
                       : mg_span_is(line, "VALUES")       ? IN_VALUES
                                                          : IN_OTHER;
    reading->list += reading->section == IN_TYPES;
    return true;
}

static bool parse_number(MgSpan word, uint64_t *number)
{
    int64_t value = 0;
    if (mg_text_parse_integer(word, &value)) {
        *number = (uint64_t)value;
        return true;
    }
    g_autofree char *text = g_strndup(word.data, word.length);
    return g_ascii_string_to_unsigned(text, 10, 0, UINT64_MAX, number, NULL);
}

static bool take_pcf_line(LabelReading *reading, MgSpan line)
{
    MgPrvLabels *labels = reading->labels;
    if (line.data[0] == '#' || take_pcf_heading(reading, line) || reading->section == IN_OTHER)
        return true;
    if (reading->section == IN_TYPES)
        mg_span_cut_word(&line); /* its gradient of colours */
    uint64_t number = 0;
    if (!parse_number(mg_span_cut_word(&line), &number))
        return false;
    if (reading->section == IN_COLOURS)
        return take_colour(labels, number, line);
    if (reading->section == IN_TYPES)
        mg_int_map_set(&labels->list_by_type, number, reading->list);
    const uint32_t list = reading->section == IN_STATES  ? MG_PRV_STATE
                          : reading->section == IN_TYPES ? MG_PRV_EVENT_TYPE
                                                         : reading->list;
    set_label(labels, (LabelKey){list, number}, line);
    return true;
}

/* "LEVEL THREAD SIZE 4", and then a name on each line. */
static bool take_row_line(LabelReading *reading, MgSpan line)
{
    if (mg_span_starts_with(line, "LEVEL ") && mg_span_contains(line, " SIZE ")) {
        mg_span_cut_word(&line);
        const MgSpan level = mg_span_cut_word(&line);
        reading->list = mg_span_starts_with(level, "APPL") ? MG_PRV_APPLICATION
                        : mg_span_is(level, "NODE")        ? MG_PRV_NODE
                        : mg_span_is(level, "TASK")        ? MG_PRV_TASK
                        : mg_span_is(level, "THREAD")      ? MG_PRV_THREAD
                                                           : MG_NONE;
        reading->section = IN_ROWS;
        reading->n_rows = 0;
    } else if (reading->section == IN_ROWS && reading->list != MG_NONE) {
        set_label(reading->labels, (LabelKey){reading->list, reading->n_rows++}, line);
    }
    return reading->section == IN_ROWS;
}

static bool read_file(const MgImportJob *job, MgPrvLabels *labels, const char *path,
                      bool (*take)(LabelReading *, MgSpan), GError **error)
{
    /* As the user knows it, even if it was unpacked somewhere else. */
    g_autofree char *folder = g_path_get_dirname(job->name);
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *shown = mg_source_dup_name(base);
    g_autofree char *name =
        strchr(job->name, '/') != NULL ? g_build_filename(folder, shown, NULL) : g_strdup(shown);
    g_autoptr(MgInput) bytes = mg_input_open(path, name, job->builder, job->progress, error);
    if (bytes == NULL)
        return false;
    g_autoptr(MgTextInput) input = mg_text_input_new(bytes);
    LabelReading reading = {labels, IN_OTHER, MG_PRV_N_SUBJECTS};
    for (MgSpan line; mg_text_input_next_line(input, &line);) {
        line = mg_span_trim(line);
        if (line.length > 0 && !take(&reading, line))
            mg_builder_repair(job->builder, &mg_repair_unknown_line, 1,
                              (MgPlace){name, mg_text_input_get_line_number(input)});
    }
    return mg_text_input_finish(input, error);
}

MgPrvLabels *mg_prv_labels_read(const MgImportJob *job, GError **error)
{
    g_return_val_if_fail(job != NULL, NULL);
    g_autoptr(MgPrvLabels) labels = g_new0(MgPrvLabels, 1);
    g_autofree char *pcf = mg_prv_dup_sibling(job->path, ".pcf");
    g_autofree char *row = mg_prv_dup_sibling(job->path, ".row");
    mg_builder_repair(job->builder, &no_labels, pcf == NULL, (MgPlace){job->label, 0});
    if ((pcf != NULL && !read_file(job, labels, pcf, take_pcf_line, error)) ||
        (row != NULL && !read_file(job, labels, row, take_row_line, error)))
        return NULL;
    return g_steal_pointer(&labels);
}

void mg_prv_labels_free(MgPrvLabels *labels)
{
    mg_strings_clear(&labels->keys);
    mg_strings_clear(&labels->names);
    g_free(labels->name_by_key.items);
    mg_int_map_clear(&labels->list_by_type);
    mg_int_map_clear(&labels->colour_by_state);
    g_free(labels);
}
