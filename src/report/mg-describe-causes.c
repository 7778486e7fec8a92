#include "report/mg-describe-causes.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "derive/mg-commands.h"
#include "derive/mg-span-forest.h"
#include "report/mg-describe-waits.h"
#include "report/mg-describe.h"
#include "trace/mg-labels.h"

#include <math.h>

#define KIND_CHARACTERS 50
/* From this ratio on, "3.2 times as long" reads better than a percentage. */
#define LEAST_TIMES 2
/* Uneven work that costs more than this share of the time is more than noise. */
#define MOST_NOISE_SHARE 0.15

static MgTime get_duration(const MgModel *model)
{
    return MAX(model->bounds[model->n_slices] - model->bounds[0], 1);
}

char *mg_cause_dup_title(const MgFinding *finding, const MgModel *model)
{
    g_return_val_if_fail(finding != NULL && finding->suspect != NULL, NULL);
    const MgSuspect *suspect = finding->suspect;
    g_autofree char *gain = mg_describe_estimate(suspect->gain);
    g_autofree char *share =
        mg_text_format_percent((double)suspect->gain / (double)get_duration(model));
    if (suspect->standing == MG_STANDING_HIDDEN)
        return g_strdup_printf(_("Then about %s more to gain"), gain);
    return g_strdup_printf(suspect->blame == MG_BLAME_SLOW ? _("About %s to gain, %s of the time")
                                                           : _("Up to %s to gain, %s of the time"),
                           gain, share);
}

char *mg_cause_dup_gain(const MgFinding *finding, const MgModel *model)
{
    g_return_val_if_fail(finding != NULL && finding->suspect != NULL, NULL);
    const MgSuspect *suspect = finding->suspect;
    g_autofree char *gain = mg_describe_estimate(suspect->gain);
    g_autofree char *whole = mg_describe_estimate(get_duration(model));
    g_autofree char *share =
        mg_text_format_percent((double)suspect->gain / (double)get_duration(model));
    if (suspect->standing == MG_STANDING_HIDDEN)
        return g_strdup_printf(_("Fixing it too would then save about %s more."), gain);
    return g_strdup_printf(suspect->blame == MG_BLAME_SLOW
                               ? _("Fixing it would save about %s of %s (%s).")
                               : _("Without that work, up to %s of %s (%s) would be saved."),
                           gain, whole, share);
}

static char *dup_excess(const MgSuspect *suspect)
{
    const double ratio = (double)suspect->time / (double)MAX(suspect->peers_time, 1);
    g_autofree char *theirs = mg_describe_estimate(suspect->peers_time);
    if (suspect->peers_time * 100 < suspect->time)
        return g_strdup(_("which its peers hardly do"));
    if (ratio >= LEAST_TIMES)
        return g_strdup_printf(_("%.1f times the %s that a peer takes"), ratio, theirs);
    g_autofree char *more = mg_text_format_percent(MAX(ratio - 1, 0));
    return g_strdup_printf(_("%s more than the %s that a peer takes"), more, theirs);
}

/* The highest node that holds no other actor than the suspect's: its process, its rank or its file.
 */
static MgResourceId find_holder(const MgGraph *graph, MgResourceId resource)
{
    const MgTrace *trace = graph->trace;
    g_autofree bool *holds_other = g_new0(bool, trace->n_resources);
    for (const MgActor *actor = graph->actors; actor < graph->actors + graph->n_actors; actor++) {
        for (MgResourceId node = actor->resource;
             actor->resource != resource && node != MG_NONE && !holds_other[node];
             node = trace->resources[node].parent)
            holds_other[node] = true;
    }
    while (trace->resources[resource].parent != MG_NONE &&
           trace->resources[resource].parent != MG_ROOT &&
           !holds_other[trace->resources[resource].parent])
        resource = trace->resources[resource].parent;
    return resource;
}

