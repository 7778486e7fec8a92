#include "trace/mg-path.h"

/* A percent sign is special only where it could be taken for an escape. */
static bool starts_with_escape(MgSpan text)
{
    return mg_span_starts_with(text, "%2F") || mg_span_starts_with(text, "%25");
}

void mg_path_append(GString *path, const char *name)
{
    g_string_append_c(path, '/');
    for (MgSpan rest = mg_span(name); rest.length > 0; rest = mg_span_skip(rest, 1)) {
        if (rest.data[0] == '/')
            g_string_append(path, "%2F");
        else if (starts_with_escape(rest))
            g_string_append(path, "%25");
        else
            g_string_append_c(path, rest.data[0]);
    }
}

bool mg_path_next(MgSpan *rest, GString *name)
{
    MgSpan text = {0};
    while (text.length == 0 && rest->length > 0)
        text = mg_span_cut(rest, '/');
    g_string_truncate(name, 0);
    while (text.length > 0) {
        const bool escaped = starts_with_escape(text);
        g_string_append_c(name, escaped && text.data[2] == 'F' ? '/' : text.data[0]);
        text = mg_span_skip(text, escaped ? 3 : 1);
    }
    return name->len > 0;
}
