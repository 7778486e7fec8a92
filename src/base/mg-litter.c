#include "base/mg-litter.h"

#include <dirent.h>
#include <fcntl.h>
#include <glib.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

/* Another thread or a child may still be filling a folder. */
#define MAX_ATTEMPTS 4

/* A signal handler can take no lock, so this list only grows, and its slots are used again. */
typedef struct LitterSlot {
    _Atomic(const char *) path;
    struct LitterSlot *next;
} LitterSlot;

static _Atomic(LitterSlot *) slots;
static atomic_bool is_sweeping;

/* During a sweep, no thread may free a path or make a file. */
static void give_way(void)
{
    while (is_sweeping)
        pause();
}

static bool replace(const char *old, const char *path)
{
    for (LitterSlot *slot = slots; slot != NULL; slot = slot->next) {
        const char *expected = old;
        if (atomic_compare_exchange_strong(&slot->path, &expected, path))
            return true;
    }
    return false;
}

void mg_litter_add(const char *path)
{
    if (!replace(NULL, path)) {
        LitterSlot *slot = g_new0(LitterSlot, 1);
        slot->path = path;
        while (!atomic_compare_exchange_weak(&slots, &slot->next, slot))
            continue;
    }
    give_way();
}

void mg_litter_forget(const char *path)
{
    replace(path, NULL);
    give_way();
}

/* With bare system calls, since nftw() and readdir() allocate. */
static void remove_at(int parent, const char *name)
{
    if (unlinkat(parent, name, 0) == 0)
        return;
    for (int i = 0; i < MAX_ATTEMPTS && unlinkat(parent, name, AT_REMOVEDIR) != 0; i++) {
        const int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        if (fd < 0)
            return;
        alignas(struct dirent64) char entries[1024];
        for (ssize_t size; (size = getdents64(fd, entries, sizeof entries)) > 0;) {
            for (ssize_t at = 0; at < size;) {
                const struct dirent64 *entry = (const void *)(entries + at);
                if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
                    remove_at(fd, entry->d_name);
                at += entry->d_reclen;
            }
        }
        close(fd);
    }
}

void mg_litter_remove(const char *path)
{
    remove_at(AT_FDCWD, path);
}

void mg_litter_sweep(void)
{
    is_sweeping = true;
    for (LitterSlot *slot = slots; slot != NULL; slot = slot->next) {
        const char *path = slot->path;
        if (path != NULL)
            mg_litter_remove(path);
    }
}
