#include "study/results/mg-record-results.h"

#include "base/mg-i18n.h"

/* At 16 bytes each. */
#define MAX_LISTED 20000000

const MgSetting mg_match_setting = {"match", MG_SETTING_TEXT, N_("REGEX"),
                                    N_("Pick out the records whose name or fields match"),
                                    .check = mg_setting_check_regex};

static void *compute_search(const MgInputs *inputs, GError **error)
{
    const char *expression = mg_get_text(inputs, &mg_match_setting);
    return expression != NULL
               ? mg_search_new(mg_get_trace(inputs), expression, inputs->progress, error)
               : NULL;
}

const MgResultType mg_search_result = {
    "search",
    .reads = {{&mg_trace_result}, {&mg_match_setting}},
    .compute = compute_search,
    .free = (GDestroyNotify)mg_search_free,
};

static void *compute_hits(const MgInputs *inputs, GError **error)
{
    const MgSearch *search = mg_get_search(inputs);
    return search != NULL ? mg_hit_map_new(mg_get_model(inputs), search) : NULL;
}

const MgResultType mg_hits_result = {
    "hits",
    .reads.results = {&mg_search_result, &mg_model_result},
    .compute = compute_hits,
    .free = g_free,
};

static void *compute_whole_hits(const MgInputs *inputs, GError **error)
{
    const MgSearch *search = mg_get_search(inputs);
    return search != NULL ? mg_hit_map_new(mg_get_whole(inputs), search) : NULL;
}

const MgResultType mg_whole_hits_result = {
    "hits in the whole",
    .reads.results = {&mg_search_result, &mg_whole_result},
    .compute = compute_whole_hits,
    .free = g_free,
};

static void *compute_record_set(const MgInputs *inputs, GError **error)
{
    MgRecordSet *set = MG_BOX(MgRecordSet, mg_get_trace(inputs), .search = mg_get_search(inputs));
    mg_scope_assign(&set->scope, &mg_get_scope(inputs)->scope);
    mg_scope_filter(&set->scope, set->trace, mg_get_texts(inputs, &mg_resource_setting),
                    mg_get_texts(inputs, &mg_hide_resource_setting));
    return set;
}

static void record_set_free(void *set)
{
    mg_scope_clear(&((MgRecordSet *)set)->scope);
    g_free(set);
}

const MgResultType mg_record_set_result = {
    "record set",
    .reads = {{&mg_trace_result, &mg_scope_result, &mg_search_result},
              {&mg_resource_setting, &mg_hide_resource_setting}},
    .compute = compute_record_set,
    .free = record_set_free,
};

/* An expression that is being typed may be no regular expression yet, and then lists all. */
static void *compute_record_list(const MgInputs *inputs, GError **error)
{
    const MgSearch *search = mg_inputs_need(inputs, &mg_search_result, NULL);
    const MgIndex *index = mg_get_index(inputs);
    MgRecordList *list = MG_BOX(MgRecordList, index->trace, .is_of_hits = search != NULL);
    mg_listing_init(&list->listing, index, &mg_get_scope(inputs)->scope, search, MAX_LISTED,
                    inputs->progress);
    mg_progress_check(inputs->progress, error);
    return list;
}

static void record_list_free(void *list)
{
    g_free(((MgRecordList *)list)->listing.items.items);
    g_free(list);
}

const MgResultType mg_record_list_result = {
    "record list",
    .reads.results = {&mg_index_result, &mg_scope_result},
    .may_read = {&mg_search_result},
    .compute = compute_record_list,
    .free = record_list_free,
    .lingers = true,
};

static void *compute_stats(const MgInputs *inputs, GError **error)
{
    MgModelOptions options = *mg_get_shape(inputs);
    options.scope = mg_get_scope(inputs)->scope;
    options.drops_empty =
        mg_get_zoom(inputs)->is_chosen || mg_get_switch(inputs, &mg_drop_empty_setting);
    return mg_stats_new(mg_get_trace(inputs), &options, inputs->progress, error);
}

const MgResultType mg_stats_result = {
    "statistics",
    .reads = {{&mg_trace_result, &mg_shape_result, &mg_scope_result, &mg_zoom_result},
              {&mg_drop_empty_setting}},
    .compute = compute_stats,
    .free = (GDestroyNotify)mg_stats_free,
    .lingers = true,
};
