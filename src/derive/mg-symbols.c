#include "derive/mg-symbols.h"

#include <elfutils/libdwfl.h>
#include <stdlib.h>

#define MAX_FILES_SEARCHED 500
/* The demangler recurses on its input. */
#define MAX_MANGLED_BYTES 2000

/* From the C++ ABI, whose header is not C. */
char *__cxa_demangle(const char *mangled, char *buffer, size_t *length, int *status);

struct MgBinary {
    Dwfl *session;
    Dwfl_Module *module;
};

void mg_binary_free(MgBinary *binary)
{
    dwfl_end(binary->session);
    g_free(binary);
}

static bool has_build_id(Dwfl_Module *module, MgSpan wanted)
{
    const unsigned char *bits = NULL;
    GElf_Addr address = 0;
    dwfl_module_getelf(module, &address);
    const int length = dwfl_module_build_id(module, &bits, &address);
    return length > 0 && (size_t)length == wanted.length &&
           memcmp(bits, wanted.data, wanted.length) == 0;
}

static MgBinary *try_file(const char *path, MgSpan build_id, bool *found_other)
{
    /* Of libdw's ways to find separate symbols, this is the one that never asks the network. */
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_build_id_find_debuginfo};
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return NULL;
    MgBinary *binary = g_new0(MgBinary, 1);
    binary->session = dwfl_begin(&callbacks);
    binary->module = dwfl_report_elf(binary->session, "binary", path, -1, 0, false);
    dwfl_report_end(binary->session, NULL, NULL);
    if (binary->module != NULL && (build_id.length == 0 || has_build_id(binary->module, build_id)))
        return binary;
    *found_other |= binary->module != NULL;
    mg_binary_free(binary);
    return NULL;
}

static MgBinary *search_folder(const char *folder, MgSpan build_id)
{
    bool found_other = false;
    g_autoptr(GString) by_id = g_string_new(NULL);
    g_string_printf(by_id, "%s/.build-id/", folder);
    for (size_t i = 0; i < build_id.length; i++)
        g_string_append_printf(by_id, i == 0 ? "%02x/" : "%02x", (uint8_t)build_id.data[i]);
    MgBinary *binary = try_file(g_string_append(by_id, ".debug")->str, build_id, &found_other);

    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    const char *name = NULL;
    for (int i = 0; binary == NULL && listing != NULL && i < MAX_FILES_SEARCHED &&
                    (name = g_dir_read_name(listing)) != NULL;
         i++) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        binary = try_file(path, build_id, &found_other);
    }
    return binary;
}

MgBinary *mg_binary_find(const char *path, MgSpan build_id, const char *const *folders,
                         bool *found_other)
{
    g_autofree char *name = g_path_get_basename(path);
    MgBinary *binary = NULL;
    *found_other = false;
    for (const char *const *folder = folders; *folder != NULL && binary == NULL; folder++) {
        g_autofree char *mirrored = g_build_filename(*folder, path, NULL);
        g_autofree char *beside = g_build_filename(*folder, name, NULL);
        binary = try_file(mirrored, build_id, found_other);
        binary = binary != NULL ? binary : try_file(beside, build_id, found_other);
    }
    binary = binary != NULL ? binary : try_file(path, build_id, found_other);
    for (const char *const *folder = folders;
         *folder != NULL && binary == NULL && build_id.length > 0; folder++)
        binary = search_folder(*folder, build_id);
    return binary;
}

uint64_t mg_binary_get_fixed_base(const MgBinary *binary)
{
    Dwarf_Addr lowest = 0;
    GElf_Ehdr header;
    Elf *elf = dwfl_module_getelf(binary->module, &(GElf_Addr){0});
    dwfl_module_info(binary->module, NULL, &lowest, NULL, NULL, NULL, NULL, NULL);
    return elf != NULL && gelf_getehdr(elf, &header) != NULL && header.e_type == ET_EXEC ? lowest
                                                                                         : 0;
}

char *mg_binary_dup_function(const MgBinary *binary, uint64_t offset)
{
    Dwarf_Addr lowest = 0;
    dwfl_module_info(binary->module, NULL, &lowest, NULL, NULL, NULL, NULL, NULL);
    GElf_Off within = 0;
    GElf_Sym symbol;
    const char *name =
        dwfl_module_addrinfo(binary->module, lowest + offset, &within, &symbol, NULL, NULL, NULL);
    /* In a stripped binary, the nearest label may be far from the function. */
    return name != NULL && (within == 0 || within < symbol.st_size) ? mg_demangle(mg_span(name))
                                                                    : NULL;
}

char *mg_demangle(MgSpan symbol)
{
    char *name = g_strndup(symbol.data, symbol.length);
    int status = 0;
    char *plain = mg_span_starts_with(symbol, "_Z") && symbol.length <= MAX_MANGLED_BYTES
                      ? __cxa_demangle(name, NULL, NULL, &status)
                      : NULL;
    if (plain != NULL) {
        g_free(name);
        name = g_strdup(plain);
    }
    free(plain);
    return name;
}
