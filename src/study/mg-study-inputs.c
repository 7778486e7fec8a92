/* Reading the settings and the results of a study, and computing results on the calling thread. */
#include "study/mg-study-private.h"

#include "base/mg-error.h"
#include "base/mg-int-map.h"

static bool has_run(const MgStudy *study, const MgResultType *type, MgRunId run)
{
    return type->is_of_all_runs || run < study->runs->len;
}

/* Brings the inputs up to date first, since they may come out as they were. */
static MgAnswer *complete(MgStudy *study, const MgResultType *type, MgRunId run,
                          MgProgress *progress)
{
    MgSlot *slot = mg_study_judge(study, type, run);
    const MgResultType *input = NULL;
    MgRunId input_run = 0;
    for (size_t i = 0; slot->freshness != MG_CURRENT &&
                       mg_study_find_input(study, type, run, i, &input, &input_run);
         i++) {
        if (complete(study, input, input_run, progress)->conclusion->error != NULL)
            break;
    }
    if (mg_study_judge(study, type, run)->freshness != MG_CURRENT)
        mg_study_evaluate(study, type, run, progress);
    return slot->answer;
}

static void *yield(const MgAnswer *answer, GError **error)
{
    if (answer->conclusion->error != NULL)
        g_propagate_error(error, g_error_copy(answer->conclusion->error));
    return answer->conclusion->value;
}

bool mg_study_compute(MgStudy *study, const MgReads *reads, MgRunId run, MgProgress *progress,
                      GError **error)
{
    g_return_val_if_fail(study != NULL && reads != NULL, false);
    for (const MgResultType *const *type = reads->results; *type != NULL; type++) {
        g_return_val_if_fail(has_run(study, *type, run), false);
        const MgAnswer *answer = complete(study, *type, run, progress);
        yield(answer, error);
        if (answer->conclusion->error != NULL)
            return false;
    }
    return true;
}

static MgAnswer *peek(MgStudy *study, const MgResultType *type, MgRunId run)
{
    const MgSlot *slot = has_run(study, type, run) ? mg_study_judge(study, type, run) : NULL;
    return slot != NULL && slot->freshness != MG_MISSING ? slot->answer : NULL;
}

MgAnswer *mg_study_ref_answer(MgStudy *study, const MgResultType *type, MgRunId run)
{
    g_return_val_if_fail(study != NULL && type != NULL, NULL);
    MgAnswer *answer = peek(study, type, run);
    return answer != NULL ? g_atomic_rc_box_acquire(answer) : NULL;
}

const GError *mg_study_get_failure(MgStudy *study, const MgResultType *type, MgRunId run)
{
    g_return_val_if_fail(study != NULL && type != NULL, NULL);
    const MgAnswer *answer = peek(study, type, run);
    return answer != NULL ? answer->conclusion->error : NULL;
}

/* Among those of the answer that is being computed. */
static const MgAnswer *find_input(const MgInputs *inputs, const MgResultType *type)
{
    for (size_t i = 0; i < inputs->answer->inputs.length; i++) {
        const MgAnswer *input = inputs->answer->inputs.items[i];
        if (input->type == type &&
            (input->run == 0 || mg_study_find_run(inputs->study, input->run) == inputs->run))
            return input;
    }
    return NULL;
}

void *mg_inputs_get(const MgInputs *inputs, const MgResultType *type)
{
    g_return_val_if_fail(inputs != NULL && type != NULL, NULL);
    const MgAnswer *answer =
        inputs->answer != NULL ? find_input(inputs, type) : peek(inputs->study, type, inputs->run);
    if (answer == NULL && inputs->answer != NULL)
        g_critical("The result “%s” reads “%s” undeclared", inputs->answer->type->name, type->name);
    return answer != NULL ? answer->conclusion->value : NULL;
}

static bool may_read(const MgResultType *reader, const MgResultType *type)
{
    const MgResultType *const *allowed = reader->may_read;
    while (*allowed != NULL && *allowed != type)
        allowed++;
    return *allowed != NULL;
}

void *mg_inputs_need(const MgInputs *inputs, const MgResultType *type, GError **error)
{
    g_return_val_if_fail(inputs != NULL && type != NULL, NULL);
    g_return_val_if_fail(has_run(inputs->study, type, inputs->run), NULL);
    MgAnswer *reader = inputs->answer;
    if (reader == NULL)
        return yield(complete(inputs->study, type, inputs->run, inputs->progress), error);
    if (find_input(inputs, type) != NULL)
        return yield(find_input(inputs, type), error);
    g_return_val_if_fail(may_read(reader->type, type), NULL);
    MgAnswer *answer = reader->may_wait
                           ? complete(inputs->study, type, inputs->run, inputs->progress)
                           : peek(inputs->study, type, inputs->run);
    if (answer == NULL) {
        /* Nobody sees this error: the reader's answer is thrown away. */
        reader->is_blocked = true;
        g_set_error_literal(error, MG_ERROR, MG_ERROR_CANCELLED, type->name);
        return NULL;
    }
    mg_vector_push(&reader->inputs, g_atomic_rc_box_acquire(answer));
    return yield(answer, error);
}

