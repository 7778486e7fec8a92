/* Where a study keeps its results, and how it tells that one is stale.
 *
 * An answer holds the choices and the answers that it was computed from. It is current if those are
 * still the study's, and are current themselves. Nothing is marked when a setting changes: a slot
 * is judged when it is asked for, once for each revision of the study. */
#include "study/mg-study-private.h"

#include "base/mg-int-map.h"

static void conclusion_clear(void *data)
{
    MgConclusion *conclusion = data;
    if (conclusion->value != NULL && conclusion->type->free != NULL)
        conclusion->type->free(conclusion->value);
    g_clear_error(&conclusion->error);
}

/* The value goes first, since it may borrow from the inputs. */
static void answer_clear(void *data)
{
    MgAnswer *answer = data;
    if (answer->conclusion != NULL)
        g_atomic_rc_box_release_full(answer->conclusion, conclusion_clear);
    for (size_t i = 0; i < MG_MAX_READS; i++)
        g_clear_pointer(&answer->choices[i], mg_choice_unref);
    for (size_t i = 0; i < answer->inputs.length; i++)
        mg_answer_unref(answer->inputs.items[i]);
    g_free(answer->inputs.items);
}

void mg_answer_unref(MgAnswer *answer)
{
    g_atomic_rc_box_release_full(answer, answer_clear);
}

void *mg_answer_get_value(const MgAnswer *answer)
{
    g_return_val_if_fail(answer != NULL, NULL);
    return answer->conclusion->value;
}

static guint hash_slot(const void *data)
{
    const MgSlot *slot = data;
    return (guint)mg_hash_integer((uintptr_t)slot->type + (slot->run << 32));
}

static gboolean are_slots_equal(const void *first, const void *second)
{
    const MgSlot *a = first;
    const MgSlot *b = second;
    return a->type == b->type && a->run == b->run;
}

static void slot_free(void *slot)
{
    g_clear_pointer(&((MgSlot *)slot)->answer, mg_answer_unref);
    g_free(slot);
}

GHashTable *mg_slots_dup(GHashTable *slots)
{
    GHashTable *copies = g_hash_table_new_full(hash_slot, are_slots_equal, slot_free, NULL);
    g_autoptr(GList) all = slots != NULL ? g_hash_table_get_keys(slots) : NULL;
    for (const GList *link = all; link != NULL; link = link->next) {
        const MgSlot *slot = link->data;
        if (slot->answer != NULL)
            g_hash_table_add(copies, MG_BOX(MgSlot, slot->type, slot->run,
                                            g_atomic_rc_box_acquire(slot->answer)));
    }
    return copies;
}

static MgSlot *get_slot(const MgStudy *study, const MgResultType *type, MgSerial run)
{
    MgSlot *slot = g_hash_table_lookup(study->slots, &(MgSlot){type, run});
    if (slot == NULL)
        g_hash_table_add(study->slots, slot = MG_BOX(MgSlot, type, run));
    return slot;
}

static MgSerial get_run_key(const MgStudy *study, const MgResultType *type, MgRunId run)
{
    return type->is_of_all_runs ? 0 : ((const MgRun *)study->runs->pdata[run])->serial;
}

static void replace_answer(const MgStudy *study, MgSlot *slot, MgAnswer *answer)
{
    if (slot->answer != NULL && study->retired != NULL)
        g_ptr_array_add(study->retired, slot->answer);
    else if (slot->answer != NULL)
        mg_answer_unref(slot->answer);
    slot->answer = answer;
}

void mg_study_store(MgStudy *study, MgSlot *slot, MgAnswer *answer)
{
    replace_answer(study, slot, answer);
    study->revision++;
}

void mg_study_absorb(MgStudy *study, const MgStudy *copy, MgSerial since, bool overrides)
{
    g_autoptr(GList) all = g_hash_table_get_keys(copy->slots);
    for (const GList *link = all; link != NULL; link = link->next) {
        MgAnswer *answer = ((MgSlot *)link->data)->answer;
        if (answer == NULL || answer->serial < since)
            continue;
        MgSlot *own = get_slot(study, answer->type, answer->run);
        if (overrides || own->answer == NULL || own->answer->serial < since)
            mg_study_store(study, own, g_atomic_rc_box_acquire(answer));
    }
}

