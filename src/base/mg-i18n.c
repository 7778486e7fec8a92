#include "base/mg-i18n.h"

#include <locale.h>

/* Beside the program, so that it speaks from the build folder and from a prefix that has moved. */
static char *dup_locale_folder(void)
{
    static const char *const places[] = {"po", "../share/locale"};
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = program != NULL ? g_path_get_dirname(program) : NULL;
    for (size_t i = 0; folder != NULL && i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path = g_build_filename(folder, places[i], NULL);
        g_autofree char *french =
            g_build_filename(path, "fr/LC_MESSAGES/" GETTEXT_PACKAGE ".mo", NULL);
        if (g_file_test(french, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return g_strdup(MG_LOCALE_DIR);
}

void mg_i18n_init(void)
{
    setlocale(LC_ALL, "");
    g_autofree char *folder = dup_locale_folder();
    bindtextdomain(GETTEXT_PACKAGE, folder);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);
}
