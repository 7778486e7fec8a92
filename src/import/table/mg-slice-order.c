/* Each name gets a whole-number position. Where positions fall on a regular grid, the grid's
 * missing points become empty slices, since an absent cell is 0. */
#include "import/table/mg-slice-order.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "import/table/mg-spelling.h"

#include <math.h>

/* Slice numbers count from 0. A column that starts this high holds years or timestamps. */
#define FIRST_YEAR 1000
/* A regular grid is rejected if fewer than one in this many of its slices would be filled. */
#define MAX_SPARSENESS 20

typedef struct {
    const MgStrings *names;
    uint32_t count;
    int64_t *positions;
} SliceColumn;

static bool place_numbers(const SliceColumn *column, bool *are_whole)
{
    *are_whole = true;
    g_autofree double *values = g_new(double, column->count);
    for (uint32_t i = 0; i < column->count; i++) {
        const MgSpan name = mg_strings_get_span(column->names, i);
        if (!mg_text_parse_double(name, &values[i]) || fabs(values[i]) > 4e18)
            return false;
        *are_whole = *are_whole && values[i] == floor(values[i]);
    }
    for (uint32_t i = 0; i < column->count; i++) {
        const MgSpan name = mg_strings_get_span(column->names, i);
        if (mg_time_parse(name, *are_whole ? MG_UNIT_NS : MG_UNIT_S, &column->positions[i]) !=
            MG_TIME_OK)
            return false;
    }
    return true;
}

/* Monthly data counts in months, which are not of one length. */
static bool place_moments(const SliceColumn *column, bool day_first)
{
    g_autofree MgMoment *moments = g_new0(MgMoment, column->count);
    bool are_monthly = true;
    for (uint32_t i = 0; i < column->count; i++) {
        if (!mg_parse_spelled_moment(mg_strings_get_span(column->names, i), day_first, &moments[i]))
            return false;
        are_monthly = are_monthly && moments[i].month >= 0;
        for (uint32_t j = 0; j < i && are_monthly; j++)
            are_monthly = moments[j].month != moments[i].month ||
                          moments[j].microseconds == moments[i].microseconds;
    }
    for (uint32_t i = 0; i < column->count; i++)
        column->positions[i] = are_monthly ? moments[i].month : moments[i].microseconds;
    return true;
}

static int compare_positions(const void *a, const void *b, void *positions)
{
    const int64_t first = ((const int64_t *)positions)[*(const uint32_t *)a];
    const int64_t second = ((const int64_t *)positions)[*(const uint32_t *)b];
    return (first > second) - (first < second);
}

static int compare_names(const void *a, const void *b, void *column)
{
    const MgStrings *names = ((const SliceColumn *)column)->names;
    return mg_text_compare_naturally(mg_strings_get(names, *(const uint32_t *)a),
                                     mg_strings_get(names, *(const uint32_t *)b));
}

