#pragma once

#include <glib.h>
#include <stdbool.h>

#define MG_ERROR (mg_error_quark())

typedef enum {
    MG_ERROR_INPUT,  /* the file cannot be used */
    MG_ERROR_LIMIT,  /* the work is past a stated limit */
    MG_ERROR_USAGE,  /* an option is wrong, whatever the file */
    MG_ERROR_OUTPUT, /* a result cannot be written */
    MG_ERROR_CANCELLED,
} MgError;

GQuark mg_error_quark(void);

/* Sets `error` and yields false, for `return mg_fail(...)`. */
#define mg_fail(error, code, ...) (g_set_error((error), MG_ERROR, (code), __VA_ARGS__), false)