static const MgAnswer *get_earlier(const MgInputs *inputs)
{
    const MgAnswer *answer = inputs->answer;
    return ((MgSlot *)g_hash_table_lookup(inputs->study->slots,
                                          &(MgSlot){answer->type, answer->run}))
        ->answer;
}

void *mg_inputs_get_earlier(const MgInputs *inputs)
{
    g_return_val_if_fail(inputs != NULL && inputs->answer != NULL, NULL);
    const MgAnswer *earlier = get_earlier(inputs);
    return earlier != NULL ? earlier->conclusion->value : NULL;
}

void *mg_inputs_get_earlier_but_for(const MgInputs *inputs, const MgSetting *setting)
{
    g_return_val_if_fail(inputs != NULL && inputs->answer != NULL, NULL);
    const MgAnswer *now = inputs->answer;
    const MgAnswer *then = get_earlier(inputs);
    bool agrees = then != NULL && then->n_declared == now->n_declared;
    for (size_t i = 0; agrees && i < now->n_declared; i++)
        agrees = then->inputs.items[i]->conclusion == now->inputs.items[i]->conclusion;
    for (size_t i = 0; agrees && i < MG_MAX_READS; i++)
        agrees = then->choices[i] == now->choices[i] || now->type->reads.settings[i] == setting;
    return agrees ? then->conclusion->value : NULL;
}

static const MgChoice *find_choice(const MgInputs *inputs, const MgSetting *setting)
{
    g_return_val_if_fail(inputs != NULL && setting != NULL, NULL);
    if (inputs->answer == NULL)
        return mg_study_find_choice(inputs->study, setting);
    const MgResultType *reader = inputs->answer->type;
    for (size_t i = 0; reader->reads.settings[i] != NULL; i++) {
        if (reader->reads.settings[i] == setting)
            return inputs->answer->choices[i];
    }
    g_critical("The result “%s” reads “%s” undeclared", reader->name, setting->name);
    return NULL;
}

bool mg_is_set(const MgInputs *inputs, const MgSetting *setting)
{
    return find_choice(inputs, setting) != NULL;
}

const char *const *mg_get_texts(const MgInputs *inputs, const MgSetting *setting)
{
    const MgChoice *choice = find_choice(inputs, setting);
    return choice != NULL ? (const char *const *)choice->texts : NULL;
}

const char *mg_get_text(const MgInputs *inputs, const MgSetting *setting)
{
    const MgChoice *choice = find_choice(inputs, setting);
    return choice != NULL ? choice->texts[0] : setting->fallback;
}

static MgSettingValue get_value(const MgInputs *inputs, const MgSetting *setting, bool has_type)
{
    MgSettingValue value = {0};
    g_return_val_if_fail(has_type, value);
    const MgChoice *choice = find_choice(inputs, setting);
    if (choice == NULL && setting->fallback != NULL)
        mg_setting_parse(setting, setting->fallback, &value, NULL);
    return choice != NULL ? choice->value : value;
}

bool mg_get_switch(const MgInputs *inputs, const MgSetting *setting)
{
    return get_value(inputs, setting, setting->type == MG_SETTING_SWITCH).integer != 0;
}

uint32_t mg_get_count(const MgInputs *inputs, const MgSetting *setting)
{
    const bool has_type = setting->type == MG_SETTING_COUNT || setting->type == MG_SETTING_WORD;
    return (uint32_t)get_value(inputs, setting, has_type).integer;
}

double mg_get_number(const MgInputs *inputs, const MgSetting *setting)
{
    const bool has_type = setting->type == MG_SETTING_NUMBER || setting->type == MG_SETTING_SHARE;
    return get_value(inputs, setting, has_type).real;
}

MgTime mg_get_time(const MgInputs *inputs, const MgSetting *setting)
{
    return get_value(inputs, setting, setting->type == MG_SETTING_TIME).integer;
}

uint32_t mg_count_runs(const MgInputs *inputs)
{
    g_return_val_if_fail(inputs != NULL, 0);
    if (inputs->answer != NULL)
        inputs->answer->n_runs = inputs->study->runs->len;
    return inputs->study->runs->len;
}

const char *const *mg_get_paths(const MgInputs *inputs)
{
    g_return_val_if_fail(inputs != NULL && inputs->run < inputs->study->runs->len, NULL);
    return (const char *const *)((const MgRun *)inputs->study->runs->pdata[inputs->run])->paths;
}
