/* Metadata in the release candidates of CTF 2, which describe the same bytes in other words. */
#pragma once

#include "base/mg-span.h"

/* Appends it to `text` in the words of the final specification. False, with `text` as it was, if it
 * needs no change or is not JSON. */
bool mg_ctf_update_draft(MgSpan metadata, GString *text);
