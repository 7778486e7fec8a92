/* A widget that shows part of its window's study. It says which results and settings it follows.
 * While it is in sight those are kept up to date; out of sight it costs nothing, and it catches up
 * before it is shown again. Until then it must not use what it has borrowed from the study. */
#pragma once

#include "base/mg-i18n.h"
#include "study/mg-session.h"

#include <adwaita.h>

#define MG_TYPE_PANE (mg_pane_get_type())
G_DECLARE_DERIVABLE_TYPE(MgPane, mg_pane, MG, PANE, AdwBin)

typedef void (*MgFollowFunc)(void *data);

/* `follow` gets the pane whenever any of `reads` has changed. */
typedef struct {
    MgFollowFunc follow;
    MgReads reads;
    bool is_of_every_run; /* and not only of the pane's own */
} MgPaneFollower;

/* An MgPaneFollower of the results that are listed. */
#define MG_FOLLOW(function, ...)                                                                   \
    {                                                                                              \
        (MgFollowFunc)(function),                                                                  \
        {                                                                                          \
            {                                                                                      \
                __VA_ARGS__                                                                        \
            }                                                                                      \
        }                                                                                          \
    }
#define MG_FOLLOW_EVERY_RUN(function, ...)                                                         \
    {                                                                                              \
        (MgFollowFunc)(function), {{__VA_ARGS__}}, true                                            \
    }

struct _MgPaneClass {
    AdwBinClass parent_class;
    const MgPaneFollower *followers;
};

/* Sets a class's template to the resource of that name, and its followers. Those are static, end in
 * a zeroed one, and are called in order; NULL is none. */
void mg_pane_class_set_up(void *klass, const char *template_name, const MgPaneFollower *followers);
/* One more follower, for this pane alone. `reads` is static. */
void mg_pane_follow(void *pane, const MgReads *reads, MgFollowFunc follow, void *data);

/* The session that the panes of `window` show. It is borrowed. */
void mg_pane_serve_window(GtkWindow *window, MgSession *session);

/* In the rest, `pane` is any pane. */
MgSession *mg_pane_get_session(void *pane);
/* Where it reads: the shown study, at its run. */
const MgInputs *mg_pane_at(void *pane);
/* A pane shows the run of the pane around it, or else the first, unless it is given one. */
void mg_pane_set_run(void *pane, MgRunId run);
MgRunId mg_pane_get_run(void *pane);
/* Whether it is in sight and has a run, so that input may act on it. */
bool mg_pane_is_live(void *pane);
/* NULL unless it is live, and the result is ready. */
void *mg_pane_get(void *pane, const MgResultType *type);
/* Takes `value` as the user's pick, in its run. */
void mg_pane_provide(void *pane, const MgResultType *type, void *value);

/* Controls that belong in the bar above the pane, or NULL. */
void mg_pane_set_controls(void *pane, GtkWidget *controls);
GtkWidget *mg_pane_get_controls(void *pane);
