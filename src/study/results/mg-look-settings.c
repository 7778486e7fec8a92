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
