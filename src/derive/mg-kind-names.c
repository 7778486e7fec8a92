#include "derive/mg-kind-names.h"

#include <glib.h>

char *mg_kind_dup_common_name(const char *name)
{
    if (g_strv_contains((const char *const[]){"Computing", "Working", "Running", NULL}, name))
        return g_strdup("computing");
    const char *call = name + (g_ascii_tolower(*name) == 'p');
    if (g_ascii_strncasecmp(call, "mpi_", strlen("mpi_")) != 0)
        return g_strdup(name);
    char *common = g_ascii_strdown(call, -1);
    /* TAU writes "MPI_Send()", or "MPI_Send() C". */
    char *brackets = strstr(common, "()");
    if (brackets != NULL)
        *brackets = '\0';
    for (char *last = common + strlen(common) - 1; *last == '_'; last--)
        *last = '\0';
    return common;
}
