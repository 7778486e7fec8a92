/* A Paraver trace is three files with one stem: its records (.prv), the names of their numbers
 * (.pcf) and the names of its rows (.row). Each may be compressed. */
#pragma once

#include <stdbool.h>

/* The path of the file with `extension`, such as ".pcf", that goes with any of the three; or NULL.
 */
char *mg_prv_dup_sibling(const char *path, const char *extension);
/* Whether `path` is named like a .pcf or a .row. */
bool mg_prv_is_companion(const char *path);
/* Those of the three that exist, in an array that ends in NULL. */
char **mg_prv_dup_family(const char *path);
