#include "import/otf2/mg-otf2-files.h"

#include <gio/gio.h>
#include <glib/gstdio.h>

/* Every file ends in these two records. */
#define END_OF_FILE 2
#define END_OF_BUFFER 1
/* Padding after a cut: more bytes than the cut record can be missing. */
#define PADDING_BYTES 4096
/* An Enter record, and also an impossible size for its region's id. */
#define TRAP 12
#define MAX_TRAILING_BYTES 4096

MgOtf2File mg_otf2_check_file(const char *path)
{
    MgOtf2File result = {0};
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_fopen(path, "rbe") : NULL;
    if (file == NULL)
        return result;
    unsigned char tail[MAX_TRAILING_BYTES + 2];
    const off_t size = fseeko(file, 0, SEEK_END) == 0 ? ftello(file) : 0;
    const off_t wanted = CLAMP(size, 0, (off_t)sizeof tail);
    const size_t length =
        fseeko(file, -wanted, SEEK_END) == 0 ? fread(tail, 1, (size_t)wanted, file) : 0;
    result.size = (uint64_t)MAX(size, 0);
    for (size_t end = length; end >= 2 && !result.has_end; end--) {
        result.has_end = tail[end - 2] == END_OF_FILE && tail[end - 1] == END_OF_BUFFER;
        result.n_trailing = length - end;
    }
    fclose(file);
    return result;
}

static char *dup_location_path(const char *stem, uint64_t location, const char *extension)
{
    return g_strdup_printf("%s/%" G_GUINT64_FORMAT ".%s", stem, location, extension);
}

MgOtf2File mg_otf2_check_location_file(const char *stem, uint64_t location, const char *extension)
{
    g_autofree char *path = dup_location_path(stem, location, extension);
    return mg_otf2_check_file(path);
}

/* Frees both paths. */
static bool copy_file(char *from, char *to, size_t padding, int filler)
{
    g_autoptr(GFile) source = g_file_new_for_path(from);
    g_autoptr(GFile) target = g_file_new_for_path(to);
    FILE *file =
        g_file_copy(source, target, G_FILE_COPY_TARGET_DEFAULT_PERMS, NULL, NULL, NULL, NULL)
            ? g_fopen(to, "abe")
            : NULL;
    for (size_t i = 0; file != NULL && i < padding; i++)
        fputc(filler, file);
    g_free(from);
    g_free(to);
    return file != NULL && fclose(file) == 0;
}

char *mg_otf2_make_stand_in(const char *stem, uint64_t location, bool trap,
                            const MgScratch *scratch)
{
    g_return_val_if_fail(stem != NULL && scratch != NULL, NULL);
    g_autofree char *own_stem = g_build_filename(scratch->path, trap ? "trap" : "cut", NULL);
    g_mkdir(own_stem, 0700);
    /* A location need not have definitions. */
    copy_file(dup_location_path(stem, location, "def"),
              dup_location_path(own_stem, location, "def"), 0, 0);
    const bool is_made =
        copy_file(g_strconcat(stem, ".otf2", NULL), g_strconcat(own_stem, ".otf2", NULL), 0, 0) &&
        copy_file(dup_location_path(stem, location, "evt"),
                  dup_location_path(own_stem, location, "evt"), PADDING_BYTES,
                  trap ? TRAP : END_OF_FILE);
    return is_made ? g_strconcat(own_stem, ".otf2", NULL) : NULL;
}
