/* The actions of the Phases page. Scripts reach them over D-Bus, so their names and types are kept.
 */
#include "app/mg-window-private.h"

/* From 1; 0 chooses none. Selects its next stretch. */
static void choose_phase(GSimpleAction *action, GVariant *number, void *window)
{
    MgDocument *document = MG_WINDOW(window)->document;
    mg_document_choose_phase(document, (uint32_t)g_variant_get_int32(number) - 1);
    const MgPhasing *phasing = &document->phasing;
    if (phasing->chosen == MG_NONE)
        return;
    const uint32_t count = phasing->phases->windows->len;
    const uint32_t after = document->has_selection
                               ? mg_phases_find_window(phasing->phases, document->scope.to)
                               : MG_NONE;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t at = ((after != MG_NONE ? after : 0) + i) % count;
        if (phasing->phases->verdicts[at].label == phasing->chosen) {
            mg_document_select_stretch(document, at);
            return;
        }
    }
}

/* The chosen phase, or else the outliers, against the rest. */
static void compare_phase(GSimpleAction *action, GVariant *unused, void *window)
{
    MgDocument *document = MG_WINDOW(window)->document;
    g_autofree char *filter = g_strdup_printf("phase=%u", document->phasing.chosen + 1);
    mg_choices_set_text(document->wanted, MG_SET_A, "rest", NULL);
    mg_choices_set_text(document->wanted, MG_SET_B, filter, NULL);
    if (!document->wanted->compare.has_definition &&
        mg_trace_find_call_source(document->analysis->trace) >= MG_CALLS_FROM_STRACE)
        mg_choices_set_text(document->wanted, MG_SET_EACH, "request", NULL);
    mg_document_update(document);
    adw_view_stack_set_visible_child_name(MG_WINDOW(window)->views, "compare");
}

static void train(GSimpleAction *action, GVariant *path, void *window)
{
    mg_document_predict(MG_WINDOW(window)->document,
                        path != NULL ? g_variant_get_string(path, NULL) : NULL);
}

static void stop_training(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_document_stop_predicting(MG_WINDOW(window)->document);
}

static void choose_model(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_window_choose(window, MG_CHOOSE_MODEL, NULL);
}

const GActionEntry mg_phase_actions[] = {
    {"phase", choose_phase, "i"}, {"compare-phase", compare_phase}, {"train", train},
    {"replay", train, "s"},       {"stop-training", stop_training}, {"choose-model", choose_model},
};

const size_t mg_n_phase_actions = G_N_ELEMENTS(mg_phase_actions);