bool mg_study_find_input(const MgStudy *study, const MgResultType *type, MgRunId run, size_t index,
                         const MgResultType **input, MgRunId *input_run)
{
    for (const MgResultType *const *read = type->reads.results; *read != NULL; read++) {
        const bool takes_each = type->is_of_all_runs && !(*read)->is_of_all_runs;
        const size_t count = takes_each ? study->runs->len : 1;
        if (index < count) {
            *input = *read;
            *input_run = takes_each ? (MgRunId)index : run;
            return true;
        }
        index -= count;
    }
    return false;
}

/* An input that has failed is the last that counts, since its error is the answer. */
static const MgSlot *judge_input(MgStudy *study, const MgResultType *type, MgRunId run,
                                 size_t index, const MgSlot *previous)
{
    const MgResultType *input = NULL;
    const bool has_failed = previous != NULL && previous->answer->conclusion->error != NULL;
    return !has_failed && mg_study_find_input(study, type, run, index, &input, &run)
               ? mg_study_judge(study, input, run)
               : NULL;
}

MgAnswer *mg_study_gather(MgStudy *study, const MgResultType *type, MgRunId run)
{
    g_autoptr(MgAnswer) answer = g_atomic_rc_box_new0(MgAnswer);
    *answer = (MgAnswer){mg_serial_take(), type, get_run_key(study, type, run)};
    for (const MgSlot *input = NULL;
         (input = judge_input(study, type, run, answer->n_declared, input)) != NULL;
         answer->n_declared++) {
        if (input->freshness == MG_MISSING)
            return NULL;
        mg_vector_push(&answer->inputs, g_atomic_rc_box_acquire(input->answer));
    }
    for (size_t i = 0; type->reads.settings[i] != NULL; i++) {
        MgChoice *choice = mg_study_find_choice(study, type->reads.settings[i]);
        answer->choices[i] = choice != NULL ? g_atomic_rc_box_acquire(choice) : NULL;
    }
    return g_steal_pointer(&answer);
}

static bool have_same_conclusion(const MgAnswer *a, const MgAnswer *b)
{
    return a != NULL && a->conclusion == b->conclusion;
}

/* Also yields the freshness of the least fresh declared input. `answer` may be NULL. */
static bool compare_declared(MgStudy *study, const MgResultType *type, MgRunId run,
                             const MgAnswer *answer, MgFreshness *freshness)
{
    bool agrees = answer != NULL;
    for (size_t i = 0; agrees && type->reads.settings[i] != NULL; i++)
        agrees = answer->choices[i] == mg_study_find_choice(study, type->reads.settings[i]);
    *freshness = MG_CURRENT;
    size_t count = 0;
    for (const MgSlot *input = NULL; (input = judge_input(study, type, run, count, input)) != NULL;
         count++) {
        agrees = agrees && count < answer->n_declared &&
                 have_same_conclusion(input->answer, answer->inputs.items[count]);
        *freshness = MIN(*freshness, input->freshness);
        if (*freshness == MG_MISSING)
            return agrees;
    }
    return agrees && count == answer->n_declared;
}

bool mg_study_agrees(MgStudy *study, const MgAnswer *answer, MgRunId run)
{
    return compare_declared(study, answer->type, run, answer, &(MgFreshness){0});
}

/* The same for the inputs that it came to need, and the number of runs if it asked. */
static bool compare_needed(MgStudy *study, const MgAnswer *answer, MgFreshness *freshness)
{
    for (size_t i = answer->n_declared; i < answer->inputs.length; i++) {
        const MgAnswer *then = answer->inputs.items[i];
        const MgRunId run = mg_study_find_run(study, then->run);
        const MgSlot *now = run != MG_NONE ? mg_study_judge(study, then->type, run) : NULL;
        if (now == NULL || !have_same_conclusion(now->answer, then))
            return false;
        *freshness = MIN(*freshness, now->freshness);
    }
    return answer->n_runs == 0 || answer->n_runs == study->runs->len;
}

