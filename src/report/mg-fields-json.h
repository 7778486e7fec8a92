/* A record's fields as JSON. */
#pragma once

#include "trace/mg-trace.h"

/* An object, which is empty for MG_NO_FIELDS. */
void mg_fields_append_json(GString *json, const MgTrace *trace, MgFieldsId field);
/* A list of functions, the outermost first. */
void mg_stack_append_json(GString *json, const MgTrace *trace, MgStackId stack);
