#include "import/mg-reader.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"

const MgRepairSort mg_repair_cut_record = {
    "cut-record", N_("The file stops in the middle of a record; that record was left out.")};
const MgRepairSort mg_repair_bad_value = {
    "bad-value", N_("A variable’s value is not a number; it was skipped.")};

MgTasks *mg_job_get_tasks(const MgImportJob *job, MgSpan host)
{
    g_return_val_if_fail(job != NULL, NULL);
    g_autofree char *name = mg_text_dup_utf8(host);
    MgTasks *tasks = g_hash_table_lookup(job->tasks_by_host, name);
    if (tasks == NULL) {
        tasks = mg_tasks_new(job->builder, mg_span(name));
        g_hash_table_insert(job->tasks_by_host, g_steal_pointer(&name), tasks);
    }
    return tasks;
}

bool mg_job_check_alone(const MgImportJob *job, GError **error)
{
    g_return_val_if_fail(job != NULL, false);
    return job->label == NULL || mg_fail(error, MG_ERROR_INPUT,
                                         _("%s has no clock, so it cannot share a timeline with "
                                           "other inputs. Open it alone."),
                                         job->name);
}

bool mg_job_fail_empty(const MgImportJob *job, GError **error)
{
    return mg_fail(
        error, MG_ERROR_INPUT,
        _("%s holds no records; check that the tracer recorded some, and that the format "
          "is right."),
        job->name);
}

void mg_job_count_unread(const MgImportJob *job, const char *name, uint64_t count)
{
    g_autofree char *message =
        g_strdup_printf(_("Margay does not read “%s”; that data was left out."), name);
    mg_builder_repair(job->builder, mg_repair_sort_intern("unread-data", message), count,
                      (MgPlace){job->label});
}
