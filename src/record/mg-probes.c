#include "record/mg-probes.h"

#include "base/mg-i18n.h"
#include "base/mg-int-map.h"
#include "base/mg-patterns.h"
#include "base/mg-text.h"
#include "derive/mg-symbols.h"
#include "record/mg-lttng.h"
#include "record/mg-presets.h"

#include <elfutils/libdwfl.h>
#include <stdlib.h>

#define PROVIDER "lttng_ust_cyg_profile:"
#define CONDITION "addr == 0x"

/* LTTng disables rules by name alone. With two names for the same events, a new filter is in force
 * before the old one goes, and no call is missed between them. */
static const char *const twins[] = {PROVIDER "func_*", PROVIDER "func_e*"};

struct MgProbes {
    char *session;
    MgEventRules rules;
    MG_VECTOR(MgProbe) list;
    MgIntMap known; /* addresses */
};

static int find_no_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                              const char *file, const char *link, GElf_Word checksum, char **found)
{
    return -1;
}

static int add_module(Dwfl_Module *module, void **unused, const char *path, Dwarf_Addr base,
                      void *data)
{
    MgProbes *probes = data;
    const bool has_hooks = (mg_program_find_instrumentation(path) & MG_HAS_HOOKS) != 0;
    const int count = has_hooks ? dwfl_module_getsymtab(module) : 0;
    for (int i = 1; i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr address = 0;
        const char *name = dwfl_module_getsym_info(module, i, &symbol, &address, NULL, NULL, NULL);
        if (name == NULL || GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_size == 0 ||
            symbol.st_shndx == SHN_UNDEF || strcmp(name, "_start") == 0 ||
            mg_int_map_get(&probes->known, address) != MG_NONE)
            continue;
        g_autofree char *demangled = mg_demangle(mg_span(name));
        mg_int_map_set(&probes->known, address, 0);
        mg_vector_push(&probes->list, (MgProbe){mg_text_dup_utf8(mg_span(demangled)), address});
    }
    return DWARF_CB_OK;
}

static void add_process(MgProbes *probes, GPid pid)
{
    static const Dwfl_Callbacks callbacks = {dwfl_linux_proc_find_elf, find_no_debug_file};
    Dwfl *process = dwfl_begin(&callbacks);
    if (dwfl_linux_proc_report(process, pid) == 0 && dwfl_report_end(process, NULL, NULL) == 0)
        dwfl_getmodules(process, add_module, probes, 0);
    dwfl_end(process);
}

static int compare_probes(const void *first, const void *second)
{
    const MgProbe *a = first;
    const MgProbe *b = second;
    const int order = strcmp(a->name, b->name);
    return order != 0 ? order : (a->address > b->address) - (a->address < b->address);
}

static bool traces_functions(const MgEventRule *rule)
{
    g_autoptr(MgPatterns) excluded = mg_patterns_new((const char *const *)rule->exclusions);
    return rule->is_enabled && !rule->is_kernel &&
           (g_str_has_prefix(rule->name, PROVIDER) ||
            (mg_pattern_matches(rule->name, PROVIDER "func_entry") &&
             !mg_patterns_match(excluded, PROVIDER "func_entry")));
}

static bool passes(const char *filter, uint64_t address)
{
    g_autofree char *condition = g_strdup_printf(CONDITION "%016" G_GINT64_MODIFIER "x", address);
    return filter == NULL || (strstr(filter, condition) != NULL) != (*filter == '!');
}

static bool read_state(MgProbes *probes, GError **error)
{
    for (size_t i = 0; i < probes->rules.length; i++) {
        const MgEventRule *rule = &probes->rules.items[i];
        g_autofree char *name = mg_text_dup_excerpt(mg_span(rule->name));
        if (!traces_functions(rule))
            continue;
        if (!g_str_has_prefix(rule->name, PROVIDER) ||
            (rule->filter != NULL && strstr(rule->filter, CONDITION) == NULL))
            return mg_fail(error, MG_ERROR_INPUT,
                           _("The session’s rule “%s” traces functions in its own way. Disable it, "
                             "or record with --preset probes."),
                           name);
        for (size_t j = 0; j < probes->list.length; j++)
            probes->list.items[j].is_on |= passes(rule->filter, probes->list.items[j].address);
    }
    return true;
}

