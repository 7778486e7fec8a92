#include "app/widgets/mg-pane.h"

#include "base/mg-int-map.h"
#include "config.h"

#define SESSION_KEY "margay-session"

typedef struct {
    MgPane *pane;
    const MgReads *reads;
    MgFollowFunc follow;
    void *data;
    bool is_of_every_run;
    MgWatch *watch; /* NULL until the pane is first shown */
} Following;

typedef struct {
    MgSession *session; /* NULL until it is first needed */
    MgInputs inputs;
    MgRunId own_run; /* or MG_NONE */
    bool is_mapped;
    GPtrArray *followings;
    GtkWidget *controls;
} MgPanePrivate;

G_DEFINE_TYPE_WITH_PRIVATE(MgPane, mg_pane, ADW_TYPE_BIN)

static MgPanePrivate *get_private(void *pane)
{
    return mg_pane_get_instance_private(MG_PANE(pane));
}

void mg_pane_serve_window(GtkWindow *window, MgSession *session)
{
    g_return_if_fail(GTK_IS_WINDOW(window));
    g_object_set_data(G_OBJECT(window), SESSION_KEY, session);
}

MgSession *mg_pane_get_session(void *pane)
{
    g_return_val_if_fail(MG_IS_PANE(pane), NULL);
    MgPanePrivate *private = get_private(pane);
    if (private->session == NULL)
    private->session =
        mg_session_ref(g_object_get_data(G_OBJECT(gtk_widget_get_root(pane)), SESSION_KEY));
    return private->session;
}

MgRunId mg_pane_get_run(void *pane)
{
    for (GtkWidget *widget = pane; widget != NULL; widget = gtk_widget_get_parent(widget)) {
        if (MG_IS_PANE(widget) && get_private(widget)->own_run != MG_NONE)
            return get_private(widget)->own_run;
    }
    return 0;
}

const MgInputs *mg_pane_at(void *pane)
{
    g_return_val_if_fail(MG_IS_PANE(pane), NULL);
    MgInputs *inputs = &get_private(pane)->inputs;
    *inputs = (MgInputs){mg_session_get_shown(mg_pane_get_session(pane)), mg_pane_get_run(pane)};
    return inputs;
}

bool mg_pane_is_live(void *pane)
{
    g_return_val_if_fail(MG_IS_PANE(pane), false);
    return get_private(pane)->is_mapped && mg_pane_get_run(pane) < mg_count_runs(mg_pane_at(pane));
}

void *mg_pane_get(void *pane, const MgResultType *type)
{
    return mg_pane_is_live(pane) ? mg_inputs_get(mg_pane_at(pane), type) : NULL;
}

void mg_pane_provide(void *pane, const MgResultType *type, void *value)
{
    mg_session_provide(mg_pane_get_session(pane), type, mg_pane_get_run(pane), value);
}

static void call_follower(void *data)
{
    const Following *following = data;
    const MgRunId run = following->is_of_every_run ? 0 : mg_pane_get_run(following->pane);
    if (run < mg_count_runs(mg_pane_at(following->pane)))
        following->follow(following->data);
}

static void resume(Following *following)
{
    if (following->watch == NULL)
        following->watch = mg_session_watch(mg_pane_get_session(following->pane), following->reads,
                                            call_follower, following, NULL);
    mg_watch_resume(following->watch,
                    following->is_of_every_run ? MG_EVERY_RUN : mg_pane_get_run(following->pane));
}

static void following_free(void *following)
{
    g_clear_pointer(&((Following *)following)->watch, mg_watch_remove);
    g_free(following);
}

void mg_pane_follow(void *pane, const MgReads *reads, MgFollowFunc follow, void *data)
{
    g_return_if_fail(MG_IS_PANE(pane) && reads != NULL && follow != NULL);
    g_return_if_fail(!get_private(pane)->is_mapped);
    g_ptr_array_add(get_private(pane)->followings, MG_BOX(Following, pane, reads, follow, data));
}

