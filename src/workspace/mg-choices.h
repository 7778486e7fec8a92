/* What the user has chosen to look at, and how.
 *
 * Each setting is kept as the text that was given. It has one name and one parser, whether it comes
 * from the command line, from an action of the window or from a workspace file. */
#pragma once

#include "aggregate/mg-quality.h"
#include "compare/mg-alignment.h"
#include "compare/mg-difference.h"
#include "import/mg-import.h"
#include "phases/mg-phase-maps.h"
#include "phases/mg-windowing.h"

/* In the order of what they make stale: the trace, the model, its tables, or only the picture;
 * then those of a comparison. */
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

    MG_SET_STRETCH,
    MG_SET_SHIFT,

    MG_SET_LONG,
    MG_SET_RULES,

    MG_SET_WINDOW,
    MG_SET_SIGNATURE,
    MG_SET_DETAIL,
    MG_SET_SMALLEST,
    MG_SET_FARTHEST,
    MG_SET_SEED,

    MG_SET_FUNCTION, /* setting one of these three takes back the others */
    MG_SET_BEGIN,
    MG_SET_EACH,
    MG_SET_END,
    MG_SET_INVERT,
    MG_SET_FOLD_RECURSION,

    MG_SET_A,
    MG_SET_B,

    MG_SET_COST,
    MG_SET_COLOURING,
    MG_N_SETTINGS,
} MgSetting;

typedef struct {
    const char *name;
    bool is_list;
    const char
        *placeholder; /* NULL for a switch, whose text is "true"; not yet translated, like `help` */
    const char *help;
} MgSettingInfo;

extern const MgSettingInfo mg_settings[MG_N_SETTINGS];
extern const char *const mg_hierarchy_names[MG_HIERARCHY_BEHAVIOUR + 1];

typedef enum {
    MG_COLOUR_BY_RATIO,
    MG_COLOUR_BY_DEVIATIONS,
} MgColouring;

typedef struct {
    MgAlignment alignment;
    bool has_definition;
    MgDefinition definition;
    bool inverts;
    bool folds_recursion;
    const char *filters[MG_N_GROUPS];
    bool uses_phases; /* in a filter; finding them takes time */
    MgCost cost;
    MgColouring colouring;
} MgCompareOptions;

typedef struct {
    GStrv paths;                /* of one timeline */
    GStrv other_paths;          /* of a second run, to compare with; or NULL */
    GStrv texts[MG_N_SETTINGS]; /* NULL for the default */
    double p;
    bool uses_safe_colours;

    /* What the texts say. Only the model's scope and drops_empty, strict and uses_cache are set
     * directly. */
    MgImportOptions import;
    MgModelOptions model;
    MgMode mode;
    MgCompareOptions compare;
    MgTime long_from;      /* 0 to have it chosen */
    MgWindowing windowing; /* it borrows the texts */
    MgPhaseOptions phases;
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

/* Whether they agree on the settings from `first` to `last`. */
bool mg_choices_agree_on(const MgChoices *a, const MgChoices *b, MgSetting first, MgSetting last);
void mg_choices_copy_settings(MgChoices *target, const MgChoices *source, MgSetting first,
                              MgSetting last);
void mg_choices_set_other_paths(MgChoices *choices, const char *const *paths);
bool mg_choices_read_standard_input(const MgChoices *choices);
/* False if writing `path` would replace a trace of either run. */
bool mg_choices_check_spared(const MgChoices *choices, const char *path, GError **error);
/* The choices for the second run: the same, less the zoom, and less a track or a measure that
 * `trace` lacks. With NULL, before that is read, they have neither. */
MgChoices *mg_choices_dup_for_other(const MgChoices *choices, const MgTrace *trace);

/* Their mode, except that a profile has no time to merge: it is a bar, or with threads a treemap.
 */
MgMode mg_choices_get_picture_mode(const MgChoices *choices, const MgModel *model);

/* For a first picture, unless the user has shaped the model: hides the kinds that mean idleness,
 * and groups a crowd of threads by name. Returns whether it changed anything. */
bool mg_choices_tidy(MgChoices *choices, const MgTrace *trace);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgChoices, mg_choices_free)
