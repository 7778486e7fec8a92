#include "import/mg-formats.h"

#include "base/mg-i18n.h"
#include "import/mg-foreign.h"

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
    if (mg_foreign_detect(head) != NULL)
        return NULL;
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

void mg_formats_refuse(const char *path, const char *name, MgHead head, GError **error)
{
    g_return_if_fail(path != NULL && name != NULL);
    const char *foreign = mg_foreign_guess(path, head);
    g_autofree char *formats = mg_import_dup_formats();
    if (foreign != NULL)
        g_set_error(error, MG_ERROR, MG_ERROR_INPUT, "%s %s", name, foreign);
    else if (mg_span_trim(head.text).length == 0)
        g_set_error(error, MG_ERROR, MG_ERROR_INPUT,
                    _("%s is empty; check that the tracer finished writing it."), name);
    else if (mg_head_is_binary(head))
        g_set_error(error, MG_ERROR, MG_ERROR_INPUT,
                    _("%s holds binary data in none of the formats that Margay reads (%s)."), name,
                    formats);
    else
        g_set_error(error, MG_ERROR, MG_ERROR_INPUT,
                    _("%s is in none of the formats that Margay recognises (%s); if it is one of "
                      "them, name it with --format."),
                    name, formats);
}
