/* What the user has chosen to look at, and how.
 *
 * Each setting is kept as the text that was given. It has one name and one parser, whether it comes
 * from the command line, from an action of the window or from a workspace file. */
#pragma once

#include "aggregate/mg-quality.h"
#include "import/mg-import.h"

/* In the order of what they make stale: the trace, the model, its tables, or only the picture. */
typedef enum {
    MG_SET_FORMAT,
    MG_SET_TIME_UNIT,
    MG_SET_OFFSET,
    MG_SET_SYMBOLS,

    MG_SET_SLICES,
    MG_SET_MEASURE,
    MG_SET_TRACK,
    MG_SET_DEPTH,
    MG_SET_GROUP,
    MG_SET_KIND,
    MG_SET_HIDE_KIND,
    MG_SET_RESOURCE,
    MG_SET_HIDE_RESOURCE,
    MG_SET_HIERARCHY,
    MG_SET_NAME_PATTERN,

    MG_SET_MODE,

    MG_SET_COLOUR,
    MG_N_SETTINGS,
} MgSetting;

typedef struct {
    const char *name;
    bool is_list;
    const char *placeholder; /* these two are not yet translated */
    const char *help;
} MgSettingInfo;

extern const MgSettingInfo mg_settings[MG_N_SETTINGS];
extern const char *const mg_hierarchy_names[MG_HIERARCHY_BEHAVIOUR + 1];

typedef struct {
    GStrv paths;                /* of one timeline */
    GStrv texts[MG_N_SETTINGS]; /* NULL for the default */
    double p;
    bool uses_safe_colours;

    /* What the texts say. Only the model's scope and drops_empty, and strict, are set directly. */
    MgImportOptions import;
    MgModelOptions model;
    MgMode mode;
    MgTime *offsets;
} MgChoices;

/* Starts with the defaults. */
MgChoices *mg_choices_new(const char *const *paths);
MgChoices *mg_choices_dup(const MgChoices *choices);
void mg_choices_free(MgChoices *choices);

/* `texts` ends in NULL; none, or NULL, restores the default. On an error nothing changes. */
bool mg_choices_set(MgChoices *choices, MgSetting setting, const char *const *texts,
                    GError **error);
/* The same for one text; an empty one is none. */
bool mg_choices_set_text(MgChoices *choices, MgSetting setting, const char *text, GError **error);
/* NULL for the default. */
const char *mg_choices_get_text(const MgChoices *choices, MgSetting setting);
/* Adds `text` to a list, or takes it out. */
bool mg_choices_toggle(MgChoices *choices, MgSetting setting, const char *text, bool is_listed,
                       GError **error);
/* MG_NONE takes a kind's colour back. */
void mg_choices_set_colour(MgChoices *choices, const char *kind, MgColour colour);
/* Reads "KIND=#RRGGBB". */
bool mg_colour_choice_parse(const char *text, MgSpan *kind, MgColour *colour);

/* Whether they agree on the paths, and on the settings up to `last`. */
bool mg_choices_agree(const MgChoices *a, const MgChoices *b, MgSetting last);

/* Their mode, except that a profile has no time to merge: it is a bar, or with threads a treemap.
 */
MgMode mg_choices_get_picture_mode(const MgChoices *choices, const MgModel *model);

/* For a first picture, unless the user has shaped the model: hides the kinds that mean idleness,
 * and groups a crowd of threads by name. Returns whether it changed anything. */
bool mg_choices_tidy(MgChoices *choices, const MgTrace *trace);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgChoices, mg_choices_free)
