/* What the child that decodes CTF writes to its parent. libbabeltrace2 can hang or abort on a
 * damaged trace, so it never runs in the process that holds the user's work. Both ends are the same
 * program, so messages are plain structs: each is a header, then fields or text, padded to 8 bytes.
 */
#pragma once

#include "base/mg-span.h"

#include <stdint.h>

#define MG_CTF_CHILD_OPTION "--decode-ctf"
#define MG_CTF_LIVE_OPTION "--follow-ctf"
/* The child writes its messages here, which leaves standard output for libraries to litter. */
#define MG_CTF_WIRE_FD 3
#define MG_CTF_MAX_MESSAGE 64000000
/* The exit status of a child that has run out of memory. */
#define MG_CTF_NO_MEMORY 12
#define MG_CTF_NO_TIME INT64_MIN

typedef enum {
    MG_CTF_NAME,    /* the text of the next name, of an event or a field */
    MG_CTF_STREAM,  /* the next stream; subject: whether it is a kernel's; text: host, NUL, file */
    MG_CTF_EVENT,   /* subject: a name */
    MG_CTF_GAP,     /* from `time` to `tid`; `pid` events were lost, or 0 for an unknown number */
    MG_CTF_REPAIR,  /* subject: an MgCtfRepair; text: the file */
    MG_CTF_FAILURE, /* text: the folder, NUL, the reason. Other folders may still be read */
    MG_CTF_STAGE,   /* subject: whether the streams, whose size bears on the time allowed, come next
                     */
    MG_CTF_TICK,    /* of a live session: no event before `time` is still to come */
    MG_CTF_DONE,
} MgCtfSort;

typedef enum {
    MG_CTF_NO_SIGNATURE,
    MG_CTF_CUT_STREAM,
    MG_CTF_UNREADABLE_STREAM,
    MG_CTF_N_REPAIRS,
} MgCtfRepair;

typedef struct {
    uint32_t size; /* with all that follows */
    uint32_t sort;
    uint32_t subject;
    uint32_t stream;
    int64_t time;
    int64_t cpu; /* these three are -1 where unknown */
    int64_t tid;
    int64_t pid;
    char command[24];
} MgCtfHeader;

/* Followed by 8 bytes of value, or by `length` bytes of text. */
typedef struct {
    uint32_t name;
    uint32_t type : 3; /* an MgFieldType */
    uint32_t length : 29;
} MgCtfField;

static inline size_t mg_ctf_pad(size_t size)
{
    return (size + 7) & ~(size_t)7;
}
