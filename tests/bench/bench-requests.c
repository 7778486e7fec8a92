/* Times the loading of a trace, and then stitching, scoring and mining it. The memory is the growth
 * of the heap's peak over the latter. */
#include "import/mg-import.h"
#include "requests/mg-pattern-table.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

static double read_megabytes(const char *key)
{
    g_autofree char *status = NULL;
    g_file_get_contents("/proc/self/status", &status, NULL, NULL);
    const char *line = status != NULL ? strstr(status, key) : NULL;
    return line != NULL ? strtod(line + strlen(key), NULL) / 1000 : 0;
}

static void reset_peak(void)
{
    malloc_trim(0);
    FILE *file = fopen("/proc/self/clear_refs", "w");
    if (file != NULL) {
        fputs("5", file);
        fclose(file);
    }
}

int main(int argc, char **argv)
{
    mg_import_serve_if_child(argc, argv);
    g_autoptr(GError) error = NULL;
    g_autoptr(GTimer) timer = g_timer_new();
    g_autoptr(MgTrace) trace = mg_import((const char *[]){argc > 1 ? argv[1] : "-", NULL},
                                         &(MgImportOptions){0}, NULL, &error);
    printf("load %.3f\n", 1000 * g_timer_elapsed(timer, NULL));
    reset_peak();
    const double before = read_megabytes("VmRSS:");
    g_timer_start(timer);
    g_autoptr(MgRules) rules = mg_rules_new(NULL, NULL);
    g_autoptr(MgRequests) requests =
        trace != NULL ? mg_requests_new(trace, rules, 0, 0, NULL, &error) : NULL;
    if (requests == NULL) {
        g_printerr("%s\n", error->message);
        return 1;
    }
    MgSequences sequences = {0};
    mg_sequences_add_requests(&sequences, requests);
    mg_pattern_table_free(mg_pattern_table_new(&sequences, 0));
    printf("analyse %.3f\n", 1000 * g_timer_elapsed(timer, NULL));
    printf("megabytes %.3f\n", read_megabytes("VmHWM:") - before);
    printf("events %" G_GUINT64_FORMAT "\n", trace->n_records_read);
    return 0;
}
