#include "import/mg-formats.h"

#include "base/mg-i18n.h"
#include "import/text/mg-lines.h"

#define MG_READER(name) &name,
static const MgReader *const readers[] = {MG_EACH_READER};

char *mg_import_dup_formats(void)
{
    GString *names = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++)
        g_string_append_printf(names, "%s%s", i > 0 ? ", " : "", readers[i]->format);
    return g_string_free(names, FALSE);
}

const MgReader *mg_formats_find(const char *format, GError **error)
{
    g_return_val_if_fail(format != NULL, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++) {
        if (g_ascii_strcasecmp(format, readers[i]->format) == 0 ||
            g_strcmp0(format, readers[i]->alias) == 0)
            return readers[i];
    }
    g_autofree char *formats = mg_import_dup_formats();
    g_set_error(error, MG_ERROR, MG_ERROR_USAGE, _("“%s” is not a format. Choose one of: %s."),
                format, formats);
    return NULL;
}

const MgReader *mg_formats_detect(MgHead head)
{
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++) {
        if (readers[i]->recognise(head))
            return readers[i];
    }
    return NULL;
}

const MgReader *mg_formats_detect_recording(MgHead head)
{
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++) {
        const char *magic = readers[i]->converter.magic;
        if (magic != NULL && mg_span_starts_with(head.bytes, magic))
            return readers[i];
    }
    return NULL;
}

static bool is_binary(MgSpan head)
{
    for (size_t i = 0; i < MIN(head.length, 4096); i++) {
        if ((uint8_t)head.data[i] < '\t')
            return true;
    }
    return false;
}

/* A Perfetto trace is a run of packets, each a tag byte and a length. */
static bool is_perfetto(MgHead head)
{
    const uint8_t *bytes = (const uint8_t *)head.bytes.data;
    uint64_t at = 0;
    int n_packets = 0;
    for (; at < head.bytes.length && n_packets < 4; n_packets++) {
        if (bytes[at++] != 0x0A)
            return false;
        uint64_t length = 0;
        for (int shift = 0; at < head.bytes.length && shift < 35; shift += 7) {
            length |= (uint64_t)(bytes[at] & 0x7F) << shift;
            if (bytes[at++] < 0x80)
                break;
        }
        at += length;
    }
    return n_packets > 0 && is_binary(head.text);
}

/* OTF 1's master file maps streams to processes, in hexadecimal: "1:1,2". */
static bool is_otf1_line(MgSpan line)
{
    g_autofree char *text = g_strndup(line.data, MIN(line.length, 200));
    return g_regex_match_simple("^[0-9a-f]+:[0-9a-f]+(,[0-9a-f]*)*$", text, G_REGEX_RAW, 0);
}

const char *mg_formats_detect_foreign(const char *path, MgHead head)
{
    g_return_val_if_fail(path != NULL, NULL);
    g_autofree char *name = g_path_get_basename(path);
    const MgSpan start = {head.text.data, MIN(head.text.length, 80)};
    if (is_perfetto(head))
        return _("is a Perfetto protobuf trace; convert it with “traceconv json TRACE out.json”.");
    if (mg_span_contains(start, " dynamic_trace_events") ||
        (g_str_has_suffix(name, ".trc") && g_str_has_prefix(name, "tau")))
        return _("is a TAU trace; merge it with tau_treemerge.pl and convert it with tau2otf2 or "
                 "tau_trace2json.");
    if (mg_span_contains(start, " templated_functions"))
        return _("is a TAU profile, which has no timeline; record with TAU_TRACE=1 and "
                 "TAU_TRACE_FORMAT=otf2.");
    if (g_str_has_suffix(name, ".otf") || mg_lines_match(head.text, is_otf1_line, 20))
        return _("is an OTF 1 trace; convert it with otf2paje, from Akypuera.");
    if (mg_span_starts_with(head.text, "Ftrace!"))
        return _("is uftrace’s own recording; convert it with “uftrace dump --chrome”.");
    return NULL;
}

void mg_formats_refuse(const char *path, const char *name, MgHead head, GError **error)
{
    g_return_if_fail(path != NULL && name != NULL);
    const char *foreign = mg_formats_detect_foreign(path, head);
    g_autofree char *formats = mg_import_dup_formats();
    if (foreign != NULL)
        g_set_error(error, MG_ERROR, MG_ERROR_INPUT, "%s %s", name, foreign);
    else if (mg_span_trim(head.text).length == 0)
        g_set_error(error, MG_ERROR, MG_ERROR_INPUT,
                    _("%s is empty; check that the tracer finished writing it."), name);
    else if (is_binary(head.text))
        g_set_error(error, MG_ERROR, MG_ERROR_INPUT,
                    _("%s holds binary data in none of the formats that Margay reads (%s)."), name,
                    formats);
    else
        g_set_error(error, MG_ERROR, MG_ERROR_INPUT,
                    _("%s is in none of the formats that Margay recognises (%s); if it is one of "
                      "them, name it with --format."),
                    name, formats);
}