/* A thread's own name, such as "Master thread", may not say which rank it is. */
static char *dup_culprits(const MgFinding *finding, const MgModel *model)
{
    g_autofree char *who = mg_describe_leaves_by_name(model, &finding->leaves);
    const MgGraph *graph = finding->suspect->graph;
    if (finding->suspect->command != NULL) {
        g_autofree char *command = mg_command_dup_brief(finding->suspect->command);
        /* TRANSLATORS: a command line, and the thread that runs it. */
        return g_strdup_printf(_("“%s”, as %s,"), command, who);
    }
    if (finding->suspect->actors.length > 1 ||
        !graph->actors[finding->suspect->actors.items[0]].has_peers)
        return g_steal_pointer(&who);
    const MgResourceId holder =
        find_holder(graph, graph->actors[finding->suspect->actors.items[0]].resource);
    g_autofree char *name =
        mg_text_dup_shortened(mg_trace_get_label(graph->trace, holder), KIND_CHARACTERS);
    /* TRANSLATORS: a thread, then the process or rank that it belongs to. */
    return strstr(who, name) != NULL ? g_steal_pointer(&who)
                                     : g_strdup_printf(_("%s of %s"), who, name);
}

static char *dup_deed(const MgFinding *finding, const MgModel *model)
{
    const MgSuspect *suspect = finding->suspect;
    const size_t count = suspect->actors.length;
    g_autofree char *who = dup_culprits(finding, model);
    g_autofree char *time = mg_describe_estimate(suspect->time);
    g_autofree char *kind =
        mg_text_dup_shortened(mg_finding_get_kind_name(finding, model), KIND_CHARACTERS);
    /* TRANSLATORS: resources, a length of time and a kind of work. */
    g_autofree char *deed = g_strdup_printf(
        ngettext("%s spends %s in %s", "%s spend on average %s in %s", count), who, time, kind);
    if (suspect->blame == MG_BLAME_PATH)
        return g_strdup_printf(_("%s on the critical path"), deed);
    if (suspect->blame == MG_BLAME_LOCKED)
        return g_strdup_printf(_("%s while holding a lock that another wants"), deed);
    if (suspect->blame == MG_BLAME_MASTER)
        return g_strdup_printf(_("%s, serving all the others by itself"), deed);
    g_autofree char *alone = mg_describe_estimate(suspect->alone_time);
    if (suspect->blame == MG_BLAME_SERIAL)
        return g_strdup_printf(_("%s, of which %s is a serial part that no peer shares"), deed,
                               alone);
    g_autofree char *excess = dup_excess(suspect);
    return g_strdup_printf(_("%s, %s"), deed, excess);
}

static char *dup_occasions(const MgSuspect *suspect)
{
    g_autofree char *repeats = mg_text_format_count(suspect->repeats);
    g_autofree char *steps = mg_text_format_count(suspect->n_steps);
    if (suspect->standing == MG_STANDING_CROWD)
        return g_strdup(_("They are half of the program, so that may be by design."));
    if (suspect->standing == MG_STANDING_HIDDEN)
        return g_strdup(
            _("It has slack for now, and would set the pace once the causes are fixed."));
    const bool is_serial = suspect->blame == MG_BLAME_SERIAL;
    if (suspect->n_steps > 0 && suspect->repeats == suspect->n_steps)
        return g_strdup_printf(is_serial ? _("It works alone in each of %s steps.")
                                         : _("That shows in each of %s steps."),
                               steps);
    if (suspect->n_steps > 0 && suspect->repeats > 0)
        return g_strdup_printf(is_serial ? _("It works alone in %s of %s steps.")
                                         : _("That shows in %s of %s steps."),
                               repeats, steps);
    return suspect->repeats > 1 ? g_strdup_printf(_("That happens %s times."), repeats) : NULL;
}

