#include "app/widgets/mg-chooser.h"

#define CHOOSER_KEY "margay-chooser"

typedef struct {
    GtkWidget *widget;
    MgChosenFunc chosen;
} Question;

static void take_answer(GtkFileChooser *chooser, int response, const Question *asked)
{
    const Question question = *asked;
    g_autoptr(GListModel) chosen =
        response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_files(chooser) : NULL;
    g_autoslist(GFile) files = NULL;
    for (guint i = chosen != NULL ? g_list_model_get_n_items(chosen) : 0; i-- > 0;)
        files = g_slist_prepend(files, g_list_model_get_item(chosen, i));
    mg_chooser_dismiss(GTK_WINDOW(gtk_widget_get_root(question.widget)));
    question.chosen(question.widget, files);
}

static void question_free(void *question, GClosure *closure)
{
    g_free(question);
}

GtkFileChooser *mg_chooser_new(void *widget, const char *title, GtkFileChooserAction action,
                               MgChosenFunc chosen)
{
    g_return_val_if_fail(GTK_IS_WIDGET(widget) && title != NULL && chosen != NULL, NULL);
    GtkWindow *window = GTK_WINDOW(gtk_widget_get_root(widget));
    if (g_object_get_data(G_OBJECT(window), CHOOSER_KEY) != NULL)
        return NULL;
    GtkFileChooserNative *chooser = gtk_file_chooser_native_new(title, window, action, NULL, NULL);
    g_object_set_data_full(G_OBJECT(window), CHOOSER_KEY, chooser, g_object_unref);
    g_signal_connect_data(chooser, "response", G_CALLBACK(take_answer),
                          g_memdup2(&(Question){widget, chosen}, sizeof(Question)), question_free,
                          0);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
    return GTK_FILE_CHOOSER(chooser);
}

void mg_chooser_ask(void *widget, const char *title, GtkFileChooserAction action,
                    MgChosenFunc chosen)
{
    GtkFileChooser *chooser = mg_chooser_new(widget, title, action, chosen);
    if (chooser != NULL)
        gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

void mg_chooser_dismiss(GtkWindow *window)
{
    g_return_if_fail(GTK_IS_WINDOW(window));
    g_object_set_data(G_OBJECT(window), CHOOSER_KEY, NULL);
}
