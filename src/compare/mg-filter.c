#include "compare/mg-filter.h"

#include "base/mg-i18n.h"
#include "base/mg-select.h"
#include "base/mg-text.h"

static const char *const metric_names[MG_N_METRICS] = {
    "duration", "self", "cpu", "start", "anomaly", "run", "score", "cluster", "pattern", "phase"};

char *mg_run_dup_label(uint32_t run)
{
    return run <= 'Z' - 'A' ? g_strdup_printf("%c", 'A' + run) : g_strdup_printf("%u", run + 1);
}

MgFilter mg_filter_new(void)
{
    MgFilter filter = {MG_FILTER_RANGES};
    for (MgMetric metric = 0; metric < MG_N_METRICS; metric++) {
        filter.least[metric] = INT64_MIN;
        filter.most[metric] = INT64_MAX;
    }
    return filter;
}

static int64_t find_percentile(const MgFilter *filter, const MgExecutions *executions,
                               MgMetric metric, uint32_t percent)
{

    g_autofree MgTime *values = g_new0(MgTime, executions->list.length + 1);
    size_t count = 0;
    for (size_t i = 0; i < executions->list.length; i++) {
        const MgExecution *execution = &executions->list.items[i];
        if (mg_execution_counts(executions, execution) &&
            mg_filter_find_misses(filter, execution) == 0)
            values[count++] = mg_execution_get_metric(execution, metric);
    }
    return mg_select_quantile(values, count, percent);
}

static bool parse_value(const MgFilter *filter, const MgExecutions *executions, MgMetric metric,
                        MgSpan text, int64_t *value)
{
    g_autofree char *typed = g_strndup(text.data, text.length);
    if (metric == MG_METRIC_RUN && text.length == 1 && g_ascii_isalpha(*typed)) {
        *value = g_ascii_tolower(*typed) - 'a';
        return true;
    }
    if (metric == MG_METRIC_RUN)
        return mg_text_parse_integer(text, value) && *value < INT32_MAX && --*value > 'z' - 'a';
    if (metric >= MG_METRIC_CLUSTER)
        return mg_text_parse_integer(text, value) && *value >= 0 && *value < INT32_MAX;
    /* A number reads as exactly as milliseconds do. */
    G_STATIC_ASSERT(MG_METRIC_ONE == 1000000);
    if (!mg_span_take(&text, "p"))
        return (metric > MG_METRIC_START ? mg_time_parse(text, MG_UNIT_MS, value) == MG_TIME_OK
                                         : mg_time_parse_with_unit(typed, value)) &&
               *value >= 0;
    if (!mg_text_parse_integer(text, value) || *value < 0 || *value > 100)
        return false;
    *value = executions != NULL ? find_percentile(filter, executions, metric, (uint32_t)*value) : 0;
    return true;
}

static bool parse_condition(MgFilter *filter, MgSpan text, const MgExecutions *executions)
{
    MgMetric metric = 0;
    while (metric < MG_N_METRICS && !mg_span_take(&text, metric_names[metric]))
        metric++;
    text = mg_span_trim(text);
    const bool is_above = mg_span_take(&text, ">");
    const bool is_below = !is_above && mg_span_take(&text, "<");
    const bool takes_equal = mg_span_take(&text, "=");
    int64_t value = 0;
    if (metric == MG_N_METRICS || !(is_above || is_below || takes_equal) ||
        !parse_value(filter, executions, metric, mg_span_trim(text), &value))
        return false;
    /* From 0, so that an unknown CPU time passes no condition. */
    filter->least[metric] = MAX(filter->least[metric], is_below ? 0 : value + !takes_equal);
    filter->most[metric] = MIN(filter->most[metric], is_above ? INT64_MAX : value - !takes_equal);
    return true;
}

