/* Who watches what, and whether they have heard the latest. */
#include "study/mg-session-private.h"

#include "base/mg-int-map.h"

struct MgWatch {
    MgSession *session;
    const MgReads *reads;
    void (*changed)(void *data);
    void *data;
    GDestroyNotify free_data;
    MgRunId run;    /* MG_NONE while it is paused */
    uint64_t heard; /* the fingerprint of what it reads, as of its last call */
};

/* The data of a watch that ends itself. */
typedef struct {
    MgWatch *watch;
    MgReads reads;
    MgAwaitFunc done;
    void *data;
} Await;

void mg_watch_free(void *data)
{
    MgWatch *watch = data;
    if (watch->free_data != NULL)
        watch->free_data(watch->data);
    g_free(watch);
}

/* With no run open, or without its own, a watch sees only results of all runs. */
static void get_runs(const MgWatch *watch, const MgResultType *type, MgRunId *first, MgRunId *end)
{
    const uint32_t n_runs = watch->session->shown->runs->len;
    const bool is_one = type->is_of_all_runs || watch->run != MG_EVERY_RUN;
    *first = is_one && !type->is_of_all_runs ? watch->run : 0;
    *end = type->is_of_all_runs ? n_runs > 0 || type->compute == NULL
           : is_one             ? MIN(watch->run + 1, n_runs)
                                : n_runs;
}

static uint64_t mix(uint64_t fingerprint, MgSerial serial)
{
    fingerprint = (fingerprint ^ serial) * UINT64_C(0x9E3779B97F4A7C15);
    return (fingerprint ^ fingerprint >> 32) + 1;
}

static MgSerial get_choice_serial(const MgStudy *study, const MgSetting *setting)
{
    const MgChoice *choice = mg_study_find_choice(study, setting);
    return choice != NULL ? choice->serial : 0;
}

/* A hash of the serials of all that it reads. Two differ but for one chance in 2^64. */
static uint64_t take_fingerprint(const MgWatch *watch)
{
    MgSession *session = watch->session;
    uint64_t fingerprint = mix(1, watch->run);
    for (const MgResultType *const *type = watch->reads->results; *type != NULL; type++) {
        MgRunId run = 0;
        MgRunId end = 0;
        for (get_runs(watch, *type, &run, &end); run < end; run++) {
            const MgSlot *slot = mg_study_judge(session->shown, *type, run);
            fingerprint = mix(fingerprint,
                              slot->freshness != MG_MISSING ? slot->answer->conclusion->serial : 0);
        }
    }
    for (const MgSetting *const *setting = watch->reads->settings; *setting != NULL; setting++)
        fingerprint = mix(mix(fingerprint, get_choice_serial(session->shown, *setting)),
                          get_choice_serial(mg_session_get_wanted(session), *setting));
    return fingerprint;
}

static bool call_if_changed(MgWatch *watch)
{
    const uint64_t fingerprint = watch->run != MG_NONE ? take_fingerprint(watch) : watch->heard;
    if (fingerprint == watch->heard)
        return false;
    watch->heard = fingerprint;
    watch->changed(watch->data);
    return true;
}

bool mg_session_call_watch(MgSession *session)
{
    for (guint i = 0; i < session->watches->len; i++) {
        if (call_if_changed(session->watches->pdata[i]))
            return true;
    }
    return false;
}

void mg_session_want_watched(MgSession *session)
{
    for (guint i = 0; i < session->watches->len; i++) {
        const MgWatch *watch = session->watches->pdata[i];
        for (const MgResultType *const *type = watch->reads->results;
             *type != NULL && watch->run != MG_NONE; type++) {
            MgRunId run = 0;
            MgRunId end = 0;
            for (get_runs(watch, *type, &run, &end); run < end; run++)
                mg_session_want(session, *type, run);
        }
    }
}

MgWatch *mg_session_watch(MgSession *session, const MgReads *reads, void (*changed)(void *data),
                          void *data, GDestroyNotify free_data)
{
    g_return_val_if_fail(session != NULL && reads != NULL && changed != NULL, NULL);
    MgWatch *watch = MG_BOX(MgWatch, session, reads, changed, data, free_data, MG_NONE);
    g_ptr_array_add(session->watches, watch);
    return watch;
}

/* The others hear of what it does later, since its caller may be in the middle of showing widgets.
 */
void mg_watch_resume(MgWatch *watch, MgRunId run)
{
    g_return_if_fail(watch != NULL && run != MG_NONE);
    MgSession *session = watch->session;
    watch->run = run;
    session->n_freezes++;
    call_if_changed(watch);
    session->n_freezes--;
    mg_session_settle_soon(session);
}

void mg_watch_pause(MgWatch *watch)
{
    g_return_if_fail(watch != NULL);
    watch->run = MG_NONE;
}

void mg_watch_remove(MgWatch *watch)
{
    g_return_if_fail(watch != NULL);
    g_ptr_array_remove(watch->session->watches, watch);
}

static void await_free(void *await)
{
    g_free(((Await *)await)->data);
    g_free(await);
}

static void check_awaited(void *data)
{
    Await *await = data;
    MgSession *session = await->watch->session;
    const MgRunId run = await->watch->run;
    const bool has_run = run < session->shown->runs->len;
    if (has_run &&
        mg_study_judge(session->shown, await->reads.results[0], run)->freshness != MG_CURRENT)
        return;
    const MgAwaitFunc done = await->done;
    g_autofree void *own_data = g_steal_pointer(&await->data);
    mg_watch_remove(await->watch);
    if (has_run)
        done(session, run, own_data);
}

void mg_session_await(MgSession *session, const MgResultType *type, MgRunId run, MgAwaitFunc done,
                      void *data)
{
    g_return_if_fail(session != NULL && type != NULL && run < session->shown->runs->len);
    for (guint i = session->watches->len; i-- > 0;) {
        MgWatch *watch = session->watches->pdata[i];
        if (watch->changed == check_awaited && watch->reads->results[0] == type)
            mg_watch_remove(watch);
    }
    mg_session_cancel_task(session, type, run);
    mg_study_store(session->shown, mg_study_judge(session->shown, type, run), NULL);
    if (done != NULL) {
        Await *await = MG_BOX(Await, NULL, {{type}}, done, data);
        await->watch = mg_session_watch(session, &await->reads, check_awaited, await, await_free);
        await->watch->run = run;
    }
    mg_session_settle(session);
}
