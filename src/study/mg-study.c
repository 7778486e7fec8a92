/* The runs and the settings of a study. */
#include "study/mg-study-private.h"

#include "base/mg-int-map.h"
#include "base/mg-output.h"
#include "base/mg-text.h"

#include <stdatomic.h>

MgSerial mg_serial_take(void)
{
    static _Atomic MgSerial last;
    return ++last;
}

static void run_clear(void *run)
{
    g_strfreev(((MgRun *)run)->paths);
}

static void run_unref(void *run)
{
    g_atomic_rc_box_release_full(run, run_clear);
}

static void choice_clear(void *choice)
{
    g_strfreev(((MgChoice *)choice)->texts);
}

void mg_choice_unref(void *choice)
{
    g_atomic_rc_box_release_full(choice, choice_clear);
}

static void *acquire(const void *box, void *unused)
{
    return g_atomic_rc_box_acquire((void *)box);
}

MgStudy *mg_study_new(void)
{
    return MG_BOX(MgStudy, g_ptr_array_new_with_free_func(run_unref),
                  g_ptr_array_new_with_free_func(mg_choice_unref), mg_slots_dup(NULL), 1);
}

MgStudy *mg_study_dup(const MgStudy *study)
{
    g_return_val_if_fail(study != NULL, NULL);
    return MG_BOX(MgStudy, g_ptr_array_copy(study->runs, acquire, NULL),
                  g_ptr_array_copy(study->choices, acquire, NULL), mg_slots_dup(study->slots), 1);
}

void mg_study_free(MgStudy *study)
{
    g_return_if_fail(study != NULL);
    g_ptr_array_unref(study->runs);
    g_ptr_array_unref(study->choices);
    g_hash_table_unref(study->slots);
    g_clear_pointer(&study->retired, g_ptr_array_unref);
    g_free(study);
}

void mg_study_copy_choices(MgStudy *study, const MgStudy *source)
{
    g_return_if_fail(study != NULL && source != NULL && study != source);
    g_ptr_array_set_size(study->runs, 0);
    g_ptr_array_set_size(study->choices, 0);
    g_ptr_array_extend(study->runs, source->runs, acquire, NULL);
    g_ptr_array_extend(study->choices, source->choices, acquire, NULL);
    study->revision++;
}

void mg_study_add_run(MgStudy *study, const char *const *paths)
{
    g_return_if_fail(study != NULL && paths != NULL && *paths != NULL);
    MgRun *run = g_atomic_rc_box_new(MgRun);
    *run = (MgRun){mg_serial_take(), g_strdupv((char **)paths)};
    g_ptr_array_add(study->runs, run);
    study->revision++;
}

void mg_study_remove_run(MgStudy *study, MgRunId run)
{
    g_return_if_fail(study != NULL && run < study->runs->len);
    g_ptr_array_remove_index(study->runs, run);
    study->revision++;
}

void mg_study_keep_runs(MgStudy *study, uint32_t n_kept)
{
    while (mg_study_count_runs(study) > n_kept)
        mg_study_remove_run(study, study->runs->len - 1);
}

uint32_t mg_study_count_runs(const MgStudy *study)
{
    g_return_val_if_fail(study != NULL, 0);
    return study->runs->len;
}

MgRunId mg_study_find_run(const MgStudy *study, MgSerial run)
{
    for (MgRunId id = 0; id < study->runs->len; id++) {
        if (((const MgRun *)study->runs->pdata[id])->serial == run)
            return id;
    }
    return run == 0 ? 0 : MG_NONE;
}

bool mg_study_has_path(MgStudy *study, const char *path)
{
    bool is_found = false;
    for (MgRunId run = 0; run < mg_study_count_runs(study); run++)
        is_found |= g_strv_contains(mg_get_paths(MG_AT(study, run)), path);
    return is_found;
}

bool mg_study_check_settings_spared(const MgStudy *study, const char *path, GError **error)
{
    for (guint i = 0; i < study->choices->len; i++) {
        const MgChoice *choice = study->choices->pdata[i];
        if (choice->setting->type == MG_SETTING_PATH && choice->texts[0] != path &&
            !mg_output_check_spares(path, (const char *const *)choice->texts, error))
            return false;
    }
    return true;
}

MgChoice *mg_study_find_choice(const MgStudy *study, const MgSetting *setting)
{
    for (guint i = 0; i < study->choices->len; i++) {
        if (((const MgChoice *)study->choices->pdata[i])->setting == setting)
            return study->choices->pdata[i];
    }
    return NULL;
}

