#include "app/mg-export-phases.h"

#include "base/mg-i18n.h"
#include "phases/mg-model-file.h"
#include "report/mg-phases-report.h"
#include "workspace/mg-phase-choices.h"

typedef enum {
    PICTURE,
    WINDOWS,
    MODEL,
    N_SUBJECTS,
} Subject;

struct MgPhaseExport {
    Subject subject;
    MgChoices *choices;
    MgTrace *trace;
    MgPhases *phases; /* these two may be NULL */
    MgPhaseModel *model;
    MgDecisions decisions;
    MgRibbonScene scene;
};

static Subject parse_subject(const char *name)
{
    static const char *const names[N_SUBJECTS] = {"phases", "phase-windows", "phase-model"};
    Subject subject = 0;
    while (subject < N_SUBJECTS && strcmp(name, names[subject]) != 0)
        subject++;
    return subject;
}

const char *mg_phase_export_get_extension(const char *subject)
{
    static const char *const extensions[N_SUBJECTS + 1] = {".png", ".csv", ".json", NULL};
    return extensions[parse_subject(subject)];
}

MgPhaseExport *mg_phase_export_new(const MgDocument *document, const char *subject)
{
    const MgPhasing *phasing = &document->phasing;
    const MgPrediction *prediction = &phasing->prediction;
    const size_t count = prediction->decisions.length;
    MgPhaseExport *export = g_new(MgPhaseExport, 1);
    *export = (MgPhaseExport){
        parse_subject(subject),
        mg_choices_dup(document->analysis->choices),
        mg_trace_ref(document->analysis->trace),
        phasing->phases != NULL ? mg_phases_ref(phasing->phases) : NULL,
        prediction->model != NULL ? mg_phase_model_ref(prediction->model) : NULL,
        {g_memdup2(prediction->decisions.items, count * sizeof(MgDecision)), count, count},
        mg_document_get_ribbon(document)};
    mg_scope_clear(&export->choices->model.scope);
    return export;
}

static bool write_table(const MgPhases *phases, const char *path, GError **error)
{
    g_autoptr(MgOutput) output = mg_output_new_for_table(path, error);
    if (output == NULL)
        return false;
    g_autoptr(MgWriter) writer = mg_writer_new(output, MG_WRITE_CSV, 0);
    mg_report_phases(writer, phases, true);
    return mg_writer_finish(writer, error);
}

bool mg_phase_export_write(MgPhaseExport *export, MgFigure *figure, const char *path,
                           MgProgress *progress, GError **error)
{
    if (export->subject == MODEL)
        return export->model != NULL
                   ? mg_phase_model_save(export->model, path, error)
                   : mg_fail(error, MG_ERROR_USAGE, _("Train a model first, on the Phases page."));
    if (export->phases == NULL)
        export->phases = mg_choices_find_phases(export->choices, export->trace, progress, error);
    if (export->phases == NULL || export->subject == WINDOWS)
        return export->phases != NULL && write_table(export->phases, path, error);
    export->scene.phases = export->phases;
    export->scene.decisions = &export->decisions;
    mg_figure_draw_phases(figure, &export->scene);
    return mg_figure_save(figure, path, error);
}

void mg_phase_export_free(MgPhaseExport *export)
{
    mg_choices_free(export->choices);
    mg_trace_unref(export->trace);
    g_clear_pointer(&export->phases, mg_phases_unref);
    g_clear_pointer(&export->model, mg_phase_model_unref);
    g_free(export->decisions.items);
    g_free(export);
}
