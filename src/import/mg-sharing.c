#include "import/mg-sharing.h"

#include "import/ctf/mg-ctf-metadata.h"

/* The host that a CTF folder's metadata names, or an empty string. */
static char *dup_host(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "metadata", NULL);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (file == NULL || g_mapped_file_get_length(file) == 0)
        return g_strdup("");
    const MgSpan bytes = {g_mapped_file_get_contents(file), g_mapped_file_get_length(file)};
    g_autoptr(GString) text = g_string_new(NULL);
    if (mg_ctf_check_metadata(bytes, text, &(size_t){0}) == MG_METADATA_VERSION_2)
        g_string_append_len(text, bytes.data, (gssize)bytes.length);
    g_autoptr(GRegex) entry =
        g_regex_new("\\bhostname\"?\\s*[=:]\\s*\"([^\"]*)\"", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match_full(entry, text->str, (gssize)text->len, 0, 0, &match, NULL)
               ? g_match_info_fetch(match, 1)
               : g_strdup("");
}

static bool takes_host(const MgTeam *team, MgStrings *hosts, const char *host)
{
    return mg_team_takes(team, mg_strings_intern(hosts, mg_span(host)));
}

static void share_folders(MgSurveyItem *item, const MgTeam *team, MgStrings *hosts)
{
    size_t n_kept = 0;
    for (char **folder = item->folders; *folder != NULL; folder++) {
        g_autofree char *path = g_steal_pointer(folder);
        g_autofree char *host = dup_host(path);
        if (takes_host(team, hosts, host))
            item->folders[n_kept++] = g_steal_pointer(&path);
    }
    item->is_left_to_others = n_kept == 0;
}

void mg_share_items(MgSurvey *survey, const MgTeam *team)
{
    g_return_if_fail(survey != NULL);
    g_auto(MgStrings) hosts = {0};
    for (size_t i = 0; team != NULL && i < survey->items.length; i++) {
        MgSurveyItem *item = &survey->items.items[i];
        if (item->folders != NULL)
            share_folders(item, team, &hosts);
        else if (item->reader->shares_tasks)
            item->is_left_to_others = !takes_host(team, &hosts, "");
        else if (!item->reader->divides_own_work)
            item->is_left_to_others = !mg_team_takes(team, i);
    }
}

bool mg_share_span(MgBuilder *builder, const MgTeam *team, GError **error)
{
    g_return_val_if_fail(builder != NULL, false);
    if (team == NULL)
        return true;
    MgTime first = 0;
    MgTime last = 0;
    mg_builder_get_span(builder, &first, &last);
    g_autoptr(GPtrArray) spans = team->gather(team, g_variant_new("(xx)", first, last), error);
    if (spans == NULL)
        return false;
    for (guint i = 0; i < spans->len; i++) {
        MgTime span[2];
        g_variant_get(spans->pdata[i], "(xx)", &span[0], &span[1]);
        first = MIN(first, span[0]);
        last = MAX(last, span[1]);
    }
    g_autoptr(GVariant) whole = team->broadcast(team, g_variant_new("(xx)", first, last), error);
    if (whole == NULL)
        return false;
    g_variant_get(whole, "(xx)", &first, &last);
    mg_builder_begin_input(builder, 0, false);
    if (first <= last) {
        mg_builder_cover(builder, first);
        mg_builder_cover(builder, last);
    }
    return true;
}
