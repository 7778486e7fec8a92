/* Names without their particulars, so that requests and calls of one kind have one name. */
#pragma once

#include "base/mg-strings.h"

/* "GET /item/12?a=b" gives "GET /item/" and a star. Text without a path is left as it is. */
void mg_template_append_route(GString *out, MgSpan text);
/* The start of a query, with a question mark for each literal or list of them. */
void mg_template_append_query(GString *out, MgSpan text);

/* Puts a star for a segment that takes many values, as a user's name does. `routes` are ids in
 * `texts`, one for each request. */
void mg_templates_fold_routes(MgStrings *texts, MgStringId *routes, size_t count);
