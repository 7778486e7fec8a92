#include "draw/share/mg-web-page.h"

#include "base/mg-text.h"
#include "derive/mg-span-forest.h"
#include "draw/views/mg-flame-views.h"
#include "draw/views/mg-gantt-views.h"
#include "draw/views/mg-overview-views.h"
#include "draw/views/mg-request-views.h"
#include "report/mg-describe-causes.h"
#include "report/mg-describe-findings.h"
#include "report/mg-describe.h"
#include "report/tables/mg-cause-tables.h"
#include "report/tables/mg-change-tables.h"
#include "report/tables/mg-function-tables.h"
#include "report/tables/mg-record-tables.h"
#include "report/tables/mg-request-lists.h"
#include "report/tables/mg-stats-tables.h"
#include "study/mg-marks.h"
#include "study/mg-study.h"
#include "study/results/mg-execution-results.h"
#include "study/results/mg-finding-results.h"
#include "study/results/mg-selection-results.h"
#include "study/results/mg-trace-results.h"
#include "trace/mg-labels.h"

#define PICTURE_WIDTH 1000
#define PICTURE_HEIGHT 520
#define PICTURE_SCALE 2
#define MAX_ROWS 20
#define CELL_CHARACTERS 300

static const char head[] =
    "<!DOCTYPE html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
    "style-src 'unsafe-inline'\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<style>\n"
    ":root { color-scheme: light dark }\n"
    "body { font: 15px/1.45 system-ui, sans-serif; max-width: 1000px; margin: 2em auto; padding: 0 "
    "1em }\n"
    "h1, td, li { overflow-wrap: anywhere }\n"
    "h1 { margin-bottom: 0 }\nh2 { font-size: 1.15em; margin: 1.8em 0 0.4em }\n"
    "li { margin: 0.3em 0 }\nimg { width: 100%; border-radius: 6px }\n.dim { opacity: 0.7; margin: "
    "0.3em 0 }\n"
    "table { border-collapse: collapse; width: 100%; font-size: 0.93em }\n"
    "th, td { padding: 3px 8px; text-align: left; border-bottom: 1px solid #8884 }\n"
    ".number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums }\n"
    "</style>\n";

typedef struct {
    const MgInputs *inputs;
    GString *html;
    GError *failure; /* once it is set, nothing more is added */
} WebPage;

static void add_element(const WebPage *page, const char *tag, const char *class, const char *text)
{
    g_autofree char *escaped = mg_markup_dup(text);
    g_string_append_printf(page->html, "<%s", tag);
    if (class != NULL)
        g_string_append_printf(page->html, " class=\"%s\"", class);
    g_string_append_printf(page->html, ">%s</%s>\n", escaped, tag);
}

static void *need(WebPage *page, const MgResultType *type)
{
    return page->failure == NULL ? mg_inputs_need(page->inputs, type, &page->failure) : NULL;
}

static void add_picture(WebPage *page, const MgViewType *view, const char *title)
{
    g_auto(MgFigure) figure = {
        .theme = &mg_light_theme, PICTURE_WIDTH, PICTURE_HEIGHT, PICTURE_SCALE, .may_shrink = true};
    g_autoptr(GString) png = g_string_new(NULL);
    g_autoptr(MgOutput) output = mg_output_new_for_text(png);
    const MgInputs *inputs = page->inputs;
    if (page->failure != NULL ||
        !mg_view_draw(view, inputs->study, inputs->run, &figure, inputs->progress,
                      &page->failure) ||
        !mg_figure_write(&figure, "png", output, &page->failure) ||
        !mg_output_commit(output, &page->failure))
        return;
    g_autofree char *encoded = g_base64_encode((const guchar *)png->str, png->len);
    g_autofree char *escaped = mg_markup_dup(title);
    add_element(page, "h2", NULL, title);
    g_string_append_printf(page->html, "<img alt=\"%s\" src=\"data:image/png;base64,%s\">\n",
                           escaped, encoded);
}

/* Without `cells`, the headings. */
static void add_row(const WebPage *page, const MgTable *table, const MgValue *cells)
{
    g_string_append(page->html, "<tr>");
    for (size_t i = 0; i < table->n_columns; i++) {
        const MgColumn *column = &table->columns[i];
        if (column->label == NULL)
            continue;
        g_autofree char *text =
            cells != NULL ? mg_value_format(cells[i]) : g_strdup(_(column->label));
        g_autofree char *shortened = mg_text_dup_shortened(text, CELL_CHARACTERS);
        add_element(page, cells != NULL ? "td" : "th",
                    column->type != MG_VALUE_TEXT ? "number" : NULL, shortened);
    }
    g_string_append(page->html, "</tr>\n");
}

static void add_table(WebPage *page, const MgTableType *type, const char *title)
{
    const void *value = need(page, type->result);
    g_autoptr(MgTable) table = value != NULL ? mg_table_new(type, value, true) : NULL;
    if (table == NULL || table->n_rows == 0)
        return;
    add_element(page, "h2", NULL, title);
    g_string_append(page->html, "<table>\n");
    add_row(page, table, NULL);
    for (size_t row = 0; row < MIN(table->n_rows, MAX_ROWS); row++)
        add_row(page, table, mg_table_read(table, row));
    g_string_append(page->html, "</table>\n");
    g_autofree char *more =
        table->n_rows > MAX_ROWS ? mg_describe_more(table->n_rows - MAX_ROWS) : NULL;
    if (more != NULL)
        add_element(page, "p", "dim", more);
}

