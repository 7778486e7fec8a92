#include "base/mg-memory.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define CACHE_LINE ((size_t)64)
#define HUGE_PAGE ((size_t)2 << 20)

void *mg_alloc_large(size_t count, size_t item_size)
{
    size_t size = 0;
    void *memory = NULL;
    if (!g_size_checked_mul(&size, MAX(count, 1), item_size) ||
        posix_memalign(&memory, size >= HUGE_PAGE ? HUGE_PAGE : CACHE_LINE, size) != 0)
        g_error("cannot allocate %zu items of %zu bytes", count, item_size);
#ifdef MADV_HUGEPAGE
    if (size >= HUGE_PAGE)
        madvise(memory, size - size % HUGE_PAGE, MADV_HUGEPAGE);
#endif
    return memory;
}

uint64_t mg_memory_get_budget(void)
{
    const char *setting = g_getenv("MARGAY_MEMORY_MB");
    guint64 megabytes = 0;
    if (setting != NULL &&
        g_ascii_string_to_unsigned(setting, 10, 1, G_MAXUINT32, &megabytes, NULL))
        return megabytes * 1000 * 1000;
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE) / 2;
}