/* Takes `value` and `error`. */
static void conclude(MgAnswer *answer, const MgAnswer *earlier, void *value, GError *error)
{
    const MgResultType *type = answer->type;
    MgConclusion *conclusion = g_atomic_rc_box_new(MgConclusion);
    *conclusion = (MgConclusion){mg_serial_take(), type, value, error};
    const void *old = earlier != NULL ? earlier->conclusion->value : NULL;
    const bool is_same = earlier != NULL && earlier->conclusion->error == NULL && error == NULL &&
                         (value == old || (value != NULL && old != NULL && type->equal != NULL &&
                                           type->equal(value, old)));
    answer->conclusion = is_same ? g_atomic_rc_box_acquire(earlier->conclusion) : conclusion;
    if (is_same)
        g_atomic_rc_box_release_full(conclusion, conclusion_clear);
}

static void tell_notes(const MgInputs *inputs, const MgResultType *type, const void *value)
{
    const MgNoteFunc tell = inputs->study->tell;
    if (tell == NULL || type->add_notes == NULL || value == NULL)
        return;
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    type->add_notes(inputs, value, notes);
    for (guint i = 0; i < notes->len; i++)
        tell(MG_AT(inputs->study, inputs->run), notes->pdata[i]);
}

/* NULL if an input is missing, or if it would have to wait for one and may not. */
static MgAnswer *compute(MgStudy *study, const MgSlot *slot, MgRunId run, bool may_wait,
                         MgProgress *progress)
{
    g_autoptr(MgAnswer) answer = mg_study_gather(study, slot->type, run);
    if (answer == NULL)
        return NULL;
    answer->may_wait = may_wait;
    const MgInputs inputs = {study, run, answer, progress};
    const GError *failure =
        answer->n_declared > 0 ? mg_vector_last(&answer->inputs)->conclusion->error : NULL;
    GError *error = failure != NULL ? g_error_copy(failure) : NULL;
    void *value =
        error == NULL && slot->type->compute != NULL ? slot->type->compute(&inputs, &error) : NULL;
    if (error != NULL && value != NULL && slot->type->free != NULL)
        slot->type->free(value);
    value = error == NULL ? value : NULL;
    tell_notes(&inputs, slot->type, value);
    conclude(answer, slot->answer, value, error);
    return answer->is_blocked ? NULL : g_steal_pointer(&answer);
}

void mg_study_evaluate(MgStudy *study, const MgResultType *type, MgRunId run, MgProgress *progress)
{
    MgSlot *slot = get_slot(study, type, get_run_key(study, type, run));
    mg_study_store(study, slot, compute(study, slot, run, true, progress));
}

MgSlot *mg_study_judge(MgStudy *study, const MgResultType *type, MgRunId run)
{
    MgSlot *slot = get_slot(study, type, get_run_key(study, type, run));
    if (slot->revision == study->revision)
        return slot;
    MgFreshness inputs = MG_MISSING;
    bool agrees = compare_declared(study, type, run, slot->answer, &inputs);
    const bool is_ready = inputs != MG_MISSING;
    agrees = agrees && is_ready && compare_needed(study, slot->answer, &inputs);

    /* This makes no new revision: whatever reads the slot judges it first. */
    MgAnswer *answer = !agrees && is_ready && (type->is_quick || type->compute == NULL)
                           ? compute(study, slot, run, false, NULL)
                           : NULL;
    if (answer != NULL) {
        replace_answer(study, slot, answer);
        compare_declared(study, type, run, answer, &inputs);
        agrees = compare_needed(study, answer, &inputs);
    }
    slot->revision = study->revision;
    slot->is_due = !agrees && is_ready;
    slot->freshness = agrees ? inputs : MG_MISSING;
    if (type->lingers && slot->answer != NULL)
        slot->freshness = MAX(slot->freshness, MG_LINGERING);
    return slot;
}

void mg_study_provide(MgStudy *study, const MgResultType *type, MgRunId run, void *value)
{
    g_return_if_fail(study != NULL && type != NULL);
    g_return_if_fail(type->is_of_all_runs || run < study->runs->len);
    MgAnswer *answer = mg_study_gather(study, type, run);
    g_return_if_fail(answer != NULL);
    MgSlot *slot = get_slot(study, type, answer->run);
    conclude(answer, slot->answer, value, NULL);
    mg_study_store(study, slot, answer);
}
