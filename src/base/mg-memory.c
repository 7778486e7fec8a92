#include "base/mg-memory.h"

#include "base/mg-rescue.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define CACHE_LINE ((size_t)64)
#define HUGE_PAGE ((size_t)2 << 20)
/* In a smaller block that is still growing, too much of the last one would lie unused. */
#define LEAST_HUGE_PAGES 12
/* Each heap of the allocator reserves 64 MB of addresses, which count against `ulimit -v`. */
#define ADDRESSES_PER_HEAP ((uint64_t)1 << 30)
#define MOST_HEAPS 64

/* In bytes. */
typedef struct {
    uint64_t addresses;
    uint64_t resident; /* that no file backs */
} MemoryUse;

typedef struct {
    MemoryUse most;
    uint64_t available;
} MemoryLimits;

void *mg_alloc_large(size_t count, size_t item_size)
{
    size_t size = 0;
    void *memory = NULL;
    if (!g_size_checked_mul(&size, MAX(count, 1), item_size) ||
        posix_memalign(&memory, size >= HUGE_PAGE ? HUGE_PAGE : CACHE_LINE, size) != 0)
        mg_rescue_give_up(MG_MISHAP_MEMORY);
#ifdef MADV_HUGEPAGE
    if (size >= HUGE_PAGE)
        madvise(memory, size - size % HUGE_PAGE, MADV_HUGEPAGE);
#endif
    return memory;
}

/* The advice covers whole pages, so the allocator's mapping stays one piece, which can be moved
 * without a copy. */
void *mg_realloc_large(void *memory, size_t count, size_t item_size)
{
    char *grown = g_realloc_n(memory, count, item_size);
#ifdef MADV_HUGEPAGE
    if (count * item_size >= LEAST_HUGE_PAGES * HUGE_PAGE) {
        const size_t before = (uintptr_t)grown % (size_t)sysconf(_SC_PAGESIZE);
        madvise(grown - before, before + malloc_usable_size(grown), MADV_HUGEPAGE);
    }
#endif
    return grown;
}

/* The least limit of a control group and those above it. Spoils `group`. */
static uint64_t read_group_limit(const char *mount, char *group, const char *file)
{
    uint64_t least = UINT64_MAX;
    for (char *end = group + strlen(group); end != NULL; end = strrchr(group, '/')) {
        *end = '\0';
        g_autofree char *path = g_strconcat(mount, group, "/", file, NULL);
        g_autofree char *text = NULL;
        if (g_file_get_contents(path, &text, NULL, NULL) && g_ascii_isdigit(*text))
            least = MIN(least, g_ascii_strtoull(text, NULL, 10));
    }
    return least;
}

/* As a batch system or a container sets it, in either version of control groups. */
static uint64_t find_group_limit(void)
{
    g_autofree char *text = NULL;
    uint64_t least = UINT64_MAX;
    if (!g_file_get_contents("/proc/self/cgroup", &text, NULL, NULL))
        return least;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line != NULL; line++) {
        char *group = strchr(*line, '/');
        uint64_t limit = UINT64_MAX;
        if (group != NULL && g_str_has_prefix(*line, "0::"))
            limit = read_group_limit("/sys/fs/cgroup", group, "memory.max");
        else if (group != NULL && strstr(*line, ":memory:") != NULL)
            limit = read_group_limit("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes");
        least = MIN(least, limit);
    }
    return least;
}

static uint64_t get_limit(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur
                                                                               : UINT64_MAX;
}

static MemoryUse measure_use(void)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents("/proc/self/statm", &text, NULL, NULL))
        return (MemoryUse){0};
    const uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    char *rest = text;
    const uint64_t size = g_ascii_strtoull(rest, &rest, 10);
    const uint64_t resident = g_ascii_strtoull(rest, &rest, 10);
    const uint64_t shared = g_ascii_strtoull(rest, &rest, 10);
    return (MemoryUse){size * page, (resident - MIN(shared, resident)) * page};
}

static void *find_limits(void *data)
{
    MemoryLimits *limits = data;
    limits->most = (MemoryUse){get_limit(RLIMIT_AS), find_group_limit()};
    const uint64_t installed = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    const uint64_t data_limit = get_limit(RLIMIT_DATA);
    /* Libraries and stacks have taken their part of the addresses already. */
    const uint64_t taken = measure_use().addresses;
    const uint64_t addresses = limits->most.addresses - MIN(taken, limits->most.addresses / 8 * 7);
    limits->available = MIN(MIN(installed, data_limit), MIN(addresses, limits->most.resident));
    return limits;
}

static const MemoryLimits *get_limits(void)
{
    static GOnce once = G_ONCE_INIT;
    static MemoryLimits limits;
    return g_once(&once, find_limits, &limits);
}

bool mg_memory_is_nearly_full(void)
{
    const MemoryUse most = get_limits()->most;
    if (most.addresses == UINT64_MAX && most.resident == UINT64_MAX)
        return false;
    const MemoryUse use = measure_use();
    return use.addresses > most.addresses / 20 * 19 || use.resident > most.resident / 10 * 9;
}

uint64_t mg_memory_get_budget(void)
{
    const char *setting = g_getenv("MARGAY_MEMORY_MB");
    guint64 megabytes = 0;
    if (setting != NULL &&
        g_ascii_string_to_unsigned(setting, 10, 1, G_MAXUINT32, &megabytes, NULL))
        return megabytes * 1000 * 1000;
    return get_limits()->available / 2;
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

void mg_memory_fit_heaps(void)
{
#ifdef __GLIBC__
    const uint64_t n_heaps = get_limit(RLIMIT_AS) / ADDRESSES_PER_HEAP;
    if (n_heaps < MOST_HEAPS)
        mallopt(M_ARENA_MAX, (int)MAX(n_heaps, 1));
#endif
}
