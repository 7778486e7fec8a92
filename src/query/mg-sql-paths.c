#include "query/mg-sql-paths.h"

const char *mg_path_book_get(MgPathBook *book, MgResourceId resource)
{
    if (book->paths == NULL)
        book->paths = g_new0(char *, book->trace->n_resources);
    if (book->paths[resource] == NULL)
        book->paths[resource] = mg_trace_dup_path(book->trace, resource);
    return book->paths[resource];
}

MgResourceId mg_path_book_find(MgPathBook *book, const char *path)
{
    if (book->resources == NULL) {
        book->resources = g_hash_table_new(g_str_hash, g_str_equal);
        for (MgResourceId resource = 0; resource < book->trace->n_resources; resource++)
            g_hash_table_insert(book->resources, (char *)mg_path_book_get(book, resource),
                                GUINT_TO_POINTER(resource + 1));
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(book->resources, path)) - 1;
}

void mg_path_book_clear(MgPathBook *book)
{
    for (MgResourceId resource = 0; book->paths != NULL && resource < book->trace->n_resources;
         resource++)
        g_free(book->paths[resource]);
    g_clear_pointer(&book->paths, g_free);
    g_clear_pointer(&book->resources, g_hash_table_unref);
}
