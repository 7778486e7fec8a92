/* A program to probe. For each number on its input it calls alpha(), beta() and gamma_ray() that
 * often, and prints the nanoseconds that a call took. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <time.h>

#define KEPT __attribute__((noinline))

static volatile long sum;

KEPT static void alpha(void)
{
    sum += 1;
}

KEPT static void beta(void)
{
    sum += 2;
}

KEPT static void gamma_ray(void)
{
    sum += 3;
}

int main(void)
{
    /* Where only a parent may trace, the tests could not attach otherwise. */
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
    for (char line[32]; fgets(line, sizeof line, stdin) != NULL;) {
        const long count = strtol(line, NULL, 10);
        struct timespec start;
        struct timespec end;
        clock_gettime(CLOCK_MONOTONIC, &start);
        for (long i = 0; i < count; i++) {
            alpha();
            beta();
            gamma_ray();
        }
        clock_gettime(CLOCK_MONOTONIC, &end);
        const long taken = (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec;
        printf("%.2f\n", (double)taken / (3 * (double)count));
        fflush(stdout);
    }
    return 0;
}
