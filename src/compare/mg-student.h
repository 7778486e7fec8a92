/* Student's distribution. `freedom` may be infinite. */
#pragma once

/* The chance of lying further than `t` from 0, on either side. */
double mg_student_get_tails(double t, double freedom);
/* The `t` that has that chance. */
double mg_student_find_bound(double chance, double freedom);
