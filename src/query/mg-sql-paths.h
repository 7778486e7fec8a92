/* Resources by their paths, and back. Each is made when it is first asked for. */
#pragma once

#include "trace/mg-trace.h"

/* Set `trace`, and zero the rest. */
typedef struct {
    const MgTrace *trace;
    char **paths;
    GHashTable *resources;
} MgPathBook;

const char *mg_path_book_get(MgPathBook *book, MgResourceId resource);
/* MG_NONE if no resource has that path. */
MgResourceId mg_path_book_find(MgPathBook *book, const char *path);
void mg_path_book_clear(MgPathBook *book);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgPathBook, mg_path_book_clear)