static uint32_t *sort_names(uint32_t count, GCompareDataFunc compare, void *data)
{
    uint32_t *sorted = g_new(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = i;
    g_qsort_with_data(sorted, (int)count, sizeof *sorted, compare, data);
    return sorted;
}

/* Whether the names are one text with one number in it, such as "week 12". */
static bool differ_by_one_number(const SliceColumn *column)
{
    const char *first = mg_strings_get(column->names, 0);
    const size_t prefix = strcspn(first, "0123456789");
    const char *suffix = first + prefix + strspn(first + prefix, "0123456789");
    for (uint32_t i = 0; i < column->count; i++) {
        const char *name = mg_strings_get(column->names, i);
        if (strncmp(name, first, prefix) != 0 ||
            strcmp(name + prefix + strspn(name + prefix, "0123456789"), suffix) != 0)
            return false;
    }
    return true;
}

/* Other labels keep the order in which the file first names them. */
static void place_labels(SliceColumn *column)
{
    g_autofree uint32_t *sorted =
        differ_by_one_number(column) ? sort_names(column->count, compare_names, column) : NULL;
    for (uint32_t i = 0; i < column->count; i++)
        column->positions[sorted != NULL ? sorted[i] : i] = i;
}

static int64_t greatest_common_divisor(int64_t a, int64_t b)
{
    return b == 0 ? a : greatest_common_divisor(b, a % b);
}

static void lay_on_grid(const SliceColumn *column, MgSliceOrder *order)
{
    const int64_t *positions = column->positions;
    g_autofree uint32_t *sorted = sort_names(column->count, compare_positions, column->positions);
    const int64_t first = positions[sorted[0]];
    int64_t step = 0;
    for (uint32_t i = 1; i < column->count; i++)
        step = greatest_common_divisor(positions[sorted[i]] - positions[sorted[i - 1]], step);
    const int64_t last_point = step > 0 ? (positions[sorted[column->count - 1]] - first) / step : 0;
    const bool has_grid =
        step > 0 && last_point < MG_MAX_SLICES && last_point / MAX_SPARSENESS < column->count;

    uint32_t slice = 0;
    for (uint32_t i = 0; i < column->count; i++) {
        const int64_t position = positions[sorted[i]];
        if (has_grid)
            slice = (uint32_t)((position - first) / step);
        else if (i > 0 && position != positions[sorted[i - 1]])
            slice++;
        order->slices[sorted[i]] = slice;
    }
    order->n_slices = slice + 1;
}

static void label_slices(const SliceColumn *column, MgSliceOrder *order)
{
    order->labels = g_new0(char *, order->n_slices + 1);
    for (uint32_t i = 0; i < column->count; i++) {
        if (order->labels[order->slices[i]] == NULL)
            order->labels[order->slices[i]] =
                mg_text_dup_utf8(mg_strings_get_span(column->names, i));
    }
    for (uint32_t slice = 0; slice < order->n_slices; slice++) {
        if (order->labels[slice] == NULL)
            order->labels[slice] = g_strdup("");
    }
}

/* For dates that read both day first and month first: MG_NONE if both give the same slices, else a
 * name that shows the difference. Leaves the day-first order in `order`. */
static uint32_t find_ambiguous_date(const SliceColumn *column, MgSliceOrder *order)
{
    place_moments(column, false);
    lay_on_grid(column, order);
    g_autofree uint32_t *month_first = g_memdup2(order->slices, column->count * sizeof(uint32_t));
    place_moments(column, true);
    lay_on_grid(column, order);
    for (uint32_t i = 0; i < column->count; i++) {
        if (month_first[i] != order->slices[i])
            return i;
    }
    return MG_NONE;
}

static bool use_numbers(const SliceColumn *column, const uint64_t *lines, const MgTextInput *input,
                        MgSliceOrder *order, GError **error)
{
    for (uint32_t i = 0; i < column->count; i++) {
        if (column->positions[i] >= MG_MAX_SLICES)
            return mg_text_input_fail(
                input, lines[i], error,
                _("slice %s is past Margay’s limit of %d slices. Merge slices "
                  "before you export the table."),
                mg_strings_get(column->names, i), MG_MAX_SLICES);
        order->slices[i] = (uint32_t)column->positions[i];
        order->n_slices = MAX(order->n_slices, order->slices[i] + 1);
    }
    return true;
}

/* One stray word among numbers is a mistake, not a column of labels. */
static bool check_labels(const SliceColumn *column, const uint64_t *lines, const MgTextInput *input,
                         GError **error)
{
    uint32_t n_regular = 0;
    uint32_t stray = MG_NONE;
    for (uint32_t i = 0; i < column->count; i++) {
        const MgSpan name = mg_strings_get_span(column->names, i);
        double number = 0;
        MgMoment moment;
        if (mg_text_parse_double(name, &number) || mg_parse_spelled_moment(name, true, &moment) ||
            mg_parse_spelled_moment(name, false, &moment))
            n_regular++;
        else if (stray == MG_NONE)
            stray = i;
    }
    if (2 * n_regular <= column->count)
        return true;
    if (stray == MG_NONE)
        return mg_text_input_fail(
            input, lines[0], error,
            _("the slices mix several ways to write a number or a date. Write "
              "them all alike."));
    g_autofree char *name = mg_text_dup_excerpt(mg_strings_get_span(column->names, stray));
    return mg_text_input_fail(
        input, lines[stray], error,
        _("the slice “%s” is not a number or a date, as the others are. Correct "
          "or remove the row."),
        name);
}

bool mg_order_slices(const MgStrings *names, const uint64_t *lines, const MgTextInput *input,
                     MgSliceOrder *order, GError **error)
{
    g_return_val_if_fail(names != NULL && input != NULL && order != NULL, false);
    g_autofree int64_t *positions = g_new0(int64_t, mg_strings_count(names));
    SliceColumn column = {names, mg_strings_count(names), positions};
    *order = (MgSliceOrder){.slices = g_new0(uint32_t, column.count)};

    const bool month_first = place_moments(&column, false);
    const bool day_first = place_moments(&column, true);
    bool are_whole = false;
    if (month_first && day_first) {
        const uint32_t ambiguous = find_ambiguous_date(&column, order);
        if (ambiguous != MG_NONE)
            return mg_text_input_fail(input, lines[ambiguous], error,
                                      _("the date “%s” could begin with the day or with the month. "
                                        "Write dates as 2024-03-25."),
                                      mg_strings_get(names, ambiguous));
    } else if (month_first || day_first) {
        place_moments(&column, day_first);
    } else if (place_numbers(&column, &are_whole)) {
        int64_t lowest = INT64_MAX;
        for (uint32_t i = 0; i < column.count; i++)
            lowest = MIN(lowest, positions[i]);
        if (are_whole && lowest >= 0 && lowest < FIRST_YEAR)
            return use_numbers(&column, lines, input, order, error);
    } else if (check_labels(&column, lines, input, error)) {
        place_labels(&column);
    } else {
        return false;
    }
    lay_on_grid(&column, order);
    label_slices(&column, order);
    return true;
}
