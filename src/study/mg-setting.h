/* A setting is one thing that the user can choose. Its declaration gives it an option of the
 * command line, and, once it is in mg-setting-list.c, an action of the window and a key in the
 * workspace file. Wherever it comes from, a value arrives as text and has this one parser. */
#pragma once

#include "base/mg-time.h"

typedef struct MgStudy MgStudy;
typedef struct MgSetting MgSetting;

typedef enum {
    MG_SETTING_TEXT,
    MG_SETTING_PATH,   /* text that a workspace stores relative to itself */
    MG_SETTING_SWITCH, /* "true" or "false" */
    MG_SETTING_WORD,   /* one of `words` */
    MG_SETTING_COUNT,  /* a whole number from `least` to `most` */
    MG_SETTING_NUMBER, /* a real number from `least` to `most`; or one of `words`, for NAN */
    MG_SETTING_SHARE,  /* a percentage; `most`, if not 0, bounds it as a fraction */
    MG_SETTING_TIME,   /* with its unit, and at least `least` nanoseconds */
} MgSettingType;

struct MgSetting {
    const char *name;
    MgSettingType type;
    const char *placeholder; /* in the help; like all words here, it is not yet translated */
    const char *help;        /* NULL for a setting that only the program sets */
    const char *fallback;    /* the text that holds while it is unset, or NULL */
    char letter;             /* of its short option, or 0 */
    bool is_list;            /* of texts or paths; its option may be repeated */
    bool has_integer_action; /* else its action takes text */
    double least;
    double most;
    const char *const *words; /* ends in NULL */
    const char *expected;     /* what an error says that it takes, where the type says too little */
    /* Judges texts that the type accepts; may be NULL. */
    bool (*check)(const MgStudy *study, const char *const *texts, GError **error);
    const MgSetting *displaced[2]; /* alternatives to it, which setting it takes back */
};

/* A switch, a word's index, a count or a time is `integer`; a number or a share is `real`. */
typedef union {
    int64_t integer;
    double real;
} MgSettingValue;

bool mg_setting_parse(const MgSetting *setting, const char *text, MgSettingValue *value,
                      GError **error);
/* Sets the usage error "--name takes `expected`, not `text`", and returns false. */
bool mg_setting_reject(const MgSetting *setting, const char *text, const char *expected,
                       GError **error);
/* A `check` for regular expressions. */
bool mg_setting_check_regex(const MgStudy *study, const char *const *texts, GError **error);
/* "a, b or c". */
char *mg_words_dup_alternatives(const char *const *words);
