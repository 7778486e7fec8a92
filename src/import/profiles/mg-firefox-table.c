#include "import/profiles/mg-firefox-table.h"

#include "base/mg-text.h"

MgFirefoxColumn mg_firefox_open_column(MgJson table, const char *name)
{
    const char *const keys[] = {"schema", "data", name, NULL};
    MgJson members[3];
    mg_json_pick(table, keys, members);
    int64_t place = 0;
    if (members[0].type != MG_JSON_OBJECT)
        return (MgFirefoxColumn){mg_json_enter_list(members[2]), -1};
    const bool is_there =
        mg_text_parse_integer(mg_json_find(members[0], name).text, &place) && place >= 0;
    return (MgFirefoxColumn){mg_json_enter_list(is_there ? members[1] : (MgJson){0}), place};
}

bool mg_firefox_next_cell(MgFirefoxColumn *column, MgJson *cell)
{
    MgJson item;
    *cell = (MgJson){MG_JSON_ABSENT, mg_span("")};
    if (!mg_json_next_item(&column->cursor, &item))
        return false;
    /* A row may leave out its last cells. */
    MgJsonCursor row = mg_json_enter_list(item);
    for (int64_t i = 0; i <= column->place; i++) {
        if (!mg_json_next_item(&row, &item))
            return true;
    }
    *cell = item;
    return true;
}

size_t mg_firefox_get_index(MgJson cell)
{
    int64_t index = 0;
    return mg_text_parse_integer(cell.text, &index) && index >= 0 ? (size_t)index : SIZE_MAX;
}

size_t mg_firefox_next_index(MgFirefoxColumn *column)
{
    MgJson cell;
    mg_firefox_next_cell(column, &cell);
    return mg_firefox_get_index(cell);
}
