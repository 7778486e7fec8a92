/* libbabeltrace2 refuses a stream that ends inside a packet. A copy is therefore lengthened to the
 * end of that packet. Only the library knows how a trace lays out its headers, so it judges each
 * guess. */
#pragma once

#include "base/mg-span.h"

typedef struct {
    const char *copy; /* the path of a file that holds `bytes` */
    MgSpan bytes;
    bool (*is_accepted)(void *data);
    void *data;
    /* Set if the last packet now says where it was cut. Otherwise the caller must take the padding
     * off before events are read; babeltrace 2.1.1 may then abort. */
    bool ends_by_itself;
} MgCutStream;

bool mg_cut_stream_mend(MgCutStream *cut);
