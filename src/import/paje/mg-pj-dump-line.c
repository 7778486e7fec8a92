#include "import/paje/mg-pj-dump-line.h"

#include "base/mg-text.h"

#define MAX_HEAD_CELLS 32

static const struct {
    const char *name;
    size_t n_numbers;
} sorts[MG_PJ_N_SORTS] = {
    {"Container", 3}, {"State", 4}, {"Event", 1}, {"Variable", 4}, {"Link", 3}};

/* A bare comma, as in a number with a decimal comma, is no separator. */
MgSpan mg_pj_cut_cell(MgSpan *rest)
{
    const char *separator = mg_span_find(*rest, ", ");
    const MgSpan cell =
        mg_span_between(rest->data, separator != NULL ? separator : mg_span_end(*rest));
    *rest = mg_span_skip(*rest, cell.length + (separator != NULL ? 2 : 0));
    return mg_span_trim(cell);
}

static bool is_number(MgSpan cell)
{
    double value = 0;
    return mg_text_parse_double(cell, &value);
}

static MgSpan cut_outside_brackets(MgSpan *rest)
{
    size_t depth = 0;
    size_t length = 0;
    for (; length < rest->length; length++) {
        const char c = rest->data[length];
        if (c == ',' && depth == 0 && mg_span_starts_with(mg_span_skip(*rest, length), ", "))
            break;
        depth += c == '(' || c == '[' || c == '{' || c == '<';
        depth -= depth > 0 && (c == ')' || c == ']' || c == '}' || c == '>');
    }
    const MgSpan cell = {rest->data, length};
    *rest = mg_span_skip(*rest, MIN(length + 2, rest->length));
    return mg_span_trim(cell);
}

MgSpan mg_pj_cut_name(MgSpan *rest)
{
    const MgSpan whole = *rest;
    const MgSpan first = cut_outside_brackets(rest);
    for (MgSpan others = *rest; others.length > 0;) {
        if (is_number(cut_outside_brackets(&others)))
            return first;
    }
    *rest = mg_span_skip(whole, whole.length);
    return whole;
}

static bool take_numbers(MgSpan rest, MgTimeUnit unit, MgPjLine *line)
{
    for (size_t i = 0; i < sorts[line->sort].n_numbers; i++) {
        const MgSpan cell = mg_pj_cut_cell(&rest);
        const bool is_read =
            i < 2 ? mg_time_parse(cell, unit, i == 0 ? &line->start : &line->end) == MG_TIME_OK
            : i == 3 && line->sort == MG_PJ_VARIABLE
                ? mg_text_parse_double(cell, &line->value)
                : cell.length > 0 && (g_ascii_isdigit(cell.data[0]) || cell.data[0] == '-');
        if (!is_read)
            return false;
    }
    line->tail = mg_span_trim(rest);
    return true;
}

static bool has_enough_tail(const MgPjLine *line)
{
    MgSpan rest = line->tail;
    /* A link has a name and two containers; old versions print no key. */
    for (int i = 0; line->sort == MG_PJ_LINK && i < 2; i++)
        mg_pj_cut_cell(&rest);
    return rest.length > 0 || line->sort == MG_PJ_VARIABLE;
}

bool mg_pj_line_parse(MgSpan text, MgTimeUnit unit, MgPjLine *line)
{
    *line = (MgPjLine){0};
    MgSpan rest = mg_span_trim(text);
    const MgSpan word = mg_pj_cut_cell(&rest);
    while (line->sort < MG_PJ_N_SORTS && !mg_span_is(word, sorts[line->sort].name))
        line->sort++;
    const char *head = rest.data;
    mg_pj_cut_cell(&rest);
    for (int i = 0; line->sort < MG_PJ_N_SORTS && rest.length > 0 && i < MAX_HEAD_CELLS; i++) {
        line->head = mg_span_between(head, mg_span_end(mg_pj_cut_cell(&rest)));
        if (take_numbers(rest, unit, line))
            return has_enough_tail(line);
    }
    return false;
}
