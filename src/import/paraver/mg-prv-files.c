#include "import/paraver/mg-prv-files.h"

#include "base/mg-span.h"

static const char *const extensions[] = {".prv", ".pcf", ".row"};
static const char *const compressions[] = {"", ".gz", ".xz", ".zst"};

/* Takes one of the extensions off `path` and returns it, or else NULL. */
static const char *cut_extension(MgSpan *path)
{
    for (size_t i = 1; i < G_N_ELEMENTS(compressions); i++)
        path->length -= mg_span_ends_with(*path, compressions[i]) ? strlen(compressions[i]) : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(extensions); i++) {
        if (mg_span_ends_with(*path, extensions[i])) {
            path->length -= strlen(extensions[i]);
            return extensions[i];
        }
    }
    return NULL;
}

char *mg_prv_dup_sibling(const char *path, const char *extension)
{
    g_return_val_if_fail(path != NULL && extension != NULL, NULL);
    MgSpan stem = mg_span(path);
    if (cut_extension(&stem) == NULL)
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(compressions); i++) {
        g_autofree char *sibling =
            g_strdup_printf("%.*s%s%s", (int)stem.length, stem.data, extension, compressions[i]);
        if (g_file_test(sibling, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&sibling);
    }
    return NULL;
}

bool mg_prv_is_companion(const char *path)
{
    g_return_val_if_fail(path != NULL, false);
    MgSpan stem = mg_span(path);
    const char *extension = cut_extension(&stem);
    return extension != NULL && extension != extensions[0];
}

char **mg_prv_dup_family(const char *path)
{
    char **family = g_new0(char *, G_N_ELEMENTS(extensions) + 1);
    for (size_t i = 0, count = 0; i < G_N_ELEMENTS(extensions); i++) {
        family[count] = mg_prv_dup_sibling(path, extensions[i]);
        count += family[count] != NULL;
    }
    return family;
}
