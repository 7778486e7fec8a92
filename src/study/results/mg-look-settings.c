#include "study/results/mg-look-settings.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "study/mg-study.h"

bool mg_colour_choice_parse(const char *text, MgSpan *kind, MgColour *colour)
{
    g_return_val_if_fail(text != NULL && kind != NULL && colour != NULL, false);
    const char *sign = strrchr(text, '=');
    uint64_t value = 0;
    if (sign == NULL || strlen(sign) != strlen("=#RRGGBB") || sign[1] != '#' ||
        !mg_text_parse_hex(mg_span(sign + 2), &value))
        return false;
    *kind = mg_span_between(text, sign);
    *colour = (MgColour)value;
    return true;
}

static bool check_colours(const MgStudy *study, const char *const *texts, GError **error)
{
    while (*texts != NULL && mg_colour_choice_parse(*texts, &(MgSpan){0}, &(MgColour){0}))
        texts++;
    return *texts == NULL ||
           mg_setting_reject(&mg_colour_setting, *texts,
                             _("a kind and a colour, as in computing=#009e73"), error);
}

const MgSetting mg_colour_setting = {
    "colour",           MG_SETTING_TEXT,
    N_("KIND=#RRGGBB"), N_("Give a kind a colour; may be repeated"),
    .is_list = true,    .check = check_colours};

const MgSetting mg_safe_colours_setting = {
    "safe-colours", MG_SETTING_SWITCH,
    .help = N_("Use colours safe for colour blindness, not the trace’s")};

const MgSetting mg_colour_by_setting = {
    "colour-by", MG_SETTING_WORD,
    N_("WHAT"),  N_("Colour aggregates by kind (the default), waiting, share or difference"),
    "kind",      .words = (const char *const[]){"kind", "waiting", "share", "difference", NULL}};

const MgSetting mg_colour_kind_setting = {"colour-kind", MG_SETTING_TEXT, N_("KIND"),
                                          N_("The kind whose share or difference is shown")};

const MgSetting mg_hide_findings_setting = {"hide-findings", MG_SETTING_SWITCH};

/* Its words follow MgCost. */
const MgSetting mg_cost_setting = {
    "cost",     MG_SETTING_WORD,
    N_("TIME"), N_("Colour a flame graph by total (the default) or self time"),
    "total",    .words = (const char *const[]){"total", "self", NULL}};

const MgSetting mg_colouring_setting = {
    "colouring", MG_SETTING_WORD,
    N_("SCALE"), N_("Measure its changes in percent (the default) or deviations"),
    "percent",   .words = (const char *const[]){"percent", "deviations", NULL}};

void mg_study_set_colour(MgStudy *study, const char *kind, MgColour colour)
{
    g_return_if_fail(study != NULL && kind != NULL);
    g_auto(GStrv) earlier = g_strdupv((char **)mg_get_texts(MG_AT(study, 0), &mg_colour_setting));
    for (char **text = earlier; text != NULL && *text != NULL; text++) {
        MgSpan name = {0};
        if (mg_colour_choice_parse(*text, &name, &(MgColour){0}) && mg_span_is(name, kind))
            mg_study_toggle(study, &mg_colour_setting, *text, false);
    }
    g_autofree char *text = g_strdup_printf("%s=#%06x", kind, colour);
    mg_study_toggle(study, &mg_colour_setting, text, true);
}

/* Its words follow MgRowOrder. */
const MgSetting mg_rows_setting = {
    "rows",      MG_SETTING_WORD,
    N_("ORDER"), N_("Order a Gantt chart by hierarchy (the default), name or activity"),
    "hierarchy", .words = (const char *const[]){"hierarchy", "name", "activity", NULL}};

const MgSetting mg_fold_setting = {"fold", MG_SETTING_SWITCH,
                                   .help = N_("Give each resource one line of a Gantt chart")};

const MgSetting mg_unfold_setting = {"unfold", MG_SETTING_SWITCH,
                                     .help = N_("Give each track and depth a line")};

const MgSetting mg_pin_row_setting = {"pin-row", MG_SETTING_TEXT, N_("PATH"),
                                      N_("Keep this resource at the top of a Gantt chart"),
                                      .is_list = true};

const MgSetting mg_fold_row_setting = {"fold-row", MG_SETTING_TEXT, N_("PATH"),
                                       N_("Give this resource one line"), .is_list = true};

const MgSetting mg_unfold_row_setting = {"unfold-row", MG_SETTING_TEXT, N_("PATH"),
                                         N_("Give each of its tracks and depths a line"),
                                         .is_list = true};

const MgSetting mg_details_tab_setting = {"details-tab", MG_SETTING_TEXT};
const MgSetting mg_details_were_tall_setting = {"details-were-tall", MG_SETTING_SWITCH};

const MgSetting mg_hide_row_setting = {"hide-row", MG_SETTING_TEXT, N_("PATH"),
                                       N_("Leave this resource out of a Gantt chart"),
                                       .is_list = true};
const MgSetting mg_tall_row_setting = {"tall-row", MG_SETTING_TEXT, N_("PATH"),
                                       N_("Make this resource’s lines three times as tall"),
                                       .is_list = true};
const MgSetting mg_row_moves_setting = {"row-moves", MG_SETTING_TEXT, .is_list = true};
const MgSetting mg_row_height_setting = {"row-height", MG_SETTING_COUNT,
                                         N_("PIXELS"), N_("The height of a Gantt chart’s lines"),
                                         .least = 3,   .most = 200};
const MgSetting mg_only_matches_setting = {
    "only-matches", MG_SETTING_SWITCH,
    .help = N_("In a Gantt chart, hide what --match does not find")};
const MgSetting mg_queries_setting = {"queries", MG_SETTING_TEXT, .is_list = true};

bool mg_paper_size_parse(const char *text, double *width, double *height)
{
    g_return_val_if_fail(text != NULL && width != NULL && height != NULL, false);
    MgSpan rest = {text, strlen(text) - (g_str_has_suffix(text, "mm") ? strlen("mm") : 0)};
    const MgSpan first = mg_span_cut(&rest, 'x');
    return mg_text_parse_double(mg_span_trim(first), width) &&
           mg_text_parse_double(mg_span_trim(rest), height) && MIN(*width, *height) >= 20 &&
           MAX(*width, *height) <= 1200;
}

static bool check_paper_size(const MgStudy *study, const char *const *texts, GError **error)
{
    return mg_paper_size_parse(*texts, &(double){0}, &(double){0}) ||
           mg_setting_reject(&mg_paper_size_setting, *texts,
                             _("a width and a height of 20 to 1200 mm, as in 170x80"), error);
}

const MgSetting mg_paper_size_setting = {"size-mm", MG_SETTING_TEXT, N_("WIDTHxHEIGHT"),
                                         N_("The figure’s size on paper, in millimetres"),
                                         .check = check_paper_size};
const MgSetting mg_font_size_setting = {
    "font-size", MG_SETTING_NUMBER, N_("POINTS"), N_("The size of its text (8 on paper, else 9)"),
    .least = 4,  .most = 36};
const MgSetting mg_title_setting = {"title", MG_SETTING_TEXT, N_("TEXT"),
                                    N_("Its heading, in place of the usual; none for no heading")};
const MgSetting mg_no_legend_setting = {"no-legend", MG_SETTING_SWITCH,
                                        .help = N_("Leave its legend out")};
