/* list-dependencies TRACE: the states that a trace's links and collectives tie together, which no
 * command shows. A line has the link's track or the collective's operation, and then a word
 * resource:state@start for each end or call, with a star after a root's. Clocks are left as they
 * are. */
#include "import/mg-import.h"

#include <stdio.h>

static void print_call(const MgTrace *trace, MgResourceId resource, MgRow row)
{
    const MgRecords *states = &trace->records[MG_RECORD_STATE];
    printf(" %s:", mg_trace_get_resource_name(trace, resource));
    if (row != MG_NO_STATE)
        printf("%s@%" G_GINT64_FORMAT, mg_strings_get(&trace->kinds, states->kind[row]),
               states->start[row]);
}

int main(int argc, char **argv)
{
    g_autoptr(MgTrace) trace = argc == 2
                                   ? mg_import((const char *[]){argv[1], NULL},
                                               &(MgImportOptions){.keeps_clocks = true}, NULL, NULL)
                                   : NULL;
    if (trace == NULL)
        return 1;
    const MgLinks *links = &trace->links;
    for (MgRow row = 0; row < links->n_rows; row++) {
        fputs(mg_strings_get(&trace->strings, links->track[row]), stdout);
        print_call(trace, links->source[row], links->state[MG_LINK_SOURCE][row]);
        print_call(trace, links->target[row], links->state[MG_LINK_TARGET][row]);
        putchar('\n');
    }
    const MgCollectives *collectives = &trace->collectives;
    for (uint32_t i = 0; i < collectives->count; i++) {
        const MgCollective *collective = &collectives->items[i];
        fputs(mg_strings_get(&trace->kinds, collective->operation), stdout);
        for (uint32_t k = collective->first_call; k != MG_NONE; k = collectives->calls[k].next) {
            print_call(trace, collectives->calls[k].resource, collectives->calls[k].state);
            fputs(k == collective->root_call ? "*" : "", stdout);
        }
        putchar('\n');
    }
    return 0;
}