static void add_findings(WebPage *page)
{
    const MgFindings *findings = need(page, &mg_findings_result);
    if (findings == NULL)
        return;
    g_autofree char *verdict = mg_findings_dup_verdict(findings);
    add_element(page, "h2", NULL, _("Findings"));
    if (verdict != NULL)
        add_element(page, "p", NULL, verdict);
    g_string_append(page->html, "<ol>\n");
    for (size_t i = 0; i < MIN(findings->list.length, MAX_ROWS); i++) {
        g_autofree char *summary =
            mg_finding_dup_summary(&findings->list.items[i], findings->model);
        add_element(page, "li", NULL, summary);
    }
    g_string_append(page->html, "</ol>\n");
}

static void add_marks(WebPage *page, const MgTrace *trace)
{
    const MgMarks *marks = page->inputs->run == 0 ? need(page, &mg_marks_result) : NULL;
    if (marks == NULL || marks->list.length == 0)
        return;
    add_element(page, "h2", NULL, _("Marks"));
    g_string_append(page->html, "<ol>\n");
    for (const MgMark *mark = marks->list.items; mark < marks->list.items + marks->list.length;
         mark++) {
        g_autofree char *range = mg_describe_range(
            trace, mark->place->from, mark->place->to > 0 ? mark->place->to : trace->duration);
        g_autofree char *text =
            g_strjoin(" · ", range, *mark->note != '\0' ? mark->note : NULL, NULL);
        add_element(page, "li", NULL, text);
    }
    g_string_append(page->html, "</ol>\n");
}

static void add_heading(WebPage *page, const MgTrace *trace)
{
    const MgModel *whole = need(page, &mg_whole_result);
    const MgPortion *zoom = need(page, &mg_zoom_result);
    if (zoom == NULL)
        return;
    g_autofree char *title = mg_path_dup_title(trace->name);
    g_autofree char *scope = mg_describe_scope(whole, &zoom->scope);
    g_autofree char *facts = g_strjoin(" · ", trace->format, scope, "Margay " MG_VERSION, NULL);
    add_element(page, "title", NULL, title);
    g_string_append(page->html, "</head>\n<body>\n");
    add_element(page, "h1", NULL, title);
    add_element(page, "p", "dim", facts);
}

/* As one group, in a copy of the study, unless the user has made groups. */
static void add_flame(WebPage *page)
{
    g_autoptr(MgStudy) study = mg_study_dup(page->inputs->study);
    const MgInputs *inputs = page->inputs;
    if (mg_count_runs(inputs) == 1 && !mg_is_set(inputs, &mg_b_setting))
        mg_study_set_text(study, &mg_b_setting, "none", NULL);
    WebPage part = {&(MgInputs){study, .progress = inputs->progress}, page->html, page->failure};
    add_picture(&part, &mg_flame_view, _("Flame graph"));
    add_table(&part, &mg_functions_table, _("Functions"));
    page->failure = part.failure;
}

bool mg_web_page_write(const MgInputs *inputs, const char *path, GError **error)
{
    g_return_val_if_fail(inputs != NULL, false);
    const MgTrace *trace = mg_inputs_need(inputs, &mg_trace_result, error);
    if (trace == NULL)
        return false;
    g_autoptr(GString) html = g_string_new(head);
    WebPage page = {inputs, html};
    add_heading(&page, trace);
    add_findings(&page);
    if (!mg_trace_is_profile(trace))
        add_picture(&page, &mg_overview_view, _("Overview"));
    add_marks(&page, trace);
    const MgPortion *selected = need(&page, &mg_scope_result);
    const bool is_part = selected != NULL && selected->is_chosen;
    if (is_part && !mg_trace_is_table(trace))
        add_picture(&page, &mg_gantt_view, _("The selection"));
    if (mg_trace_has_spans(trace) || need(&page, &mg_odd_requests_result) != NULL) {
        add_picture(&page, &mg_requests_view, _("Latency over time"));
        add_table(&page, &mg_route_list_table, _("Routes"));
    }
    if (trace->n_samples > 0)
        add_flame(&page);
    if (mg_count_runs(inputs) > 1)
        add_table(&page, &mg_kind_changes_table, _("Changes"));
    if (!mg_trace_is_table(trace))
        add_table(&page, &mg_delay_costs_table, _("Who is waited for"));
    add_table(&page, &mg_kind_stats_table, is_part ? _("Kinds in the selection") : _("Kinds"));
    add_table(&page, &mg_repairs_table, _("Repairs on import"));
    if (page.failure != NULL) {
        g_propagate_error(error, page.failure);
        return false;
    }
    g_string_append(html, "</body>\n</html>\n");
    g_autoptr(MgOutput) output = mg_output_new(path, error);
    if (output != NULL)
        mg_output_write(output, (MgSpan){html->str, html->len});
    return output != NULL && mg_output_commit(output, error);
}
