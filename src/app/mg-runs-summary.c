#include "app/mg-runs-summary.h"

MgRunsSummary *mg_runs_summary_new(const MgDocument *document)
{
    MgRunsSummary *summary = g_new0(MgRunsSummary, 1);
    summary->alignment = mg_document_get_pair(document).alignment;
    for (int run = 0; run < 2; run++, document = document->link.partner) {
        summary->wholes[run] = mg_model_ref(document->analysis->whole);
        if (mg_document_is_beyond(document))
            continue;
        summary->choices[run] = mg_choices_dup(document->analysis->choices);
        mg_scope_assign(&summary->choices[run]->model.scope, &document->scope);
    }
    return summary;
}

bool mg_runs_summary_complete(void *data, MgProgress *progress, GError **error)
{
    MgRunsSummary *summary = data;
    const MgModelOptions *options[2];
    for (int run = 0; run < 2; run++)
        options[run] = summary->choices[run] != NULL ? &summary->choices[run]->model : NULL;
    summary->changes = mg_run_changes_new(
        &(MgRunPair){summary->wholes[0], summary->wholes[1], false, summary->alignment}, options,
        progress, error);
    return summary->changes != NULL;
}

void mg_runs_summary_free(void *data)
{
    MgRunsSummary *summary = data;
    for (int run = 0; run < 2; run++) {
        mg_model_unref(summary->wholes[run]);
        g_clear_pointer(&summary->choices[run], mg_choices_free);
    }
    g_clear_pointer(&summary->changes, mg_run_changes_free);
    g_free(summary);
}
