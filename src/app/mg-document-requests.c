/* Finding the requests, and picking among them. */
#include "app/mg-document-private.h"

typedef struct {
    MgChoices *choices;
    MgTrace *traces[MG_MAX_RUNS];
    MgRequestList runs[MG_MAX_RUNS];
    GArray *changes;
} Work;

static void work_free(void *data)
{
    Work *work = data;
    mg_choices_free(work->choices);
    for (uint32_t run = 0; run < MG_MAX_RUNS; run++) {
        g_clear_pointer(&work->traces[run], mg_trace_unref);
        mg_request_list_clear(&work->runs[run]);
    }
    g_clear_pointer(&work->changes, g_array_unref);
    g_free(work);
}

/* A second run without requests leaves the first to be shown alone. */
static bool find_requests(void *data, MgProgress *progress, GError **error)
{
    Work *work = data;
    for (uint32_t run = 0; run < MG_MAX_RUNS && work->traces[run] != NULL; run++) {
        g_autoptr(MgRequests) requests = mg_choices_find_requests(
            work->choices, work->traces[run], progress, run == 0 ? error : NULL);
        if (requests == NULL)
            return run > 0;
        mg_request_list_init(&work->runs[run], requests, work->choices->long_from);
    }
    if (work->runs[1].requests != NULL)
        work->changes = mg_requests_compare(work->runs[0].requests, work->runs[1].requests);
    return true;
}

static uint32_t make_list(MgRequesting *requesting)
{
    const MgRequestList *list = mg_requesting_get_list(requesting);
    const size_t count = list != NULL ? list->requests->list.length : 0;
    bool has_chosen = false;
    requesting->listed.length = 0;
    for (size_t i = 0; i < count; i++) {
        const MgRequestId id =
            list->orders[requesting->order][requesting->is_reversed ? count - 1 - i : i];
        if (!mg_request_list_picks(list, &requesting->pick, id))
            continue;
        mg_vector_push(&requesting->listed, id);
        has_chosen |= id == requesting->chosen;
    }
    if (!has_chosen)
        requesting->chosen = requesting->listed.length > 0 ? requesting->listed.items[0] : MG_NONE;
    return MG_CHANGE_LISTED_REQUESTS | MG_CHANGE_CHOSEN_REQUEST;
}

static void take_requests(void *owner, void *data, const GError *error)
{
    MgRequesting *requesting = &MG_DOCUMENT(owner)->requesting;
    Work *work = data;
    requesting->job = NULL;
    requesting->failure = error != NULL ? g_strdup(error->message) : NULL;
    requesting->changes = g_steal_pointer(&work->changes);
    memcpy(requesting->runs, work->runs, sizeof work->runs);
    memset(work->runs, 0, sizeof work->runs);
    work_free(work);
    mg_document_tell(owner, MG_CHANGE_REQUESTS | make_list(requesting));
}

static void tell_progress(void *owner, const MgProgress *progress)
{
    mg_document_tell(owner, MG_CHANGE_PAGE_PROGRESS);
}

void mg_requesting_clear(MgRequesting *requesting)
{
    g_clear_pointer(&requesting->job, mg_job_drop);
    g_clear_pointer(&requesting->choices, mg_choices_free);
    g_clear_pointer(&requesting->other, mg_trace_unref);
    g_clear_pointer(&requesting->changes, g_array_unref);
    g_free(requesting->failure);
    g_free(requesting->listed.items);
    for (uint32_t run = 0; run < MG_MAX_RUNS; run++)
        mg_request_list_clear(&requesting->runs[run]);
    *requesting = (MgRequesting){requesting->n_users, .pick = MG_PICK_ALL, MG_REQUESTS_BY_SCORE,
                                 .chosen = MG_NONE};
}

uint32_t mg_document_refresh_requests(MgDocument *self, uint32_t changes)
{
    static const MgJobType type = {find_requests, work_free, tell_progress, take_requests};
    MgRequesting *requesting = &self->requesting;
    MgTrace *other = self->comparing.other;
    const bool is_stale = requesting->choices != NULL &&
                          ((changes & MG_CHANGE_TRACE) != 0 || other != requesting->other ||
                           !mg_choices_agree_on(requesting->choices, self->analysis->choices,
                                                MG_SET_LONG, MG_SET_RULES));
    if (is_stale)
        mg_requesting_clear(requesting);
    if (requesting->choices != NULL || requesting->n_users == 0)
        return is_stale ? MG_CHANGE_REQUESTS | make_list(requesting) : 0;
    mg_requesting_clear(requesting);
    requesting->choices = mg_choices_dup(self->analysis->choices);
    requesting->other = other != NULL ? mg_trace_ref(other) : NULL;
    Work *work = g_new(Work, 1);
    *work =
        (Work){mg_choices_dup(requesting->choices),
               {mg_trace_ref(self->analysis->trace), other != NULL ? mg_trace_ref(other) : NULL}};
    mg_scope_clear(&work->choices->model.scope);
    requesting->job = mg_job_start(&type, work, self);
    return MG_CHANGE_REQUESTS | make_list(requesting);
}

void mg_document_pick_requests(MgDocument *self, uint32_t run, MgRequestPick pick)
{
    MgRequesting *requesting = &self->requesting;
    const bool is_other_run = run != requesting->run;
    if (requesting->runs[run].requests == NULL)
        return;
    requesting->run = run;
    requesting->pick = pick;
    requesting->chosen = MG_NONE;
    mg_document_tell(self, (is_other_run ? MG_CHANGE_REQUESTS : 0) | make_list(requesting));
}

void mg_document_sort_requests(MgDocument *self, MgRequestOrder order)
{
    MgRequesting *requesting = &self->requesting;
    requesting->is_reversed = order == requesting->order && !requesting->is_reversed;
    requesting->order = order;
    requesting->chosen = MG_NONE;
    mg_document_tell(self, make_list(requesting));
}

void mg_document_choose_request(MgDocument *self, MgRequestId request)
{
    MgRequesting *requesting = &self->requesting;
    const MgRequestList *list = mg_requesting_get_list(requesting);
    if (list == NULL || request >= list->requests->list.length)
        return;
    requesting->chosen = request;
    if (mg_request_list_picks(list, &requesting->pick, request)) {
        mg_document_tell(self, MG_CHANGE_CHOSEN_REQUEST);
        return;
    }
    requesting->pick = MG_PICK_ALL;
    mg_document_tell(self, make_list(requesting));
}
