/* A clock that stands still until the traced program moves it. It is a count of nanoseconds in the
 * file that STEPPED_CLOCK names, which the program and LTTng's daemons all map. */
#pragma once

#include <fcntl.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define NS_PER_SECOND 1000000000

typedef _Atomic(uint64_t) SteppedClock;

/* NULL where the variable is not set. */
static inline SteppedClock *stepped_clock_open(void)
{
    const char *path = getenv("STEPPED_CLOCK");
    if (path == NULL)
        return NULL;
    const int fd = open(path, O_RDWR | O_CLOEXEC);
    SteppedClock *now = mmap(NULL, sizeof *now, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (now == MAP_FAILED)
        abort();
    close(fd);
    return now;
}
