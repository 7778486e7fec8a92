#include "cli/mg-command.h"

#include "base/mg-i18n.h"
#include "base/mg-store.h"
#include "base/mg-text.h"
#include "trace/mg-cache.h"

static MgValue as_size(const MgRun *run, uint64_t bytes, const char *text)
{
    return run->arguments.write_format == MG_WRITE_TEXT ? MG_TEXT(text) : MG_INTEGER(bytes);
}

static bool run_cache(MgRun *run, GError **error)
{
    if (run->arguments.clears_cache)
        mg_cache_clear();
    if (!mg_run_begin_report(run, NULL, error))
        return false;
    const MgCacheUse use = mg_cache_measure();
    g_autofree char *path = mg_store_dup_folder();
    g_autofree char *folder = mg_text_dup_utf8(mg_span(path));
    g_autofree char *size = g_format_size(use.bytes);
    g_autofree char *limit = g_format_size(use.limit);
    mg_writer_put(run->writer, (MgName){"folder", N_("Folder")}, MG_TEXT(folder));
    mg_writer_put(run->writer, (MgName){"entries", N_("Traces")}, MG_INTEGER(use.n_entries));
    mg_writer_put(run->writer, (MgName){"bytes", N_("Size")}, as_size(run, use.bytes, size));
    mg_writer_put(run->writer, (MgName){"limit_bytes", N_("Limit")},
                  as_size(run, use.limit, limit));
    return true;
}

const MgCommand mg_cache_command = {"cache", N_("Show or clear the copies kept of large traces"),
                                    MG_TAKES_CACHE, run_cache};
