/* JSON files that people may have edited. */
#pragma once

#include "base/mg-error.h"
#include "base/mg-span.h"

#include <json-glib/json-glib.h>

/* As UTF-8 without a byte order mark, however an editor saved it. */
char *mg_json_dup_decoded(MgSpan bytes);

/* A null node if the file is empty or nests absurdly deep. `remedy` ends the message about bad
 * syntax. */
JsonNode *mg_json_file_read(const char *path, size_t max_bytes, const char *remedy, GError **error);

bool mg_json_file_write(const char *path, JsonObject *root, bool is_pretty, GError **error);

/* `texts` may be NULL, and need not be UTF-8. */
JsonArray *mg_json_texts_new(GStrv texts);
