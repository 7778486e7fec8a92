#include "app/mg-export-requests.h"

#include "base/mg-i18n.h"
#include "report/mg-requests-report.h"

typedef enum {
    SCATTER,
    WATERFALL,
    LIST,
    PATTERNS,
    N_SUBJECTS,
} Subject;

struct MgRequestExport {
    Subject subject;
    MgChoices *choices;
    MgTrace *trace;
    MgRequests *requests; /* or NULL */
    MgRequestPick pick;
    MgRequestId chosen;
};

static Subject parse_subject(const char *name)
{
    static const char *const names[N_SUBJECTS] = {"requests", "waterfall", "request-list",
                                                  "patterns"};
    Subject subject = 0;
    while (subject < N_SUBJECTS && strcmp(name, names[subject]) != 0)
        subject++;
    return subject;
}

const char *mg_request_export_get_extension(const char *subject)
{
    return parse_subject(subject) < LIST         ? ".png"
           : parse_subject(subject) < N_SUBJECTS ? ".csv"
                                                 : NULL;
}

MgRequestExport *mg_request_export_new(const MgDocument *document, const char *subject)
{
    const MgRequestList *list = mg_requesting_get_list(&document->requesting);
    MgRequestExport *export = g_new(MgRequestExport, 1);
    *export = (MgRequestExport){parse_subject(subject),
                                mg_choices_dup(document->analysis->choices),
                                mg_trace_ref(document->analysis->trace),
                                list != NULL ? mg_requests_ref(list->requests) : NULL,
                                list != NULL ? document->requesting.pick : MG_PICK_ALL,
                                list != NULL ? document->requesting.chosen : MG_NONE};
    mg_scope_clear(&export->choices->model.scope);
    return export;
}

static bool write_table(const MgRequestExport *export, const MgRequestList *list, const char *path,
                        GError **error)
{
    g_autoptr(MgOutput) output = mg_output_new_for_table(path, error);
    if (output == NULL)
        return false;
    g_autoptr(MgWriter) writer = mg_writer_new(output, MG_WRITE_CSV, 0);
    if (export->subject == LIST)
        mg_report_requests(writer, list->requests);
    else
        mg_report_patterns(writer, list->patterns, list->requests->calls->trace);
    return mg_writer_finish(writer, error);
}

bool mg_request_export_write(MgRequestExport *export, MgFigure *figure, const char *path,
                             MgProgress *progress, GError **error)
{
    if (export->requests == NULL)
        export->requests =
            mg_choices_find_requests(export->choices, export->trace, progress, error);
    if (export->requests == NULL || !mg_requests_check_any(export->requests, error))
        return false;
    g_auto(MgRequestList) list = {0};
    mg_request_list_init(&list, export->requests, export->choices->long_from);
    if (export->subject >= LIST)
        return write_table(export, &list, path, error);
    if (export->subject == SCATTER)
        mg_figure_draw_requests(figure, &list, &export->pick);
    else
        mg_figure_draw_waterfall(figure, list.requests,
                                 export->chosen != MG_NONE ? export->chosen
                                                           : list.requests->ranking[0]);
    return mg_figure_save(figure, path, error);
}

void mg_request_export_free(MgRequestExport *export)
{
    mg_choices_free(export->choices);
    mg_trace_unref(export->trace);
    g_clear_pointer(&export->requests, mg_requests_unref);
    g_free(export);
}
