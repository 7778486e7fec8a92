/* A page of the window: a pane, with its place in the switcher and its actions. To add one, define
 * an MgPageType beside its pane, and list it in shell/mg-window.c. */
#pragma once

#include "app/widgets/mg-pane.h"

/* A window narrower than this has room for only one of its sidebars. */
#define MG_ROOMY_WIDTH 1260

typedef struct {
    const char *name;
    const char *title; /* not yet translated */
    const char *icon;
    GType (*get_type)(void);
    const char *export_subject; /* of Ctrl+E */

    /* They become actions of the window, and get the page as their data. Scripts reach them over
     * D-Bus, so their names and types are kept. The last has no name. May be NULL. */
    const GActionEntry *actions;
    /* These may be NULL. Whether an action makes sense now, and what that depends on in any run. */
    bool (*applies)(void *page, const char *action);
    MgReads action_reads;
    void (*find)(void *page);       /* Ctrl+F */
    MgRunId (*get_run)(void *page); /* that is exported, if not the page's own */
    /* Sets what only its widgets know, in a copy of the study that is about to be saved. */
    void (*keep)(void *page, MgStudy *study);
} MgPageType;

/* These take any widget of a window. */
void mg_show_page(void *widget, const char *name);
bool mg_shows_page(void *widget, const char *name);
/* Shows or hides a side pane, by the name of its action. This works while the action is disabled.
 */
void mg_show_panel(void *widget, const char *name, bool is_shown);

static inline bool mg_action_is_named(GSimpleAction *action, const char *name)
{
    return strcmp(g_action_get_name(G_ACTION(action)), name) == 0;
}
