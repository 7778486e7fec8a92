#include "import/mg-import.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "import/mg-reader.h"
#include "import/mg-source.h"

/* In the order in which they are asked. */
static const MgReader *const readers[] = {&mg_paje_reader, &mg_table_reader};

char *mg_import_dup_formats(void)
{
    GString *names = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++)
        g_string_append_printf(names, "%s%s", i > 0 ? ", " : "", readers[i]->format);
    return g_string_free(names, FALSE);
}

static const MgReader *find_reader(const char *format, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++) {
        if (g_ascii_strcasecmp(format, readers[i]->format) == 0)
            return readers[i];
    }
    g_autofree char *formats = mg_import_dup_formats();
    g_set_error(error, MG_ERROR, MG_ERROR_USAGE, _("“%s” is not a format. Choose one of: %s."),
                format, formats);
    return NULL;
}

static const MgReader *detect_reader(const MgInput *input, GError **error)
{
    const MgSpan head = mg_input_get_head(input);
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++) {
        if (readers[i]->recognise(head))
            return readers[i];
    }
    g_autofree char *formats = mg_import_dup_formats();
    if (memchr(head.data, '\0', head.length) != NULL)
        g_set_error(error, MG_ERROR, MG_ERROR_INPUT,
                    _("%s holds binary data in none of the formats that Margay reads (%s)."),
                    mg_input_get_name(input), formats);
    else
        g_set_error(error, MG_ERROR, MG_ERROR_INPUT,
                    _("%s is in none of the formats that Margay recognises (%s); if it is one of "
                      "them, name it with --format."),
                    mg_input_get_name(input), formats);
    return NULL;
}

static bool check_unrepaired(const MgTrace *trace, GError **error)
{
    if (trace->repairs.length == 0)
        return true;
    const MgRepair *repair = &trace->repairs.items[0];
    g_autofree char *extent = mg_repair_dup_extent(repair);
    return mg_fail(error, MG_ERROR_INPUT,
                   _("%s needs a repair (%s): %s Leave out --strict to accept that."), trace->name,
                   extent, _(repair->sort->message));
}

MgTrace *mg_import(const char *path, const MgImportOptions *options, MgProgress *progress,
                   GError **error)
{
    const MgReader *reader = options->format != NULL ? find_reader(options->format, error) : NULL;
    if (options->format != NULL && reader == NULL)
        return NULL;

    mg_progress_begin(progress, _("Reading the trace"));
    g_autofree char *name = mg_source_dup_name(path);
    g_autoptr(MgBuilder) builder = mg_builder_new(name);
    g_autoptr(MgInput) input = mg_input_open(path, builder, progress, error);
    if (input == NULL)
        return NULL;
    if (mg_span_trim(mg_input_get_head(input)).length == 0) {
        g_set_error(error, MG_ERROR, MG_ERROR_INPUT,
                    _("%s is empty; check that the tracer finished writing it."), name);
        return NULL;
    }
    if (reader == NULL)
        reader = detect_reader(input, error);
    const MgImportJob job = {builder, options, progress};
    if (reader == NULL || !reader->read(&job, input, error))
        return NULL;

    g_autoptr(MgTrace) trace = mg_builder_finish(builder, reader->format, progress, error);
    if (trace == NULL || (options->strict && !check_unrepaired(trace, error)))
        return NULL;
    return g_steal_pointer(&trace);
}
