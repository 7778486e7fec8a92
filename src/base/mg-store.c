#include "base/mg-store.h"

#include "base/mg-memory.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Smaller blocks are not counted, and never go to a file. */
#define LEAST_COUNTED ((size_t)1 << 20)
#define LEAST_MAPPED_FOR_CACHE ((size_t)256 << 20)

typedef struct {
    size_t size;
    bool is_mapped;
    bool has_place;
    MgStorePlace place;
} StoredBlock;

static GMutex lock;
static GHashTable *blocks; /* by address */
static uint64_t in_memory;

char *mg_store_dup_folder(void)
{
    return g_build_filename(g_get_user_cache_dir(), "margay", NULL);
}

static void remember(void *memory, StoredBlock block)
{
    if (block.size < LEAST_COUNTED && !block.is_mapped)
        return;
    g_mutex_lock(&lock);
    blocks = blocks != NULL ? blocks : g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_hash_table_insert(blocks, memory, g_memdup2(&block, sizeof block));
    in_memory += block.is_mapped ? 0 : block.size;
    g_mutex_unlock(&lock);
}

static StoredBlock forget(void *memory)
{
    g_mutex_lock(&lock);
    const StoredBlock *known = blocks != NULL ? g_hash_table_lookup(blocks, memory) : NULL;
    const StoredBlock block = known != NULL ? *known : (StoredBlock){0};
    if (known != NULL)
        g_hash_table_remove(blocks, memory);
    in_memory -= block.is_mapped ? 0 : block.size;
    g_mutex_unlock(&lock);
    return block;
}

static bool fits_in_memory(size_t size)
{
    g_mutex_lock(&lock);
    const uint64_t total = in_memory + size;
    g_mutex_unlock(&lock);
    return size < LEAST_COUNTED || total <= mg_memory_get_budget() / 2;
}

/* The disk's room is claimed now: a full disk must show here, and not later as a SIGBUS. */
static int open_file(size_t size)
{
    g_autofree char *folder = mg_store_dup_folder();
    g_mkdir_with_parents(folder, 0700);
    const int fd = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (fd < 0 || posix_fallocate(fd, 0, (off_t)size) == 0)
        return fd;
    close(fd);
    return -1;
}

static void *map(int fd, size_t offset, size_t size)
{
    void *memory = fd >= 0 ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off_t)offset)
                           : MAP_FAILED;
    return memory != MAP_FAILED ? memory : NULL;
}

static void *map_file(size_t size)
{
    const int fd = open_file(size);
    void *memory = map(fd, 0, size);
    if (fd >= 0)
        close(fd);
    return memory;
}

static size_t multiply(size_t count, size_t item_size)
{
    size_t size = 0;
    return g_size_checked_mul(&size, count, item_size) ? size : SIZE_MAX;
}

void *mg_store_alloc(size_t count, size_t item_size)
{
    const size_t size = multiply(count, item_size);
    void *mapped = fits_in_memory(size) ? NULL : map_file(size);
    void *memory = mapped != NULL ? mapped : mg_alloc_large(count, item_size);
    remember(memory, (StoredBlock){size, mapped != NULL});
    return memory;
}

static size_t round_to_lead(size_t size)
{
    return (MAX(size, 1) + MG_STORE_LEAD_BYTES - 1) / MG_STORE_LEAD_BYTES * MG_STORE_LEAD_BYTES;
}

void mg_store_alloc_together(const size_t *sizes, size_t count, bool is_for_cache, void **memories)
{
    size_t total = MG_STORE_LEAD_BYTES;
    for (size_t i = 0; i < count; i++)
        total += round_to_lead(sizes[i]);
    const bool wants_file =
        !fits_in_memory(total) || (is_for_cache && total >= LEAST_MAPPED_FOR_CACHE);
    const int fd = wants_file ? open_file(total) : -1;
    size_t offset = MG_STORE_LEAD_BYTES;
    for (size_t i = 0; i < count; offset += round_to_lead(sizes[i++])) {
        const StoredBlock block = {round_to_lead(sizes[i]),
                                   true,
                                   true,
                                   {fd >= 0 ? fcntl(fd, F_DUPFD_CLOEXEC, 0) : -1, offset}};
        memories[i] = map(block.place.fd, offset, block.size);
        if (memories[i] != NULL)
            remember(memories[i], block);
        else
            memories[i] = mg_store_alloc(sizes[i], 1);
        if (block.place.fd >= 0 && mg_store_locate(memories[i]).fd < 0)
            close(block.place.fd);
    }
    if (fd >= 0)
        close(fd);
}

MgStorePlace mg_store_locate(const void *memory)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    const StoredBlock *known = blocks != NULL ? g_hash_table_lookup(blocks, memory) : NULL;
    return known != NULL && known->has_place ? known->place : (MgStorePlace){-1};
}

static void release(void *memory, StoredBlock block)
{
    if (block.is_mapped)
        munmap(memory, block.size);
    else
        free(memory);
    if (block.has_place)
        close(block.place.fd);
}

void *mg_store_grow(void *memory, size_t kept, size_t count, size_t item_size)
{
    const size_t size = multiply(count, item_size);
    const StoredBlock old = forget(memory);
    if (!old.is_mapped && fits_in_memory(size)) {
        memory = g_realloc(memory, size);
        remember(memory, (StoredBlock){size});
        return memory;
    }
    void *larger = mg_store_alloc(count, item_size);
    if (kept > 0)
        memcpy(larger, memory, kept);
    release(memory, old);
    return larger;
}

void mg_store_free(void *memory)
{
    release(memory, forget(memory));
}
