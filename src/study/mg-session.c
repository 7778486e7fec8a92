/* The shown and the wanted study, and how one comes to replace the other. */
#include "study/mg-session-private.h"

#include "base/mg-memory.h"

const MgResultType mg_activity_result = {"activity", .is_of_all_runs = true};
const MgResultType mg_progress_result = {"progress", .is_of_all_runs = true};
const MgResultType mg_notice_result = {"notice", .free = g_free, .is_of_all_runs = true};

/* The work on a wanted study, which has a copy of its own. */
typedef struct {
    const MgSessionType *type;
    MgStudy *study;
    bool is_opening;
} Founding;

static GPtrArray *answers_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)mg_answer_unref);
}

MgSession *mg_session_new(const MgSessionType *type)
{
    g_return_val_if_fail(type != NULL, NULL);
    MgSession *session = g_rc_box_new0(MgSession);
    *session =
        (MgSession){type, mg_study_new(), .watches = g_ptr_array_new_with_free_func(mg_watch_free),
                    g_ptr_array_new_with_free_func(mg_task_drop)};
    session->shown->retired = answers_new();
    return session;
}

static bool free_answers(void *answers, MgProgress *progress, GError **error)
{
    g_ptr_array_set_size(answers, 0);
    mg_memory_give_back();
    return true;
}

/* Freeing a trace or waiting for a solver's thread would hold up a frame. */
static void discard(GPtrArray *answers)
{
    static const MgJobType type = {free_answers, (GDestroyNotify)g_ptr_array_unref};
    mg_job_drop(mg_job_start(&type, answers, NULL));
}

/* Moves all the answers of `study` to `answers`. */
static void retire_all(const MgStudy *study, GPtrArray *answers)
{
    g_autoptr(GList) slots = g_hash_table_get_keys(study->slots);
    for (const GList *link = slots; link != NULL; link = link->next) {
        MgSlot *slot = link->data;
        if (slot->answer != NULL)
            g_ptr_array_add(answers, g_steal_pointer(&slot->answer));
    }
}

static void discard_study(MgStudy *study)
{
    GPtrArray *answers = study->retired != NULL ? g_steal_pointer(&study->retired) : answers_new();
    retire_all(study, answers);
    mg_study_free(study);
    discard(answers);
}

static void session_clear(void *data)
{
    MgSession *session = data;
    g_clear_handle_id(&session->idler, g_source_remove);
    g_clear_pointer(&session->job, mg_job_drop);
    g_ptr_array_unref(session->tasks);
    g_ptr_array_unref(session->watches);
    g_clear_pointer(&session->wanted, mg_study_free);
    discard_study(session->shown);
    g_free(session->failure);
}

MgSession *mg_session_ref(MgSession *session)
{
    return g_rc_box_acquire(session);
}

void mg_session_unref(MgSession *session)
{
    g_rc_box_release_full(session, session_clear);
}

MgSessionState mg_session_get_state(const MgSession *session)
{
    g_return_val_if_fail(session != NULL, MG_SESSION_EMPTY);
    return session->state;
}

const char *mg_session_get_failure(const MgSession *session)
{
    g_return_val_if_fail(session != NULL, NULL);
    return session->failure;
}

MgStudy *mg_session_get_shown(const MgSession *session)
{
    g_return_val_if_fail(session != NULL, NULL);
    return session->shown;
}

MgStudy *mg_session_get_wanted(const MgSession *session)
{
    g_return_val_if_fail(session != NULL, NULL);
    return session->wanted != NULL ? session->wanted : session->shown;
}

static gboolean settle_when_idle(void *data)
{
    MgSession *session = data;
    mg_session_settle(session);
    session->idler = 0;
    g_autoptr(GPtrArray) retired = session->shown->retired;
    session->shown->retired = answers_new();
    if (session->has_replaced_foundation)
        discard(g_steal_pointer(&retired));
    session->has_replaced_foundation = false;
    return G_SOURCE_REMOVE;
}

void mg_session_settle_soon(MgSession *session)
{
    if (session->idler == 0)
        session->idler = g_idle_add_full(G_PRIORITY_HIGH_IDLE, settle_when_idle, session, NULL);
}

void mg_session_settle(MgSession *session)
{
    if (session->n_freezes > 0)
        return;
    session->n_freezes++;
    /* Watchers may provide what would otherwise be computed, so they come first. */
    for (bool is_scheduled = false, has_news = true; has_news || !is_scheduled;) {
        is_scheduled = !has_news;
        if (is_scheduled)
            mg_session_schedule(session);
        has_news = mg_session_call_watch(session);
    }
    mg_session_sweep(session, false);
    session->n_freezes--;
    if (session->shown->retired->len > 0)
        mg_session_settle_soon(session);
}

void mg_session_freeze(MgSession *session)
{
    g_return_if_fail(session != NULL);
    session->n_freezes++;
}

void mg_session_thaw(MgSession *session)
{
    g_return_if_fail(session != NULL && session->n_freezes > 0);
    session->n_freezes--;
    mg_session_settle(session);
}

void mg_session_touch(MgSession *session, const MgResultType *type)
{
    mg_study_provide(session->shown, type, 0, GSIZE_TO_POINTER(++session->n_touches));
}

static void set_state(MgSession *session, MgSessionState state)
{
    session->state = state;
    mg_session_touch(session, &mg_activity_result);
    mg_session_touch(session, &mg_progress_result);
    mg_session_settle(session);
}