/* Texts that it has already are no change, so that nothing becomes stale. */
static void put_choice(MgStudy *study, const MgSetting *setting, const char *const *texts,
                       MgSettingValue value)
{
    MgChoice *choice = mg_study_find_choice(study, setting);
    if (choice != NULL ? texts != NULL && g_strv_equal((const char *const *)choice->texts, texts)
                       : texts == NULL)
        return;
    GStrv copies = g_strdupv((char **)texts); /* they may be borrowed from the choice */
    g_ptr_array_remove(study->choices, choice);
    study->revision++;
    if (copies == NULL)
        return;
    choice = g_atomic_rc_box_new(MgChoice);
    *choice = (MgChoice){mg_serial_take(), setting, copies, value};
    g_ptr_array_add(study->choices, choice);
}

void mg_study_put_text(MgStudy *study, const MgSetting *setting, const char *text)
{
    MgSettingValue value = {0};
    const bool is_set =
        text != NULL && *text != '\0' && mg_setting_parse(setting, text, &value, NULL);
    put_choice(study, setting, is_set ? (const char *[]){text, NULL} : NULL, value);
}

bool mg_study_set(MgStudy *study, const MgSetting *setting, const char *const *texts,
                  GError **error)
{
    g_return_val_if_fail(study != NULL && setting != NULL, false);
    MgSettingValue value = {0};
    if (texts == NULL || *texts == NULL) {
        put_choice(study, setting, NULL, value);
        return true;
    }
    /* Of an option that is given twice, the last counts. */
    while (!setting->is_list && texts[1] != NULL)
        texts++;
    if (!mg_setting_parse(setting, *texts, &value, error) ||
        (setting->check != NULL && !setting->check(study, texts, error)))
        return false;
    put_choice(study, setting, texts, value);
    for (size_t i = 0; i < G_N_ELEMENTS(setting->displaced); i++)
        put_choice(study, setting->displaced[i], NULL, value);
    return true;
}

bool mg_study_set_text(MgStudy *study, const MgSetting *setting, const char *text, GError **error)
{
    return mg_study_set(study, setting,
                        (const char *[]){text != NULL && *text != '\0' ? text : NULL, NULL}, error);
}

void mg_study_set_switch(MgStudy *study, const MgSetting *setting, bool is_on)
{
    mg_study_set_text(study, setting, is_on ? "true" : NULL, NULL);
}

void mg_study_set_number(MgStudy *study, const MgSetting *setting, double number)
{
    g_autoptr(GString) text = g_string_new(NULL);
    mg_text_append_double(text, number);
    mg_study_set_text(study, setting, text->str, NULL);
}

void mg_study_toggle(MgStudy *study, const MgSetting *setting, const char *text, bool is_listed)
{
    g_return_if_fail(study != NULL && setting != NULL && setting->is_list && text != NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const char *const *other = mg_get_texts(MG_AT(study, 0), setting);
         other != NULL && *other != NULL; other++) {
        if (strcmp(*other, text) != 0)
            g_strv_builder_add(builder, *other);
    }
    if (is_listed)
        g_strv_builder_add(builder, text);
    g_auto(GStrv) texts = g_strv_builder_end(builder);
    mg_study_set(study, setting, (const char *const *)texts, NULL);
}

void mg_study_listen(MgStudy *study, MgNoteFunc tell)
{
    g_return_if_fail(study != NULL);
    study->tell = tell;
}

static void list_settings(const MgResultType *const *results, const MgSetting *const *own,
                          GPtrArray *seen, GPtrArray *settings)
{
    for (; *results != NULL; results++) {
        if (g_ptr_array_find(seen, *results, NULL))
            continue;
        g_ptr_array_add(seen, (void *)*results);
        list_settings((*results)->reads.results, (*results)->reads.settings, seen, settings);
        list_settings((*results)->may_read, (const MgSetting *[]){NULL}, seen, settings);
    }
    for (; *own != NULL; own++) {
        if (!g_ptr_array_find(seen, *own, NULL) && !g_ptr_array_find(settings, *own, NULL))
            g_ptr_array_add(settings, (void *)*own);
    }
}

void mg_reads_list_settings(const MgReads *reads, const MgReads *ignored, GPtrArray *settings)
{
    g_return_if_fail(reads != NULL && ignored != NULL && settings != NULL);
    g_autoptr(GPtrArray) seen = g_ptr_array_new();
    for (const MgResultType *const *result = ignored->results; *result != NULL; result++)
        g_ptr_array_add(seen, (void *)*result);
    for (const MgSetting *const *setting = ignored->settings; *setting != NULL; setting++)
        g_ptr_array_add(seen, (void *)*setting);
    list_settings(reads->results, reads->settings, seen, settings);
}