char *mg_cause_dup_account(const MgFinding *finding, const MgModel *model)
{
    g_return_val_if_fail(finding != NULL && finding->suspect != NULL, NULL);
    const MgSuspect *suspect = finding->suspect;
    g_autofree char *when =
        mg_time_format_range(suspect->span.from, suspect->span.to,
                             MAX((suspect->span.to - suspect->span.from) / 200, 1));
    g_autofree char *deed = dup_deed(finding, model);
    g_autofree char *n_waiters = mg_text_format_count(suspect->n_waiters);
    g_autofree char *occasions = dup_occasions(suspect);
    /* TRANSLATORS: what the cause does, a range of time and a count of resources. */
    g_autofree char *account =
        suspect->n_waiters == 0 || suspect->standing == MG_STANDING_HIDDEN
            ? g_strdup_printf(_("In %s, %s."), when, deed)
            : g_strdup_printf(suspect->blame == MG_BLAME_LOCKED
                                  ? ngettext("In %s, %s, and %s waits.", "In %s, %s, and %s wait.",
                                             suspect->n_waiters)
                                  : ngettext("In %s, %s, and %s other waits.",
                                             "In %s, %s, and %s others wait.", suspect->n_waiters),
                              when, deed, n_waiters);
    return g_strjoin(" ", account, occasions, NULL);
}

char *mg_growth_dup_account(const MgFinding *finding, const MgModel *model)
{
    g_return_val_if_fail(finding != NULL && model != NULL, NULL);
    g_autofree char *who = mg_describe_leaves(model, &finding->leaves);
    g_autofree char *first = mg_describe_estimate(finding->growth.first);
    g_autofree char *last = mg_describe_estimate(finding->growth.last);
    g_autofree char *steps = mg_text_format_count(finding->growth.n_steps);
    return g_strdup_printf(
        _("the work of %s rises from %s a step in the first %s steps to %s in the last %s"), who,
        first, steps, last, steps);
}

char *mg_describe_missing_dependencies(void)
{
    return g_strdup(_("This trace does not say who waits for whom, so no cause can be named. "
                      "Messages and collectives would (Score-P, EZTrace, Extrae, SimGrid), or "
                      "wake-ups (“margay-cli record”), or processes (“strace -f -ttt -T”)."));
}

static char *dup_balance(const MgCauses *causes)
{
    const double share =
        (double)causes->levelling_gain / (double)MAX(causes->range.to - causes->range.from, 1);
    g_autofree char *gain = mg_describe_estimate(causes->levelling_gain);
    g_autofree char *percent = mg_text_format_percent(share);
    g_autofree char *efficiency = mg_efficiency_dup_sentence(&causes->efficiency);
    if (share < 0.005)
        return g_steal_pointer(&efficiency);
    return g_strdup_printf(
        share > MOST_NOISE_SHARE
            ? _("%s Uneven work, spread over many, costs about %s, %s of the time.")
            : _("%s Noise costs about %s, %s of the time."),
        efficiency, gain, percent);
}

char *mg_findings_dup_verdict(const MgFindings *findings)
{
    g_return_val_if_fail(findings != NULL, NULL);
    const MgCauses *causes = findings->causes;
    const bool is_empty = findings->list.length == 0;
    if (!is_empty && findings->list.items[0].sort >= MG_FINDING_CAUSE)
        return NULL;
    const char *nothing = is_empty ? _("Nothing stands out.") : NULL;
    if (causes == NULL || mg_trace_is_table(causes->graph->trace) ||
        mg_trace_has_spans(causes->graph->trace))
        return g_strdup(nothing);
    g_autofree char *more =
        !mg_graph_has_dependencies(causes->graph)              ? mg_describe_missing_dependencies()
        : causes->has_peers && causes->efficiency.n_actors > 0 ? dup_balance(causes)
                                                               : NULL;
    if (!mg_graph_has_dependencies(causes->graph))
        return is_empty ? g_strjoin(" ", nothing, more, NULL) : g_steal_pointer(&more);
    const char *verdict = is_empty ? nothing
                          : mg_finding_has_gain(findings->list.items)
                              ? _("No single resource is at fault, but the work is split unevenly.")
                              : _("Nothing stands out as a cause of waiting.");
    return g_strjoin(" ", verdict, more, NULL);
}
