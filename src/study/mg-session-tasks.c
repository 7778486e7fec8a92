/* Computes the results that are watched: each is a task, a job on its own copy of the study. */
#include "study/mg-session-private.h"

#include "base/mg-int-map.h"

/* A task whose inputs have changed is left to finish unless it has run this long. During a drag the
 * inputs change all the time, and otherwise none ever would. */
#define QUICK_US (150 * G_TIME_SPAN_MILLISECOND)

typedef struct {
    MgStudy *copy;
    const MgResultType *type;
    MgRunId run;
    MgSerial started; /* later answers in the copy are new */
} Errand;

typedef struct {
    MgJob *job;
    const Errand *errand; /* the job's */
    MgAnswer *inputs;     /* as they were when it started */
    int64_t start_time;
    bool is_wanted;
} Task;

void mg_task_drop(void *data)
{
    Task *task = data;
    g_clear_pointer(&task->job, mg_job_drop);
    mg_answer_unref(task->inputs);
    g_free(task);
}

static void errand_free(void *errand)
{
    mg_study_free(((Errand *)errand)->copy);
    g_free(errand);
}

static bool run_errand(void *data, MgProgress *progress, GError **error)
{
    const Errand *errand = data;
    mg_study_evaluate(errand->copy, errand->type, errand->run, progress);
    return true;
}

static void finish_errand(void *owner, void *data, const GError *error)
{
    MgSession *session = owner;
    const Errand *errand = data;
    for (guint i = 0; i < session->tasks->len; i++) {
        Task *task = session->tasks->pdata[i];
        if (task->errand == errand) {
            task->job = NULL;
            g_ptr_array_remove_index(session->tasks, i);
        }
    }
    mg_study_absorb(session->shown, errand->copy, errand->started, false);
    errand_free(data);
    mg_session_tell_progress(session, NULL);
}

static Task *find_task(const MgSession *session, const MgResultType *type, MgRunId run)
{
    for (guint i = 0; i < session->tasks->len; i++) {
        Task *task = session->tasks->pdata[i];
        if (task->inputs->type == type && (type->is_of_all_runs || task->errand->run == run))
            return task;
    }
    return NULL;
}

void mg_session_cancel_task(MgSession *session, const MgResultType *type, MgRunId run)
{
    if (g_ptr_array_remove(session->tasks, find_task(session, type, run)))
        mg_session_touch(session, &mg_progress_result);
}

static Task *start_task(MgSession *session, const MgResultType *type, MgRunId run)
{
    static const MgJobType job_type = {run_errand, errand_free, mg_session_tell_progress,
                                       finish_errand};
    MgAnswer *inputs = mg_study_gather(session->shown, type, run);
    Errand *errand = MG_BOX(Errand, mg_study_dup(session->shown), type, run, mg_serial_take());
    Task *task = MG_BOX(Task, mg_job_start(&job_type, errand, session), errand, inputs,
                        g_get_monotonic_time());
    g_ptr_array_add(session->tasks, task);
    return task;
}

void mg_session_want(MgSession *session, const MgResultType *type, MgRunId run)
{
    MgStudy *study = session->shown;
    MgSlot *slot = mg_study_judge(study, type, run);
    if (slot->is_wanted || slot->freshness == MG_CURRENT)
        return;
    slot->is_wanted = true;
    const MgResultType *input = NULL;
    MgRunId input_run = 0;
    for (size_t i = 0; mg_study_find_input(study, type, run, i, &input, &input_run); i++)
        mg_session_want(session, input, input_run);

    /* What it came to need last time may come out as it was, and spare it the work. */
    const MgAnswer *last = slot->is_due ? NULL : slot->answer;
    for (size_t i = last != NULL ? last->n_declared : 0; last != NULL && i < last->inputs.length;
         i++) {
        input_run = mg_study_find_run(study, last->inputs.items[i]->run);
        if (input_run != MG_NONE)
            mg_session_want(session, last->inputs.items[i]->type, input_run);
    }
    Task *task = find_task(session, type, run);
    if (task == NULL && slot->is_due)
        task = start_task(session, type, run);
    if (task != NULL)
        task->is_wanted = true;
}

static bool is_pointless(MgSession *session, const Task *task)
{
    const MgRunId run = task->errand->run;
    return mg_study_judge(session->shown, task->inputs->type, run)->freshness == MG_CURRENT ||
           (!mg_study_agrees(session->shown, task->inputs, run) &&
            g_get_monotonic_time() - task->start_time >= QUICK_US);
}

void mg_session_schedule(MgSession *session)
{
    const guint n_before = session->tasks->len;
    for (guint i = n_before; i-- > 0;) {
        Task *task = session->tasks->pdata[i];
        task->is_wanted = false;
        if (is_pointless(session, task))
            g_ptr_array_remove_index(session->tasks, i);
    }
    const guint n_kept = session->tasks->len;
    g_autoptr(GList) slots = g_hash_table_get_keys(session->shown->slots);
    for (const GList *link = slots; link != NULL; link = link->next)
        ((MgSlot *)link->data)->is_wanted = false;
    mg_session_want_watched(session);
    if (n_kept != n_before || n_kept != session->tasks->len)
        mg_session_touch(session, &mg_progress_result);
}

void mg_session_sweep(MgSession *session, bool drops_wanted)
{
    MgStudy *study = session->shown;
    g_autoptr(GList) slots = g_hash_table_get_keys(study->slots);
    g_autoptr(GPtrArray) stale = g_ptr_array_new();
    for (const GList *link = slots; link != NULL; link = link->next) {
        MgSlot *slot = link->data;
        if (slot->answer == NULL || (slot->is_wanted && !drops_wanted))
            continue;
        const MgRunId run = mg_study_find_run(study, slot->run);
        if (run == MG_NONE || mg_study_judge(study, slot->type, run)->freshness != MG_CURRENT)
            g_ptr_array_add(stale, slot);
    }
    for (guint i = 0; i < stale->len; i++)
        mg_study_store(study, stale->pdata[i], NULL);
}

void mg_session_stop_unwatched(MgSession *session)
{
    g_return_if_fail(session != NULL);
    mg_session_schedule(session);
    for (guint i = session->tasks->len; i-- > 0;) {
        if (!((const Task *)session->tasks->pdata[i])->is_wanted)
            g_ptr_array_remove_index(session->tasks, i);
    }
    mg_session_tell_progress(session, NULL);
}

const MgProgress *mg_session_get_progress(const MgSession *session, const MgResultType *type,
                                          MgRunId run)
{
    g_return_val_if_fail(session != NULL, NULL);
    const Task *task = type != NULL ? find_task(session, type, run) : NULL;
    const MgJob *job = type == NULL && session->is_slow ? session->job
                       : task != NULL                   ? task->job
                                                        : NULL;
    return job != NULL ? mg_job_get_progress(job) : NULL;
}
