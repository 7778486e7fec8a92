#include "draw/share/mg-workspace-bundle.h"

#include "base/mg-error.h"
#include "base/mg-i18n.h"
#include "base/mg-output.h"
#include "import/mg-scratch.h"
#include "report/mg-trace-event-export.h"
#include "study/mg-batch.h"
#include "study/mg-marks.h"
#include "study/mg-workspace.h"
#include "study/results/mg-aggregate-results.h"
#include "study/results/mg-alignment-results.h"
#include "study/results/mg-request-results.h"
#include "study/results/mg-selection-results.h"
#include "study/results/mg-shape-results.h"
#include "study/results/mg-trace-results.h"
#include "study/results/mg-zoom-results.h"

#include <archive.h>
#include <archive_entry.h>

#define PART_NAME "part.json"
#define WORKSPACE_NAME "view" MG_WORKSPACE_EXTENSION
#define BLOCK_BYTES ((size_t)1 << 20)

/* What tells how to read the original, or names other files, means nothing for the part. */
static MgStudy *study_new_for_part(const MgInputs *first, const char *path)
{
    static const MgSetting *const dropped[] = {
        &mg_track_setting, &mg_rules_setting, &mg_batch_setting,
        &mg_sides_setting, &mg_shift_setting, &mg_stretch_setting,
        &mg_from_setting,  &mg_to_setting,    NULL};
    MgStudy *study = mg_study_new();
    mg_study_copy_choices(study, first->study);
    mg_study_keep_runs(study, 0);
    mg_study_add_run(study, (const char *[]){path, NULL});
    for (const MgSetting *const *setting = mg_trace_result.reads.settings; *setting != NULL;
         setting++)
        mg_study_set(study, *setting, NULL, NULL);
    for (const MgSetting *const *setting = dropped; *setting != NULL; setting++)
        mg_study_set(study, *setting, NULL, NULL);
    mg_study_set_switch(study, &mg_no_cache_setting, true);
    mg_study_set_number(study, &mg_p_setting, mg_get_level_p(first));
    return study;
}

/* The part's times are the original's, and its origin is its first record. False if the place is
 * outside it. */
static bool move_into_part(MgNamedScope *place, const MgTrace *part)
{
    const MgTime to = place->to > 0 ? place->to - part->origin : part->duration;
    place->from = MAX(place->from - part->origin, 0);
    place->to = MIN(to, part->duration);
    return place->from < place->to;
}

static void carry_places(const MgInputs *first, const MgInputs *inputs)
{
    const MgTrace *part = mg_get_trace(inputs);
    const MgMarks *marks = mg_get_marks(first);
    MgMarks *moved = g_new0(MgMarks, 1);
    for (const MgMark *mark = marks->list.items; mark < marks->list.items + marks->list.length;
         mark++) {
        g_auto(MgNamedScope) place = {mark->place->from, mark->place->to,
                                      g_strdupv(mark->place->paths)};
        if (move_into_part(&place, part))
            mg_vector_push(&moved->list, mg_mark_make((MgNamedScope){place.from, place.to,
                                                                     g_steal_pointer(&place.paths)},
                                                      mark->note));
    }
    mg_study_provide(inputs->study, &mg_marks_result, 0, moved);
    g_auto(MgNamedScope) selected = mg_scope_name(&mg_get_scope(first)->scope, mg_get_trace(first));
    if (!mg_get_scope(first)->is_chosen || !move_into_part(&selected, part))
        return;
    g_auto(MgScope) scope = mg_named_scope_resolve(&selected, part);
    mg_study_provide(inputs->study, &mg_selection_result, 0, mg_selection_new(inputs, &scope));
}

static bool write_files(const MgInputs *first, const char *folder, GError **error)
{
    static const MgReads shown = {
        {&mg_aggregates_result, &mg_scope_result, &mg_marks_result, &mg_zoom_result}};
    g_autofree char *part = g_build_filename(folder, PART_NAME, NULL);
    g_autofree char *workspace = g_build_filename(folder, WORKSPACE_NAME, NULL);
    if (!mg_study_compute(first->study, &shown, 0, first->progress, error))
        return false;
    g_auto(MgScope) scope = {0};
    mg_scope_assign(&scope, &mg_get_zoom(first)->scope);
    mg_scope_filter(&scope, mg_get_trace(first), mg_get_texts(first, &mg_resource_setting),
                    mg_get_texts(first, &mg_hide_resource_setting));
    if (!mg_export_trace_events(&(MgRecordSet){mg_get_trace(first), scope}, true, part,
                                first->progress, error))
        return false;
    g_autoptr(MgStudy) study = study_new_for_part(first, part);
    if (!mg_study_compute(study, &shown, 0, first->progress, error))
        return false;
    carry_places(first, MG_AT(study, 0));
    return mg_study_compute(study, &shown, 0, first->progress, error) &&
           mg_workspace_save(study, workspace, error);
}

static la_ssize_t write_bytes(struct archive *archive, void *output, const void *bytes,
                              size_t length)
{
    /* The output remembers a failure, and the commit explains it. */
    mg_output_write(output, (MgSpan){bytes, length});
    return (la_ssize_t)length;
}

static bool pack_file(struct archive *archive, const char *folder, const char *name,
                      MgProgress *progress, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    if (file == NULL)
        return false;
    const size_t size = g_mapped_file_get_length(file);
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_size(entry, (la_int64_t)size);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_mtime(entry, g_get_real_time() / G_USEC_PER_SEC, 0);
    bool is_written = archive_write_header(archive, entry) == ARCHIVE_OK;
    archive_entry_free(entry);
    for (size_t at = 0; at < size && is_written && !mg_progress_is_cancelled(progress);
         at += BLOCK_BYTES) {
        mg_progress_set(progress, (double)at / (double)size);
        is_written = archive_write_data(archive, g_mapped_file_get_contents(file) + at,
                                        MIN(BLOCK_BYTES, size - at)) >= 0;
    }
    return mg_progress_check(progress, error) &&
           (is_written || mg_fail(error, MG_ERROR_OUTPUT, _("The bundle cannot be packed: %s."),
                                  archive_error_string(archive)));
}

bool mg_workspace_bundle_write(const MgInputs *first, const char *path, GError **error)
{
    g_return_val_if_fail(first != NULL && path != NULL, false);
    g_autoptr(MgOutput) output = mg_output_new(path, error);
    g_autoptr(MgScratch) scratch = output != NULL ? mg_scratch_new(error) : NULL;
    if (scratch == NULL || !write_files(first, scratch->path, error))
        return false;
    mg_progress_begin(first->progress, _("Packing the bundle"));
    struct archive *archive = archive_write_new();
    archive_write_set_format_zip(archive);
    archive_write_set_bytes_in_last_block(archive, 1);
    archive_write_open(archive, output, NULL, write_bytes, NULL);
    const bool is_packed =
        pack_file(archive, scratch->path, WORKSPACE_NAME, first->progress, error) &&
        pack_file(archive, scratch->path, PART_NAME, first->progress, error);
    archive_write_free(archive);
    return is_packed && mg_output_commit(output, error);
}
