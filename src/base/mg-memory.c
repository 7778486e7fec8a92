#include "base/mg-memory.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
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

/* The least limit of this process's control group and those above it, as a batch system sets. */
static uint64_t find_group_limit(void)
{
    g_autofree char *groups = NULL;
    uint64_t least = UINT64_MAX;
    char *group = g_file_get_contents("/proc/self/cgroup", &groups, NULL, NULL)
                      ? strstr(groups, "0::/")
                      : NULL;
    if (group == NULL)
        return least;
    group += strlen("0::");
    for (char *end = group + strcspn(group, "\n"); end != NULL; end = strrchr(group, '/')) {
        *end = '\0';
        g_autofree char *path = g_strconcat("/sys/fs/cgroup", group, "/memory.max", NULL);
        g_autofree char *text = NULL;
        if (g_file_get_contents(path, &text, NULL, NULL) && g_ascii_isdigit(*text))
            least = MIN(least, g_ascii_strtoull(text, NULL, 10));
    }
    return least;
}

static void *find_available(void *bytes)
{
    struct rlimit data = {RLIM_INFINITY};
    getrlimit(RLIMIT_DATA, &data);
    const uint64_t installed = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    const uint64_t group_limit = find_group_limit();
    *(uint64_t *)bytes = MIN(MIN(installed, data.rlim_cur), group_limit);
    return bytes;
}

uint64_t mg_memory_get_budget(void)
{
    const char *setting = g_getenv("MARGAY_MEMORY_MB");
    guint64 megabytes = 0;
    if (setting != NULL &&
        g_ascii_string_to_unsigned(setting, 10, 1, G_MAXUINT32, &megabytes, NULL))
        return megabytes * 1000 * 1000;
    static GOnce once = G_ONCE_INIT;
    static uint64_t available;
    return *(const uint64_t *)g_once(&once, find_available, &available) / 2;
}

void mg_memory_give_back(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

void mg_memory_share_heaps(void)
{
#ifdef __GLIBC__
    mallopt(M_ARENA_MAX, 2);
#endif
}