bool mg_filter_parse(MgFilter *filter, const char *text, const MgExecutions *executions,
                     GError **error)
{
    if (strcmp(text, "rest") == 0 || strcmp(text, "none") == 0)
        filter->sort = strcmp(text, "rest") == 0 ? MG_FILTER_REST : MG_FILTER_NONE;
    if (filter->sort != MG_FILTER_RANGES || strcmp(text, "all") == 0)
        return true;
    if (g_str_has_prefix(text, "rest,")) {
        filter->sort = MG_FILTER_REST;
        text += strlen("rest,");
    }
    /* A comma before a digit is a decimal one. */
    g_auto(GStrv) conditions = g_regex_split_simple(
        ",(?![0-9])|&&| and ", g_utf8_validate(text, -1, NULL) ? text : "?", 0, 0);
    for (char **condition = conditions; *condition != NULL; condition++) {
        g_autofree char *excerpt = mg_text_dup_excerpt(mg_span(*condition));
        if (!parse_condition(filter, mg_span_trim(mg_span(*condition)), executions))
            return mg_fail(error, MG_ERROR_USAGE,
                           _("“%s” is not a condition. Compare duration, self, cpu or start with a "
                             "time or a percentile, as in duration>1.5ms or self>=p95; or anomaly, "
                             "score, cluster, pattern or phase with a number."),
                           excerpt);
    }
    return true;
}

/* Exactly, and with a point in any locale. */
static void append_condition(GString *text, MgMetric metric, const char *sign, int64_t value)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    g_string_append_printf(text, "%s%s%s", text->len > 0 ? ", " : "", metric_names[metric], sign);
    if (metric == MG_METRIC_RUN) {
        g_autofree char *label = mg_run_dup_label((uint32_t)value);
        *label = g_ascii_tolower(*label);
        g_string_append(text, label);
        return;
    }
    const MgTimeUnit unit = metric <= MG_METRIC_START     ? mg_time_choose_unit(value)
                            : metric >= MG_METRIC_CLUSTER ? MG_UNIT_NS
                                                          : MG_UNIT_MS;
    g_string_append_printf(text, "%0*" G_GINT64_FORMAT, (int)unit + 1, value);
    g_string_insert_c(text, (gssize)(text->len - unit), '.');
    while (text->str[text->len - 1] == '0')
        g_string_truncate(text, text->len - 1);
    g_string_truncate(text, text->len - (text->str[text->len - 1] == '.'));
    g_string_append(text, metric <= MG_METRIC_START ? units[unit / 3] : "");
}

char *mg_run_dup_condition(uint32_t run)
{
    GString *text = g_string_new(NULL);
    append_condition(text, MG_METRIC_RUN, "=", run);
    return g_string_free(text, FALSE);
}

char *mg_filter_dup_text(const MgFilter *filter, uint32_t n_runs)
{
    if (filter->sort == MG_FILTER_NONE)
        return g_strdup("none");
    GString *text = g_string_new(filter->sort == MG_FILTER_REST ? "rest" : "");
    for (MgMetric metric = 0; metric < MG_N_METRICS; metric++) {
        if (metric >= MG_METRIC_CLUSTER && filter->least[metric] == filter->most[metric]) {
            append_condition(text, metric, "=", filter->least[metric]);
            continue;
        }
        if (metric == MG_METRIC_RUN)
            continue;
        const bool has_most = filter->most[metric] < INT64_MAX;
        if (filter->least[metric] > 0 || (filter->least[metric] == 0 && !has_most))
            append_condition(text, metric, ">=", filter->least[metric]);
        if (has_most)
            append_condition(text, metric, "<", filter->most[metric] + 1);
    }
    const int64_t first = MAX(filter->least[MG_METRIC_RUN], 0);
    const int64_t last = MIN(filter->most[MG_METRIC_RUN], (int64_t)n_runs - 1);
    if (n_runs > 1 && filter->sides == NULL && filter->sort == MG_FILTER_RANGES) {
        append_condition(text, MG_METRIC_RUN, first == last ? "=" : ">=", first);
        if (first != last && last + 1 < n_runs)
            append_condition(text, MG_METRIC_RUN, "<", last + 1);
    }
    return g_string_free(text->len > 0 ? text : g_string_append(text, "all"), FALSE);
}
