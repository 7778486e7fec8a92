/* Reads the input as MG_FUZZ_FORMAT, checks what every trace must hold, and analyses it. */
#include "aggregate/mg-solver.h"
#include "base/mg-parallel.h"
#include "import/mg-formats.h"
#include "import/mg-import.h"
#include "requests/mg-request-executions.h"

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_records(const MgTrace *trace, const MgRecords *records)
{
    for (uint32_t i = 0; i < records->n_lanes; i++) {
        const MgLane *lane = &records->lanes[i];
        g_assert(lane->resource < trace->n_resources);
        for (MgRow row = lane->first_row; row < lane->end_row; row++) {
            g_assert(records->start[row] >= (row > lane->first_row ? records->start[row - 1] : 0));
            g_assert(records->end[row] >= records->start[row] &&
                     records->end[row] <= trace->duration);
            g_assert(g_utf8_validate(mg_strings_get(&trace->kinds, records->kind[row]), -1, NULL));
        }
    }
}

static void aggregate(MgTrace *trace, MgMeasure measure)
{
    g_autoptr(MgModel) model = mg_model_new(trace, &(MgModelOptions){measure, 5}, NULL, NULL);
    g_autoptr(MgQuality) quality = model != NULL && model->n_slices < 50
                                       ? mg_quality_new(model, (MgQualityOptions){0}, NULL, NULL)
                                       : NULL;
    if (quality == NULL)
        return;
    g_autoptr(MgSolver) solver = mg_solver_new(quality);
    g_autoptr(MgPartition) partition = mg_solver_solve(solver, MG_DEFAULT_P, NULL);
    g_assert(partition->merit.n_parts > 0 && isfinite(partition->merit.gain) &&
             isfinite(partition->merit.loss));
}

static void stitch(MgTrace *trace)
{
    static MgRules *rules;
    rules = rules != NULL ? rules : mg_rules_new(NULL, NULL);
    g_autoptr(MgRequests) requests = mg_requests_new(trace, rules, 0, 0, NULL, NULL);
    if (requests != NULL)
        mg_executions_unref(
            mg_requests_make_executions((const MgRequests *[]){requests}, 1, false));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mg_parallel_set_threads(1);
    const MgSpan bytes = {(const char *)data, size};
    mg_formats_detect((MgHead){bytes, bytes});
    const int fd = memfd_create("input", 0);
    const ssize_t written = write(fd, data, size);
    g_assert(written == (ssize_t)size);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
    g_autoptr(MgTrace) trace =
        mg_import((const char *[]){path, NULL}, &(MgImportOptions){MG_FUZZ_FORMAT}, NULL, NULL);
    close(fd);
    for (int type = 0; trace != NULL && type < MG_N_LANE_RECORDS; type++)
        check_records(trace, &trace->records[type]);
    if (trace != NULL)
        aggregate(trace, size % (MG_MEASURE_VARIABLE + 1));
    if (trace != NULL)
        stitch(trace);
    return 0;
}
