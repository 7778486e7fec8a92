#include "study/results/mg-message-results.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "study/results/mg-selection-results.h"

#include <math.h>

#define MAX_LISTED 100000

/* Its words follow MgWeighing. */
const MgSetting mg_weigh_setting = {
    "weigh",      MG_SETTING_WORD,
    N_("AMOUNT"), N_("Aggregate messages by count (the default), bytes or waiting"),
    "count",      .words = (const char *const[]){"count", "bytes", "waiting", NULL}};

static void *compute_traffic(const MgInputs *inputs, GError **error)
{
    return mg_traffic_new(mg_get_whole(inputs), mg_get_graph(inputs), &mg_get_scope(inputs)->scope,
                          inputs->progress, error);
}

static void note_outsiders(const MgInputs *inputs, const void *value, GPtrArray *notes)
{
    const MgTraffic *traffic = value;
    g_autofree char *count = mg_text_format_count(traffic->n_outside);
    if (traffic->n_outside > 0)
        g_ptr_array_add(notes, g_strdup_printf(_("Messages left out, since the model lacks their "
                                                 "sender or receiver: %s."),
                                               count));
}

static const MgResultType traffic_result = {
    "traffic",
    .reads.results = {&mg_whole_result, &mg_graph_result, &mg_scope_result},
    .compute = compute_traffic,
    .free = (GDestroyNotify)mg_traffic_free,
    .add_notes = note_outsiders,
};

static void *compute_matrix(const MgInputs *inputs, GError **error)
{
    /* At the overview's default p, a sparse matrix is a single part. */
    const bool is_automatic = mg_is_level_automatic(inputs) || !mg_is_set(inputs, &mg_p_setting);
    return mg_matrix_new(
        mg_inputs_get(inputs, &traffic_result),
        (MgMatrixOptions){mg_get_count(inputs, &mg_weigh_setting), mg_get_complexity(inputs),
                          is_automatic ? NAN : mg_get_number(inputs, &mg_p_setting)});
}

const MgResultType mg_matrix_result = {
    "matrix",
    .reads = {{&traffic_result},
              {&mg_weigh_setting, &mg_complexity_setting, &mg_p_setting, &mg_opening_setting}},
    .compute = compute_matrix,
    .free = (GDestroyNotify)mg_matrix_free,
    .lingers = true,
};

const MgResultType mg_chosen_block_result = {
    "chosen block",
    .reads.results = {&traffic_result},
    .is_quick = true,
};

static void *compute_message_list(const MgInputs *inputs, GError **error)
{
    const MgTraffic *traffic = mg_inputs_get(inputs, &traffic_result);
    MgMessageList *list = MG_BOX(MgMessageList, traffic, mg_get_chosen_block(inputs));
    if (list->block < traffic->blocks.length)
        list->rows = mg_traffic_list(traffic, list->block, MAX_LISTED);
    return list;
}

static void message_list_free(void *list)
{
    g_free(((MgMessageList *)list)->rows.items);
    g_free(list);
}

const MgResultType mg_message_list_result = {
    "message list",
    .reads.results = {&traffic_result, &mg_chosen_block_result},
    .compute = compute_message_list,
    .free = message_list_free,
    .lingers = true,
};
