#include "workspace/mg-workspace.h"

MgWorkspace *mg_workspace_new(const MgChoices *choices)
{
    MgWorkspace *workspace = g_new0(MgWorkspace, 1);
    workspace->choices = mg_choices_dup(choices);
    mg_scope_clear(&workspace->choices->model.scope);
    return workspace;
}

void mg_workspace_free(MgWorkspace *workspace)
{
    g_clear_pointer(&workspace->choices, mg_choices_free);
    mg_named_scope_clear(&workspace->zoom);
    mg_named_scope_clear(&workspace->selection);
    mg_marks_clear(&workspace->marks);
    g_free(workspace);
}

void mg_marks_extend(MgMarks *marks, const MgMarks *more)
{
    for (size_t i = 0; i < more->length; i++)
        mg_vector_push(marks, (MgMark){mg_named_scope_copy(&more->items[i].place),
                                       g_strdup(more->items[i].note)});
}

void mg_mark_clear(MgMark *mark)
{
    mg_named_scope_clear(&mark->place);
    g_clear_pointer(&mark->note, g_free);
}

void mg_marks_clear(MgMarks *marks)
{
    for (size_t i = 0; i < marks->length; i++)
        mg_mark_clear(&marks->items[i]);
    g_free(marks->items);
    *marks = (MgMarks){0};
}
