/* Checks a CTF trace's metadata before libbabeltrace2 sees it: cut inside a packet, it makes the
 * library loop for ever. */
#pragma once

#include "base/mg-span.h"

typedef enum {
    MG_METADATA_SOUND,
    MG_METADATA_NEEDS_REWRITING, /* as plain text, which loses nothing */
    MG_METADATA_UNSIGNED,        /* the same, and it lacked its opening comment */
    MG_METADATA_VERSION_2,
    MG_METADATA_DAMAGED,
} MgMetadataState;

/* Fills `text` with the metadata as plain text. If it is damaged, `damage` is the byte where. */
MgMetadataState mg_ctf_check_metadata(MgSpan bytes, GString *text, size_t *damage);
