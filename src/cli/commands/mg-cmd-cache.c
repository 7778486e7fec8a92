#include "base/mg-store.h"
#include "base/mg-text.h"
#include "cli/mg-invocation.h"
#include "trace/mg-cache.h"

static const MgSetting clear_setting = {"clear", MG_SETTING_SWITCH,
                                        .help = N_("Remove all the copies")};

static MgValue as_size(const MgInvocation *invocation, uint64_t bytes, const char *text)
{
    return mg_invocation_get_format(invocation) == MG_WRITE_TEXT ? MG_TEXT(text)
                                                                 : MG_INTEGER(bytes);
}

static bool run_cache(MgInvocation *invocation, GError **error)
{
    if (invocation->words != NULL)
        return mg_fail(error, MG_ERROR_USAGE, _("This command takes no trace."));
    if (mg_was_typed(invocation, &clear_setting))
        mg_cache_clear();
    if (!mg_invocation_begin_printing(invocation, error))
        return false;
    const MgCacheUse use = mg_cache_measure();
    g_autofree char *path = mg_store_dup_folder();
    g_autofree char *folder = mg_text_dup_utf8(mg_span(path));
    g_autofree char *size = g_format_size(use.bytes);
    g_autofree char *limit = g_format_size(use.limit);
    mg_writer_put(invocation->writer, (MgName){"folder", N_("Folder")}, MG_TEXT(folder));
    mg_writer_put(invocation->writer, (MgName){"entries", N_("Traces")}, MG_INTEGER(use.n_entries));
    mg_writer_put(invocation->writer, (MgName){"bytes", N_("Size")},
                  as_size(invocation, use.bytes, size));
    mg_writer_put(invocation->writer, (MgName){"limit_bytes", N_("Limit")},
                  as_size(invocation, use.limit, limit));
    return true;
}

const MgCommand mg_cache_command = {
    "cache",
    N_("Show or clear the copies kept of large traces"),
    .reads.settings = {&clear_setting},
    .operands = MG_TAKES_NOTHING,
    .run = run_cache,
};
