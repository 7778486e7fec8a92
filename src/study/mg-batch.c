#include "study/mg-batch.h"

#include "base/mg-i18n.h"
#include "base/mg-memory.h"
#include "base/mg-parallel.h"
#include "base/mg-text.h"
#include "import/bytes/mg-folder.h"
#include "import/mg-survey.h"
#include "study/results/mg-trace-results.h"

#include <errno.h>
#include <stdatomic.h>

static bool check_sides(const MgStudy *study, const char *const *texts, GError **error)
{
    const char sides[] = {MG_SIDE_A, MG_SIDE_B, MG_SIDE_NONE, '\0'};
    return (*texts)[strspn(*texts, sides)] == '\0' ||
           mg_setting_reject(&mg_sides_setting, *texts, _("a, b or - for each run"), error);
}

const MgSetting mg_batch_setting = {"batch", MG_SETTING_PATH, .is_list = true};
const MgSetting mg_sides_setting = {"sides", MG_SETTING_TEXT, .check = check_sides};

static bool has_entry(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* What belongs to another entry: the definitions and the folder of an OTF2 anchor, and the names of
 * a Paraver trace. */
static bool is_companion(const char *folder, const char *name)
{
    const char *dot = strrchr(name, '.');
    g_autofree char *stem = g_strndup(name, dot != NULL ? (size_t)(dot - name) : strlen(name));
    g_autofree char *anchor = g_strconcat(stem, ".otf2", NULL);
    g_autofree char *own_anchor = g_strconcat(name, ".otf2", NULL);
    return g_str_has_suffix(name, ".pcf") || g_str_has_suffix(name, ".row") ||
           has_entry(folder, own_anchor) ||
           (g_str_has_suffix(name, ".def") && has_entry(folder, anchor));
}

static int compare_paths(const void *a, const void *b)
{
    return mg_text_compare_naturally(*(const char *const *)a, *(const char *const *)b);
}

/* The runs that `path` stands for, in natural order: a folder's entries, or else itself. Adds to
 * `n_skipped` the entries that are no traces. */
static GStrv list_runs(const char *path, uint32_t *n_skipped, GError **error)
{
    g_return_val_if_fail(path != NULL && n_skipped != NULL, NULL);
    /* The folders of CTF and of uftrace are one trace each. */
    if (!g_file_test(path, G_FILE_TEST_IS_DIR) || mg_folder_is_ctf(path) ||
        has_entry(path, "task.txt"))
        return g_strdupv((char *[]){(char *)path, NULL});
    g_autofree char *shown = mg_import_dup_name((const char *[]){path, NULL});
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    if (folder == NULL) {
        g_set_error(error, MG_ERROR, MG_ERROR_INPUT,
                    _("The folder %s cannot be listed: %s. Check its permissions."), shown,
                    g_strerror(errno));
        return NULL;
    }
    g_autoptr(GPtrArray) runs = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    for (const char *name; (name = g_dir_read_name(folder)) != NULL;) {
        g_autofree char *entry = g_build_filename(path, name, NULL);
        if (is_companion(path, name))
            continue;
        if (*name != '.' &&
            (g_file_test(entry, G_FILE_TEST_IS_DIR) ||
             (g_file_test(entry, G_FILE_TEST_IS_REGULAR) && mg_survey_takes_member(entry, true))))
            g_ptr_array_add(runs, g_steal_pointer(&entry));
        else
            ++*n_skipped;
    }
    if (runs->len == 0) {
        g_set_error(
            error, MG_ERROR, MG_ERROR_INPUT,
            _("The folder %s holds no runs. Put a trace in it for each run, as a file or as a "
              "folder."),
            shown);
        return NULL;
    }
    g_ptr_array_sort(runs, compare_paths);
    return (GStrv)g_ptr_array_free(g_steal_pointer(&runs), FALSE);
}

uint32_t mg_batch_count(const MgInputs *inputs)
{
    const char *const *paths = mg_get_texts(inputs, &mg_batch_setting);
    return paths != NULL ? g_strv_length((char **)paths) : mg_count_runs(inputs);
}

bool mg_batch_has_sides(const MgInputs *inputs)
{
    const char *sides = mg_get_text(inputs, &mg_sides_setting);
    return sides != NULL && strlen(sides) == mg_batch_count(inputs);
}

char *mg_batch_dup_sides(const MgInputs *inputs)
{
    if (mg_batch_has_sides(inputs))
        return g_strdup(mg_get_text(inputs, &mg_sides_setting));
    char *sides = g_strnfill(mg_batch_count(inputs), MG_SIDE_B);
    *sides = *sides != '\0' ? MG_SIDE_A : '\0';
    return sides;
}

/* With `moves`, a run that the batch has already changes sides, and is not listed twice. */
static bool add_runs(MgStudy *study, const char *path, MgGroup group, bool moves,
                     uint32_t *n_skipped, GError **error)
{
    g_auto(GStrv) added = list_runs(path, n_skipped, error);
    if (added == NULL)
        return false;
    const char *const *known = mg_get_texts(MG_AT(study, 0), &mg_batch_setting);
    g_autofree char *known_sides = known != NULL ? mg_batch_dup_sides(MG_AT(study, 0)) : NULL;
    g_autoptr(GString) sides = g_string_new(known_sides);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (; known != NULL && *known != NULL; known++)
        g_ptr_array_add(paths, (char *)*known);
    for (char **run = added; *run != NULL; run++) {
        guint at = paths->len;
        if (!moves || !g_ptr_array_find_with_equal_func(paths, *run, g_str_equal, &at)) {
            g_ptr_array_add(paths, *run);
            g_string_append_c(sides, MG_SIDE_NONE);
        }
        sides->str[at] = mg_group_get_side(group);
    }
    return mg_study_set(study, &mg_batch_setting, (const char *const *)paths->pdata, error) &&
           mg_study_set_text(study, &mg_sides_setting, sides->str, error);
}

bool mg_batch_add(MgStudy *study, const char *path, MgGroup group, uint32_t *n_skipped,
                  GError **error)
{
    g_return_val_if_fail(study != NULL, false);
    return add_runs(study, path, group, true, n_skipped, error);
}

bool mg_batch_compare(MgStudy *study, const char *a, const char *b, uint32_t *n_skipped,
                      GError **error)
{
    g_return_val_if_fail(study != NULL && a != NULL, false);
    if (strcmp(a, "-") == 0 || g_strcmp0(b, "-") == 0)
        return mg_fail(error, MG_ERROR_USAGE,
                       _("A group of runs cannot come from standard input."));
    mg_batch_drop(study);
    if (!add_runs(study, a, MG_GROUP_A, false, n_skipped, error))
        return false;
    const uint32_t n_in_a = mg_batch_count(MG_AT(study, 0));
    if (b != NULL && !add_runs(study, b, MG_GROUP_B, false, n_skipped, error))
        return false;
    const char *const *paths = mg_get_texts(MG_AT(study, 0), &mg_batch_setting);
    mg_study_keep_runs(study, 0);
    mg_study_add_run(study, (const char *[]){paths[0], NULL});
    if (b != NULL)
        mg_study_add_run(study, (const char *[]){paths[n_in_a], NULL});
    return true;
}

bool mg_batch_adopt_runs(MgStudy *study, GError **error)
{
    g_return_val_if_fail(study != NULL, false);
    const MgInputs *first = MG_AT(study, 0);
    if (mg_is_set(first, &mg_batch_setting))
        return true;
    g_autofree char *sides = mg_batch_dup_sides(first);
    g_autofree const char **paths = g_new0(const char *, mg_count_runs(first) + 1);
    for (MgRunId run = 0; run < mg_count_runs(first); run++) {
        const char *const *own = mg_get_paths(MG_AT(study, run));
        if (own[1] != NULL || strcmp(*own, "-") == 0)
            return mg_fail(
                error, MG_ERROR_USAGE,
                _("Each run of a group must be one file or folder. Open such a run first."));
        paths[run] = *own;
    }
    return mg_study_set(study, &mg_batch_setting, paths, error) &&
           mg_study_set_text(study, &mg_sides_setting, sides, error);
}

void mg_batch_drop(MgStudy *study)
{
    mg_study_set(study, &mg_batch_setting, NULL, NULL);
    mg_study_set(study, &mg_sides_setting, NULL, NULL);
}

typedef struct {
    MgHarvest *harvest;
    const MgStudy *model;
    const char *const *paths;
    MgProgress *progress;
    atomic_uint n_done;
} Reaping;

static char *dup_warning(const MgTrace *trace)
{
    if (trace == NULL || trace->repairs.length == 0)
        return NULL;
    const MgRepair *repair = &trace->repairs.items[0];
    g_autofree char *extent = mg_repair_dup_extent(repair);
    return g_strdup_printf("%s: %s (%s)", trace->name, _(repair->sort->message), extent);
}

static void reap(size_t run, uint32_t worker, void *data)
{
    Reaping *reaping = data;
    MgHarvest *harvest = reaping->harvest;
    if (mg_progress_is_cancelled(reaping->progress))
        return;
    g_autoptr(MgStudy) study = mg_study_dup(reaping->model);
    mg_study_add_run(study, (const char *[]){reaping->paths[run], NULL});
    void *value = mg_inputs_need(MG_AT(study, 0), harvest->type->result, &harvest->errors[run]);
    harvest->values[run] = value != NULL ? harvest->type->keep(value) : NULL;
    harvest->warnings[run] = dup_warning(mg_get_trace(MG_AT(study, 0)));
    mg_progress_set(reaping->progress, (double)++reaping->n_done / harvest->n_runs);
}

MgHarvest *mg_batch_harvest(const MgInputs *inputs, const MgSetting *const *settings,
                            MgStudy *model, const MgHarvestType *type, GError **error)
{
    const char *const *paths = mg_get_texts(inputs, &mg_batch_setting);
    g_return_val_if_fail(paths != NULL && model != NULL && type != NULL, NULL);
    for (; *settings != NULL; settings++) {
        if (*settings != &mg_batch_setting &&
            !mg_study_set(model, *settings, mg_get_texts(inputs, *settings), error))
            return NULL;
    }
    const uint32_t n_runs = g_strv_length((char **)paths);
    MgHarvest *harvest = MG_BOX(MgHarvest, type, n_runs, g_new0(void *, n_runs),
                                g_new0(GError *, n_runs), g_new0(char *, n_runs));
    mg_progress_begin(inputs->progress, _("Reading the runs"));
    mg_parallel_for(n_runs, reap, &(Reaping){harvest, model, paths, inputs->progress});
    mg_memory_give_back();
    if (!mg_progress_check(inputs->progress, error))
        g_clear_pointer(&harvest, mg_harvest_free);
    return harvest;
}

void mg_harvest_free(MgHarvest *harvest)
{
    for (uint32_t run = 0; run < harvest->n_runs; run++) {
        g_clear_pointer(&harvest->values[run], harvest->type->free);
        g_clear_error(&harvest->errors[run]);
        g_free(harvest->warnings[run]);
    }
    g_free(harvest->values);
    g_free(harvest->errors);
    g_free(harvest->warnings);
    g_free(harvest);
}

bool mg_batch_check(const MgHarvest *harvest, const char *sides, GError **error)
{
    g_return_val_if_fail(sides != NULL, false);
    bool has_any = false;
    for (size_t run = 0; sides[run] != '\0'; run++) {
        if (sides[run] != MG_SIDE_NONE && harvest != NULL && harvest->errors[run] != NULL) {
            g_propagate_error(error, g_error_copy(harvest->errors[run]));
            return false;
        }
        has_any |= sides[run] != MG_SIDE_NONE;
    }
    return has_any ||
           mg_fail(error, MG_ERROR_USAGE, _("Every run is left out. Put one in A or B."));
}

char *mg_harvest_dup_warning(const MgHarvest *harvest)
{
    const char *first = NULL;
    uint32_t count = 0;
    for (uint32_t run = 0; harvest != NULL && run < harvest->n_runs; run++) {
        first = first != NULL ? first : harvest->warnings[run];
        count += harvest->warnings[run] != NULL;
    }
    return count > 0 ? g_strdup_printf(ngettext("%u run needed repairs. %s",
                                                "%u runs needed repairs. The first is %s", count),
                                       count, first)
                     : NULL;
}
