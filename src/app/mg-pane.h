/* A widget that shows part of a document. While it is out of sight its changes wait, so it costs
 * nothing, and must not use what it has borrowed from the document until it has followed them. */
#pragma once

#include "app/mg-document.h"

#include <adwaita.h>

#define MG_TYPE_PANE (mg_pane_get_type())
G_DECLARE_DERIVABLE_TYPE(MgPane, mg_pane, MG, PANE, AdwBin)

struct _MgPaneClass {
    AdwBinClass parent_class;
    /* The document has an analysis. */
    void (*follow)(MgPane *self, MgDocument *document, uint32_t changes);
};

/* Gives `document` to every pane at or below `widget` that has none. */
void mg_pane_attach_all(GtkWidget *widget, MgDocument *document);
/* `self` is any pane. */
MgDocument *mg_pane_get_document(void *self);
/* Whether it is in sight and has followed the document, so that input may act on it. */
bool mg_pane_is_live(void *self);

/* NULL unless it is live, and they are known. */
static inline const MgRequestList *mg_pane_get_requests(void *self)
{
    return mg_pane_is_live(self) ? mg_requesting_get_list(&mg_pane_get_document(self)->requesting)
                                 : NULL;
}

static inline const MgPhases *mg_pane_get_phases(void *self)
{
    return mg_pane_is_live(self) ? mg_pane_get_document(self)->phasing.phases : NULL;
}

/* Controls that belong in the bar above the pane, or NULL. */
void mg_pane_set_controls(MgPane *self, GtkWidget *controls);
GtkWidget *mg_pane_get_controls(MgPane *self);

/* Sets a class's template to the resource of that name, and its `follow`. */
void mg_pane_class_set_up(void *klass, const char *template_name,
                          void (*follow)(MgPane *, MgDocument *, uint32_t));
