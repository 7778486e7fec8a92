/* A sum that keeps its rounding error (Neumaier), so that it stays within one rounding of the truth
 * however many terms it has. A zeroed MgSum is 0. */
#pragma once

#include <math.h>

typedef struct {
    double sum;
    double error;
} MgSum;

static inline void mg_sum_add(MgSum *sum, double term)
{
    const double next = sum->sum + term;
    sum->error +=
        fabs(sum->sum) >= fabs(term) ? (sum->sum - next) + term : (term - next) + sum->sum;
    sum->sum = next;
}

static inline double mg_sum_get(MgSum sum)
{
    return sum.sum + sum.error;
}
