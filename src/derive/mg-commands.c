#include "derive/mg-commands.h"

#include "base/mg-text.h"

#define BRIEF_CHARACTERS 60

/* `at` follows a backslash in one of strace's strings. */
static const char *append_escaped(GString *out, const char *at)
{
    const char *letters = "tnvfr";
    const bool is_hex = *at == 'x';
    const int base = is_hex ? 16 : 8;
    const char *digits = at + is_hex;
    int value = 0;
    int length = 0;
    for (; length < (is_hex ? 2 : 3) && g_ascii_isxdigit(digits[length]) &&
           g_ascii_xdigit_value(digits[length]) < base;
         length++)
        value = value * base + g_ascii_xdigit_value(digits[length]);
    if (length > 0)
        g_string_append_c(out, (char)value);
    else
        g_string_append_c(out, strchr(letters, *at) != NULL ? ' ' : *at);
    return length > 0 ? digits + length : at + 1;
}

/* `at` is an opening quote. Returns what follows the closing one. */
static const char *append_string(GString *out, const char *at)
{
    for (at++; *at != '\0' && *at != '"';) {
        if (*at == '\\' && at[1] != '\0')
            at = append_escaped(out, at + 1);
        else
            g_string_append_c(out, *at++);
    }
    return at + (*at == '"');
}

char *mg_command_dup_from_execve(const char *arguments)
{
    const char *at = strchr(arguments, '"');
    if (at == NULL)
        return NULL;
    g_autoptr(GString) command = g_string_new(NULL);
    at = append_string(command, at);
    if (g_str_has_prefix(at, ", [\"")) {
        g_string_truncate(command, 0);
        for (at += strlen(", ["); *at != '\0' && *at != ']';) {
            if (*at == '"') {
                at = append_string(command, at);
                continue;
            }
            if (*at != ',')
                g_string_append_c(command, *at);
            at++;
        }
    }
    return mg_text_dup_utf8((MgSpan){command->str, command->len});
}

/* A file that is named in passing has a whole path or follows an option; the user's own has not. */
static int rank_argument(const char *argument, const char *before)
{
    if (*argument == '-' || *argument == '\0')
        return 0;
    return 1 + 2 * (strchr(argument, '.') != NULL) + 2 * !g_str_has_prefix(argument, "/usr/") +
           (*argument != '/' && strcmp(before, "-o") != 0 && !g_str_has_prefix(before, "-M"));
}

char *mg_command_dup_brief(const char *command)
{
    g_return_val_if_fail(command != NULL, NULL);
    g_auto(GStrv) words = g_strsplit(command, " ", -1);
    if (words[0] == NULL)
        return g_strdup("");
    const char *slash = strrchr(words[0], '/');
    const char *whole = slash != NULL ? command + (slash + 1 - words[0]) : command;
    if (strlen(whole) <= BRIEF_CHARACTERS || words[1] == NULL || g_strcmp0(words[1], "-c") == 0)
        return mg_text_dup_shortened(whole, BRIEF_CHARACTERS);
    size_t best = 1;
    for (size_t i = 2; words[i] != NULL; i++) {
        if (rank_argument(words[i], words[i - 1]) > rank_argument(words[best], words[best - 1]))
            best = i;
    }
    const char *folder =
        strlen(words[best]) > BRIEF_CHARACTERS / 2 ? strrchr(words[best], '/') : NULL;
    g_autofree char *brief = g_strconcat(slash != NULL ? slash + 1 : words[0], " … ",
                                         folder != NULL ? folder + 1 : words[best], NULL);
    return mg_text_dup_shortened(brief, BRIEF_CHARACTERS);
}