MgProbes *mg_probes_open(const char *session, GError **error)
{
    g_autoptr(MgProbes) probes = g_new0(MgProbes, 1);
    probes->session = g_strdup(session);
    if (!mg_lttng_list_rules(session, &probes->rules, error))
        return NULL;
    g_autoptr(GArray) pids = mg_lttng_list_processes(PROVIDER "func_entry", error);
    if (pids == NULL)
        return NULL;
    for (guint i = 0; i < pids->len; i++)
        add_process(probes, g_array_index(pids, GPid, i));
    if (probes->list.items == NULL) {
        g_set_error(error, MG_ERROR, MG_ERROR_INPUT,
                    _("No running program has probes. Build it with -finstrument-functions, keep "
                      "its symbols, and start it with “margay-cli record --preset probes”."));
        return NULL;
    }
    qsort(probes->list.items, probes->list.length, sizeof(MgProbe), compare_probes);
    return read_state(probes, error) ? g_steal_pointer(&probes) : NULL;
}

void mg_probes_free(MgProbes *probes)
{
    for (size_t i = 0; i < probes->list.length; i++)
        g_free(probes->list.items[i].name);
    g_free(probes->list.items);
    mg_int_map_clear(&probes->known);
    mg_event_rules_clear(&probes->rules);
    g_free(probes->session);
    g_free(probes);
}

const MgProbe *mg_probes_list(const MgProbes *probes, size_t *count)
{
    *count = probes->list.length;
    return probes->list.items;
}

/* Takes the patterns with a wildcard, or those without. A C++ function needs no parameters. */
static bool mark(const MgProbes *probes, const char *const *patterns, bool is_on, bool takes_wild,
                 GError **error)
{
    for (; patterns != NULL && *patterns != NULL; patterns++) {
        if ((strchr(*patterns, '*') != NULL) != takes_wild)
            continue;
        g_autofree char *overloads = g_strconcat(*patterns, "(*", NULL);
        g_autofree char *excerpt = mg_text_dup_excerpt(mg_span(*patterns));
        bool is_found = false;
        for (size_t i = 0; i < probes->list.length; i++) {
            MgProbe *probe = &probes->list.items[i];
            if (mg_pattern_matches(*patterns, probe->name) ||
                mg_pattern_matches(overloads, probe->name)) {
                probe->is_on = is_on;
                probe->was_named = is_found = true;
            }
        }
        if (!is_found)
            return mg_fail(error, MG_ERROR_INPUT,
                           _("No running program has a function “%s”. With no --on or --off, this "
                             "command lists them."),
                           excerpt);
    }
    return true;
}

/* Names those that are on, or those that are off, whichever are fewer. NULL if none are off. */
static char *dup_filter(const MgProbes *probes, size_t n_on)
{
    const bool is_negated = n_on > probes->list.length - n_on;
    g_autoptr(GString) filter = g_string_new(NULL);
    for (size_t i = 0; i < probes->list.length; i++) {
        if (probes->list.items[i].is_on != is_negated)
            g_string_append_printf(filter, "%s" CONDITION "%016" G_GINT64_MODIFIER "x",
                                   filter->len > 0 ? " || " : "", probes->list.items[i].address);
    }
    return filter->len > 0 ? g_strdup_printf("%s(%s)", is_negated ? "!" : "", filter->str) : NULL;
}

static bool apply(const MgProbes *probes, size_t n_on, GError **error)
{
    const MgEventRules *rules = &probes->rules;
    g_autofree char *filter = dup_filter(probes, n_on);
    char *channel = NULL;
    bool is_first_taken = false;
    for (size_t i = 0; i < rules->length; i++) {
        const MgEventRule *rule = &rules->items[i];
        if (traces_functions(rule) || (channel == NULL && !rule->is_kernel))
            channel = rule->channel;
        is_first_taken |= rule->is_enabled && strcmp(rule->name, twins[0]) == 0;
    }
    g_autofree char *name = g_strdup(twins[is_first_taken]);
    if (n_on > 0 &&
        !mg_lttng_enable(probes->session, &(MgEventRule){false, channel, name, filter}, error))
        return false;
    for (size_t i = 0; i < rules->length; i++) {
        if (traces_functions(&rules->items[i]) &&
            (n_on == 0 || strcmp(rules->items[i].name, name) != 0) &&
            !mg_lttng_disable(probes->session, &rules->items[i], error))
            return false;
    }
    return true;
}

bool mg_probes_switch(MgProbes *probes, const char *const *on, const char *const *off,
                      GError **error)
{
    if (!mark(probes, on, true, true, error) || !mark(probes, off, false, true, error) ||
        !mark(probes, on, true, false, error) || !mark(probes, off, false, false, error))
        return false;
    size_t n_on = 0;
    for (size_t i = 0; i < probes->list.length; i++)
        n_on += probes->list.items[i].is_on;
    if (MIN(n_on, probes->list.length - n_on) > MG_MAX_PROBES)
        return mg_fail(error, MG_ERROR_LIMIT,
                       _("That would switch on %zu functions. Choose at most %d, or all but %d."),
                       n_on, MG_MAX_PROBES, MG_MAX_PROBES);
    return (on == NULL && off == NULL) || apply(probes, n_on, error);
}
