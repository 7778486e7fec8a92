#include "compare/mg-student.h"

#include <glib.h>
#include <math.h>

/* From here on it is the normal distribution, to the digits that matter. */
#define MOST_FREEDOM 1e5
#define MAX_TERMS 1000
#define TINY 1e-300

static double log_gamma(double x)
{
    return lgamma_r(x, &(int){0});
}

/* The regularised incomplete beta function, by its continued fraction and Lentz's method. It
 * converges quickly for x below (a + 1) / (a + b + 2). */
static double integrate_beta(double a, double b, double x)
{
    double fraction = 1;
    double c = 1;
    double d = 0;
    for (int i = 1; i < MAX_TERMS; i++) {
        const double m = floor(i / 2.0);
        const double term = i % 2 == 0
                                ? m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m))
                                : -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1));
        d = 1 + term * d;
        d = 1 / (fabs(d) < TINY ? TINY : d);
        c = 1 + term / c;
        c = fabs(c) < TINY ? TINY : c;
        fraction *= c * d;
        if (fabs(c * d - 1) < 1e-13)
            break;
    }
    return exp(log_gamma(a + b) - log_gamma(a) - log_gamma(b) + a * log(x) + b * log1p(-x)) /
           (a * fraction);
}

double mg_student_get_tails(double t, double freedom)
{
    if (t == 0 || isinf(t * t))
        return t == 0 ? 1 : 0;
    if (freedom > MOST_FREEDOM)
        return erfc(fabs(t) / G_SQRT2);
    const double a = freedom / 2;
    const double x = freedom / (freedom + t * t);
    return x < (a + 1) / (a + 2.5) ? integrate_beta(a, 0.5, x) : 1 - integrate_beta(0.5, a, 1 - x);
}

double mg_student_find_bound(double chance, double freedom)
{
    double low = 0;
    double high = 4;
    while (mg_student_get_tails(high, freedom) > chance) {
        low = high;
        high *= 2;
    }
    while (high - low > 1e-9 * high) {
        const double middle = (low + high) / 2;
        *(mg_student_get_tails(middle, freedom) > chance ? &low : &high) = middle;
    }
    return high;
}
