#include "import/mg-reader.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"

#define LINES_LOOKED_AT 200

const MgRepairSort mg_repair_unknown_line = {
    "unknown-line", N_("A line is no record of this format; it was skipped.")};

const MgRepairSort mg_repair_bad_value = {
    "bad-value", N_("A variable’s value is not a number; it was skipped.")};

MgTasks *mg_job_get_tasks(const MgImportJob *job, MgSpan host)
{
    g_autofree char *name = mg_text_dup_utf8(host);
    MgTasks *tasks = g_hash_table_lookup(job->tasks_by_host, name);
    if (tasks == NULL) {
        tasks = mg_tasks_new(job->builder, mg_span(name));
        g_hash_table_insert(job->tasks_by_host, g_steal_pointer(&name), tasks);
    }
    return tasks;
}

void mg_job_repair(const MgImportJob *job, const MgInput *input, const MgRepairSort *sort)
{
    const bool is_cut = sort == &mg_repair_unknown_line && mg_input_line_is_open(input);
    mg_builder_repair(job->builder, is_cut ? &mg_repair_cut_record : sort, 1,
                      (MgPlace){job->label, mg_input_get_line_number(input)});
}

bool mg_job_finish(const MgImportJob *job, MgInput *input, uint64_t n_records, GError **error)
{
    mg_builder_count_records(job->builder, n_records);
    return mg_builder_check(job->builder, error) && mg_input_finish(input, error) &&
           (n_records > 0 || mg_fail(error, MG_ERROR_INPUT,
                                     _("%s holds no records; check that the tracer recorded some, "
                                       "and that the format is right."),
                                     job->name));
}

bool mg_head_has_lines(MgSpan head, bool (*test)(MgSpan line), int enough)
{
    const char ending = mg_span_contains(head, "\n") ? '\n' : '\r';
    int n_lines = 0;
    int n_passed = 0;
    while (head.length > 0 && n_lines < LINES_LOOKED_AT && n_passed < enough) {
        const MgSpan line = mg_span_trim(mg_span_cut(&head, ending));
        if (line.length > 0 && line.data[0] != '#') {
            n_lines++;
            n_passed += test(line);
        }
    }
    return n_passed >= enough ||
           (n_passed > 0 && n_passed >= n_lines - 1 && 2 * n_passed >= n_lines);
}