static void end_change(MgSession *session)
{
    g_clear_pointer(&session->job, mg_job_drop);
    g_clear_pointer(&session->wanted, mg_study_free);
    session->is_opening = false;
    set_state(session, session->shown->runs->len > 0 ? MG_SESSION_READY : MG_SESSION_EMPTY);
}

static bool is_current(MgStudy *study, const MgResultType *type, MgRunId run)
{
    return mg_study_judge(study, type, run)->freshness == MG_CURRENT;
}

static bool has_same_traces(MgSession *session)
{
    const MgResultType *read = session->type->foundation.results[0];
    bool is_same = session->wanted->runs->len == session->shown->runs->len;
    for (MgRunId run = 0; is_same && run < session->shown->runs->len; run++)
        is_same = mg_inputs_get(MG_AT(session->wanted, run), read) ==
                  mg_inputs_get(MG_AT(session->shown, run), read);
    return is_same;
}

static void show_wanted(MgSession *session)
{
    MgStudy *shown = session->shown;
    const bool is_same = !session->is_opening && has_same_traces(session);
    if (session->is_opening)
        retire_all(shown, shown->retired);
    mg_study_copy_choices(shown, session->wanted);
    mg_study_absorb(shown, session->wanted, session->is_opening ? 0 : session->forked, true);
    if (!is_same) {
        g_ptr_array_set_size(session->tasks, 0);
        mg_session_sweep(session, true);
        session->has_replaced_foundation = true;
    }
    end_change(session);
}

static void founding_free(void *data)
{
    discard_study(((Founding *)data)->study);
    g_free(data);
}

static bool found(void *data, MgProgress *progress, GError **error)
{
    const Founding *founding = data;
    bool is_sound = !founding->is_opening || founding->type->open(founding->study, progress, error);
    for (MgRunId run = 0; is_sound && run < founding->study->runs->len; run++)
        is_sound =
            mg_study_compute(founding->study, &founding->type->foundation, run, progress, error);
    return is_sound;
}

void mg_session_tell_progress(void *session, const MgProgress *progress)
{
    mg_session_touch(session, &mg_progress_result);
    mg_session_settle(session);
}

static void tell_founding(void *session, const MgProgress *progress)
{
    ((MgSession *)session)->is_slow = true;
    mg_session_tell_progress(session, progress);
}

static void finish_founding(void *owner, void *data, const GError *error)
{
    MgSession *session = owner;
    const MgStudy *study = ((Founding *)data)->study;
    session->job = NULL;
    if (error == NULL) {
        if (session->is_opening)
            mg_study_copy_choices(session->wanted, study);
        mg_study_absorb(session->wanted, study, session->forked, true);
        mg_study_provide(session->shown, &mg_notice_result, 0, NULL);
        session->has_replaced_foundation = true;
        show_wanted(session);
    } else if (session->state == MG_SESSION_READY) {
        mg_study_provide(session->shown, &mg_notice_result, 0, g_strdup(error->message));
        end_change(session);
    } else {
        g_free(session->failure);
        session->failure = g_strdup(error->message);
        set_state(session, MG_SESSION_FAILED);
    }
    founding_free(data);
}

MgStudy *mg_session_edit(MgSession *session)
{
    g_return_val_if_fail(session != NULL, NULL);
    if (session->wanted == NULL) {
        session->wanted = mg_study_dup(session->shown);
        session->forked = mg_serial_take();
    }
    return session->wanted;
}

static bool has_foundation(const MgSession *session)
{
    bool is_whole = !session->is_opening;
    for (MgRunId run = 0; run < session->wanted->runs->len; run++) {
        for (const MgResultType *const *type = session->type->foundation.results;
             is_whole && *type != NULL; type++)
            is_whole = is_current(session->wanted, *type, run);
    }
    return is_whole;
}

void mg_session_commit(MgSession *session)
{
    static const MgJobType type = {found, founding_free, tell_founding, finish_founding};
    g_return_if_fail(session != NULL && session->wanted != NULL);
    if (has_foundation(session)) {
        show_wanted(session);
        return;
    }
    const bool must_read = session->is_opening ||
                           !is_current(session->wanted, session->type->foundation.results[0], 0);
    g_clear_pointer(&session->job, mg_job_drop);
    session->is_slow = false;
    session->job = mg_job_start(
        &type, MG_BOX(Founding, session->type, mg_study_dup(session->wanted), session->is_opening),
        session);
    set_state(session, must_read ? MG_SESSION_LOADING : MG_SESSION_READY);
}

void mg_session_open(MgSession *session, MgStudy *study)
{
    g_return_if_fail(session != NULL && study != NULL && study->runs->len > 0);
    g_clear_pointer(&session->wanted, mg_study_free);
    session->wanted = study;
    session->forked = 0;
    session->is_opening = true;
    mg_session_commit(session);
}

void mg_session_cancel(MgSession *session)
{
    g_return_if_fail(session != NULL);
    end_change(session);
}

void mg_session_amend(MgSession *session, const MgSetting *setting, const char *text)
{
    g_return_if_fail(session != NULL && setting != NULL);
    g_autofree char *copy = g_strdup(text); /* it may be borrowed from the setting */
    mg_study_put_text(session->shown, setting, copy);
    if (session->wanted != NULL && !session->is_opening)
        mg_study_put_text(session->wanted, setting, copy);
    mg_session_settle(session);
}

void mg_session_provide(MgSession *session, const MgResultType *type, MgRunId run, void *value)
{
    g_return_if_fail(session != NULL);
    mg_study_provide(session->shown, type, run, value);
    mg_session_settle(session);
}

void mg_session_set_notice(MgSession *session, const char *text)
{
    mg_session_provide(session, &mg_notice_result, 0, g_strdup(text));
}
