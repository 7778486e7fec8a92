/* Tells from a binary how it was built. */
#include "record/mg-presets.h"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

static uint32_t read_imports(Elf *elf, Elf_Scn *section, const GElf_Shdr *header)
{
    Elf_Data *data = elf_getdata(section, NULL);
    uint32_t found = 0;
    GElf_Sym symbol;
    for (int i = 0; data != NULL && gelf_getsym(data, i, &symbol) != NULL; i++) {
        const char *name = elf_strptr(elf, header->sh_link, symbol.st_name);
        if (name == NULL || symbol.st_shndx != SHN_UNDEF)
            continue;
        if (strcmp(name, "__cyg_profile_func_enter") == 0)
            found |= MG_HAS_HOOKS;
        else if (g_str_has_suffix(name, "mcount") || strcmp(name, "__fentry__") == 0)
            found |= MG_HAS_MCOUNT;
        else if (g_str_has_prefix(name, "lttng_ust_"))
            found |= MG_HAS_TRACEPOINTS;
    }
    return found;
}

uint32_t mg_program_find_instrumentation(const char *path)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return 0;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    size_t names = 0;
    uint32_t found = 0;
    elf_getshdrstrndx(elf, &names);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section)) != NULL;) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) == NULL)
            continue;
        const char *name = elf_strptr(elf, names, header.sh_name);
        if (header.sh_type == SHT_DYNSYM)
            found |= read_imports(elf, section, &header);
        else if (g_strcmp0(name, "__patchable_function_entries") == 0)
            found |= MG_HAS_PLACEHOLDERS;
        else if (g_strcmp0(name, "lttng_ust_tracepoints_ptrs") == 0)
            found |= MG_HAS_TRACEPOINTS;
    }
    elf_end(elf);
    close(fd);
    return found;
}