static void resume_all(void *pane)
{
    const MgPanePrivate *private = get_private(pane);
    for (guint i = 0; private->is_mapped && i < private->followings->len; i++)
        resume(private->followings->pdata[i]);
}

static void resume_within(GtkWidget *widget)
{
    if (MG_IS_PANE(widget))
        resume_all(widget);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL;
         child = gtk_widget_get_next_sibling(child))
        resume_within(child);
}

void mg_pane_set_run(void *pane, MgRunId run)
{
    g_return_if_fail(MG_IS_PANE(pane));
    const bool is_new = run != mg_pane_get_run(pane);
    get_private(pane)->own_run = run;
    if (is_new)
        resume_within(pane);
}

void mg_pane_set_controls(void *pane, GtkWidget *controls)
{
    g_return_if_fail(MG_IS_PANE(pane));
    g_set_object(&get_private(pane)->controls, controls);
}

GtkWidget *mg_pane_get_controls(void *pane)
{
    g_return_val_if_fail(MG_IS_PANE(pane), NULL);
    return get_private(pane)->controls;
}

static void mg_pane_map(GtkWidget *widget)
{
    get_private(widget)->is_mapped = true;
    resume_all(widget);
    GTK_WIDGET_CLASS(mg_pane_parent_class)->map(widget);
}

static void mg_pane_unmap(GtkWidget *widget)
{
    MgPanePrivate *private = get_private(widget);
    private->is_mapped = false;
    for (guint i = 0; i < private->followings->len; i++) {
        const Following *following = private->followings->pdata[i];
        if (following->watch != NULL)
            mg_watch_pause(following->watch);
    }
    GTK_WIDGET_CLASS(mg_pane_parent_class)->unmap(widget);
}

/* The class's followers go first. */
static void mg_pane_constructed(GObject *object)
{
    G_OBJECT_CLASS(mg_pane_parent_class)->constructed(object);
    const MgPaneFollower *followers = MG_PANE_GET_CLASS(object)->followers;
    for (int i = 0; followers != NULL && followers[i].follow != NULL; i++)
        g_ptr_array_insert(get_private(object)->followings, i,
                           MG_BOX(Following, MG_PANE(object), &followers[i].reads,
                                  followers[i].follow, object, followers[i].is_of_every_run));
}

static void mg_pane_dispose(GObject *object)
{
    MgPanePrivate *private = get_private(object);
    g_ptr_array_set_size(private->followings, 0);
    G_OBJECT_CLASS(mg_pane_parent_class)->dispose(object);
    g_clear_object(&private->controls);
    g_clear_pointer(&private->session, mg_session_unref);
}

static void mg_pane_finalize(GObject *object)
{
    g_ptr_array_unref(get_private(object)->followings);
    G_OBJECT_CLASS(mg_pane_parent_class)->finalize(object);
}

void mg_pane_class_set_up(void *klass, const char *template_name, const MgPaneFollower *followers)
{
    g_return_if_fail(MG_IS_PANE_CLASS(klass) && template_name != NULL);
    g_autofree char *path = g_strconcat(MG_RESOURCE_PREFIX "/", template_name, NULL);
    gtk_widget_class_set_template_from_resource(klass, path);
    MG_PANE_CLASS(klass)->followers = followers;
}

static void mg_pane_class_init(MgPaneClass *klass)
{
    G_OBJECT_CLASS(klass)->constructed = mg_pane_constructed;
    G_OBJECT_CLASS(klass)->dispose = mg_pane_dispose;
    G_OBJECT_CLASS(klass)->finalize = mg_pane_finalize;
    GTK_WIDGET_CLASS(klass)->map = mg_pane_map;
    GTK_WIDGET_CLASS(klass)->unmap = mg_pane_unmap;
}

static void mg_pane_init(MgPane *self)
{
    get_private(self)->own_run = MG_NONE;
    get_private(self)->followings = g_ptr_array_new_with_free_func(following_free);
}
