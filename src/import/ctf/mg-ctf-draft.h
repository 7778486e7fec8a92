/* Updates metadata written to the release candidates of CTF 2, whose keys and values differ from
 * those of the final specification. */
#pragma once

#include "base/mg-span.h"

/* Appends the updated metadata to `text`. False, with `text` as it was, if the metadata needs no
 * change or is not JSON. */
bool mg_ctf_update_draft(MgSpan metadata, GString *text);
