#include "study/mg-marks.h"

#include "base/mg-text.h"
#include "study/results/mg-selection-results.h"

MgMark mg_mark_make(MgNamedScope place, const char *note)
{
    return (MgMark){g_atomic_rc_box_dup(sizeof place, &place), g_strdup(note)};
}

MgMark mg_mark_copy(const MgMark *mark)
{
    g_return_val_if_fail(mark != NULL, (MgMark){0});
    return (MgMark){g_atomic_rc_box_acquire((void *)mark->place), g_strdup(mark->note)};
}

void mg_mark_clear(MgMark *mark)
{
    g_return_if_fail(mark != NULL);
    if (mark->place != NULL)
        g_atomic_rc_box_release_full((void *)mark->place, (GDestroyNotify)mg_named_scope_clear);
    g_free(mark->note);
    *mark = (MgMark){0};
}

void mg_mark_list_assign(MgMarkList *list, const MgMarkList *source)
{
    g_return_if_fail(list != NULL && source != NULL && list != source);
    while (list->length > 0)
        mg_mark_clear(&list->items[--list->length]);
    for (size_t i = 0; i < source->length; i++)
        mg_vector_push(list, mg_mark_copy(&source->items[i]));
}

MgMarks *mg_marks_dup(const MgMarks *marks)
{
    g_return_val_if_fail(marks != NULL, NULL);
    MgMarks *copy = MG_BOX(MgMarks, {0}, marks->is_unsaved, g_strdup(marks->workspace_path));
    mg_mark_list_assign(&copy->list, &marks->list);
    mg_mark_list_assign(&copy->stored, &marks->stored);
    return copy;
}

void mg_marks_free(MgMarks *marks)
{
    g_return_if_fail(marks != NULL);
    mg_mark_list_assign(&marks->list, &(MgMarkList){0});
    mg_mark_list_assign(&marks->stored, &(MgMarkList){0});
    g_free(marks->list.items);
    g_free(marks->stored.items);
    g_free(marks->workspace_path);
    g_free(marks);
}

static guint hash_mark(const void *data)
{
    const MgMark *mark = data;
    return g_str_hash(mark->note) ^ g_int64_hash(&mark->place->from);
}

static gboolean are_marks_equal(const void *first, const void *second)
{
    const MgNamedScope *a = ((const MgMark *)first)->place;
    const MgNamedScope *b = ((const MgMark *)second)->place;
    return strcmp(((const MgMark *)first)->note, ((const MgMark *)second)->note) == 0 &&
           a->from == b->from && a->to == b->to &&
           (a->paths == NULL || b->paths == NULL
                ? a->paths == b->paths
                : g_strv_equal((const char *const *)a->paths, (const char *const *)b->paths));
}

static GHashTable *mark_set_new(const MgMarkList *list)
{
    GHashTable *set = g_hash_table_new(hash_mark, are_marks_equal);
    for (size_t i = 0; i < list->length; i++)
        g_hash_table_add(set, &list->items[i]);
    return set;
}

MgMarks *mg_marks_merge(const MgMarks *own, const MgMarkList *before, const MgMarkList *after)
{
    g_return_val_if_fail(own != NULL && before != NULL && after != NULL, NULL);
    g_autoptr(GHashTable) in_own = mark_set_new(&own->list);
    g_autoptr(GHashTable) in_before = mark_set_new(before);
    g_autoptr(GHashTable) in_after = mark_set_new(after);
    MgMarks *merged = MG_BOX(MgMarks, {0}, own->is_unsaved, g_strdup(own->workspace_path));
    for (size_t i = 0; i < own->list.length; i++) {
        const MgMark *mark = &own->list.items[i];
        if (!g_hash_table_contains(in_before, mark) || g_hash_table_contains(in_after, mark))
            mg_vector_push(&merged->list, mg_mark_copy(mark));
    }
    for (size_t i = 0; i < after->length; i++) {
        const MgMark *mark = &after->items[i];
        if (!g_hash_table_contains(in_before, mark) && !g_hash_table_contains(in_own, mark))
            mg_vector_push(&merged->list, mg_mark_copy(mark));
    }
    mg_mark_list_assign(&merged->stored, after);
    return merged;
}

static void *compute_marks(const MgInputs *inputs, GError **error)
{
    return g_new0(MgMarks, 1);
}

const MgResultType mg_marks_result = {
    "marks",
    .compute = compute_marks,
    .free = (GDestroyNotify)mg_marks_free,
    .is_of_all_runs = true,
    .is_quick = true,
};

static const MgMarks *get_shown(const MgSession *session)
{
    return mg_get_marks(MG_AT(mg_session_get_shown(session), 0));
}

static MgMarks *dup_to_change(const MgSession *session)
{
    MgMarks *marks = mg_marks_dup(get_shown(session));
    marks->is_unsaved = true;
    return marks;
}

void mg_marks_insert(MgSession *session, size_t index, const MgMark *mark)
{
    g_return_if_fail(session != NULL && mark != NULL);
    MgMarks *marks = dup_to_change(session);
    index = MIN(index, marks->list.length);
    mg_vector_push(&marks->list, (MgMark){0});
    MgMark *slot = marks->list.items + index;
    memmove(slot + 1, slot, (marks->list.length - 1 - index) * sizeof *slot);
    *slot = mg_mark_copy(mark);
    mg_session_provide(session, &mg_marks_result, 0, marks);
}

void mg_marks_add(MgSession *session, const char *note)
{
    g_return_if_fail(session != NULL && note != NULL);
    const MgInputs *first = MG_AT(mg_session_get_shown(session), 0);
    const MgTrace *trace = mg_get_trace(first);
    const MgItem item = *mg_get_item(first);
    g_auto(MgScope) scope = {0};
    mg_scope_assign(&scope, &mg_get_scope(first)->scope);
    if (item.type != MG_ITEM_NONE) {
        const MgItemFacts facts = mg_item_get_facts(trace, item);
        const MgResourceSet set = mg_resource_set_new(trace);
        mg_resource_set_add(&set, facts.resource);
        mg_scope_take_resources(&scope, set);
        scope.to = MIN(MAX(facts.start + 1, facts.end), trace->duration);
        scope.from = MAX(MIN(facts.start, scope.to - 1), 0);
    }
    MgMark mark = mg_mark_make(mg_scope_name(&scope, trace), note);
    mg_marks_insert(session, SIZE_MAX, &mark);
    mg_mark_clear(&mark);
}

void mg_marks_remove(MgSession *session, size_t index)
{
    g_return_if_fail(session != NULL && index < get_shown(session)->list.length);
    MgMarks *marks = dup_to_change(session);
    MgMark *slot = marks->list.items + index;
    mg_mark_clear(slot);
    memmove(slot, slot + 1, (--marks->list.length - index) * sizeof *slot);
    marks->is_unsaved = marks->list.length > 0 || marks->workspace_path != NULL;
    mg_session_provide(session, &mg_marks_result, 0, marks);
}

void mg_marks_set_note(MgSession *session, size_t index, const char *note)
{
    g_return_if_fail(session != NULL && index < get_shown(session)->list.length && note != NULL);
    MgMarks *marks = dup_to_change(session);
    mg_text_replace(&marks->list.items[index].note, note);
    mg_session_provide(session, &mg_marks_result, 0, marks);
}

void mg_marks_set_saved(MgSession *session, bool is_saved)
{
    g_return_if_fail(session != NULL);
    MgMarks *marks = dup_to_change(session);
    marks->is_unsaved = !is_saved;
    mg_session_provide(session, &mg_marks_result, 0, marks);
}
