#include "query/mg-sql-plan.h"

#include <math.h>

/* Each condition is a letter in the plan's text. */
#define IS_RESOURCE 'r'
#define IS_NAME 'n'
#define STARTS_AT 's'
#define STARTS_BEFORE 'b'
#define STARTS_AFTER 'a'
#define ENDS_AFTER 'e'
#define BY_NAME 1
/* Guesses at what a condition leaves of the rows. */
#define SHARE_OF_ONE 0.01
#define SHARE_OF_RANGE 0.2
/* No time of a trace lies beyond this, either way. */
#define FARTHEST 0x1.8p62

/* 0 if it is of no use. A link may end before it starts. */
static char classify(const MgRecordTable *table, sqlite3_index_info *plan, int at)
{
    const struct sqlite3_index_constraint *condition = &plan->aConstraint[at];
    if (!condition->usable || condition->iColumn < 0)
        return 0;
    const MgSqlColumn column = table->columns[condition->iColumn];
    const bool is_equal = condition->op == SQLITE_INDEX_CONSTRAINT_EQ;
    const bool is_above =
        condition->op == SQLITE_INDEX_CONSTRAINT_GT || condition->op == SQLITE_INDEX_CONSTRAINT_GE;
    const bool is_below =
        condition->op == SQLITE_INDEX_CONSTRAINT_LT || condition->op == SQLITE_INDEX_CONSTRAINT_LE;
    if ((column == MG_SQL_RESOURCE || column == MG_SQL_NAME) && is_equal &&
        g_ascii_strcasecmp(sqlite3_vtab_collation(plan, at), "BINARY") == 0)
        return column == MG_SQL_RESOURCE ? IS_RESOURCE : IS_NAME;
    if (column == MG_SQL_START)
        return is_equal ? STARTS_AT : is_above ? STARTS_AFTER : is_below ? STARTS_BEFORE : 0;
    if (column == MG_SQL_END && table->type != MG_ITEM_LINK)
        return is_above || is_equal ? ENDS_AFTER : is_below ? STARTS_BEFORE : 0;
    return 0;
}

int mg_sql_make_plan(const MgRecordTable *table, double n_rows, sqlite3_index_info *plan)
{
    char *conditions = plan->idxStr = sqlite3_malloc(plan->nConstraint + 1);
    if (conditions == NULL)
        return SQLITE_NOMEM;
    plan->needToFreeIdxStr = true;
    int count = 0;
    double n_scanned = n_rows;
    double n_kept = n_rows;
    for (int i = 0; i < plan->nConstraint; i++) {
        const char sort = classify(table, plan, i);
        if (sort == 0)
            continue;
        conditions[count] = sort;
        plan->aConstraintUsage[i].argvIndex = ++count;
        const double share = sort == IS_RESOURCE || sort == IS_NAME || sort == STARTS_AT
                                 ? SHARE_OF_ONE
                                 : SHARE_OF_RANGE;
        /* A name is not looked up, but tested far faster than SQLite would. */
        n_scanned *= sort == IS_NAME ? SHARE_OF_RANGE : share;
        n_kept *= share;
    }
    conditions[count] = '\0';
    plan->orderByConsumed = count == 0 && table->type != MG_ITEM_LINK &&
                            !table->takes_samples_only && plan->nOrderBy == 1 &&
                            !plan->aOrderBy->desc && plan->aOrderBy->iColumn >= 0 &&
                            table->columns[plan->aOrderBy->iColumn] == MG_SQL_NAME;
    plan->idxNum = plan->orderByConsumed ? BY_NAME : 0;
    plan->estimatedCost = n_scanned + 1;
    plan->estimatedRows = (sqlite3_int64)n_kept + 1;
    return SQLITE_OK;
}

static void take_text(MgSqlContext *context, char sort, const char *text, MgScanBounds *bounds)
{
    uint32_t *wanted = sort == IS_RESOURCE ? &bounds->resource : &bounds->kind;
    *wanted = sort == IS_RESOURCE ? mg_path_book_find(&context->paths, text)
                                  : mg_strings_find(&context->trace->kinds, mg_span(text));
    bounds->is_empty |= *wanted == MG_NONE;
}

static void take_time(char sort, sqlite3_value *value, MgScanBounds *bounds)
{
    const long double time = CLAMP(sqlite3_value_type(value) == SQLITE_INTEGER
                                       ? (long double)sqlite3_value_int64(value)
                                       : (long double)sqlite3_value_double(value),
                                   -FARTHEST, FARTHEST);
    if (sort == STARTS_AT || sort == STARTS_AFTER)
        bounds->first_start = MAX(bounds->first_start, (MgTime)floorl(time));
    if (sort == STARTS_AT || sort == STARTS_BEFORE)
        bounds->last_start = MIN(bounds->last_start, (MgTime)ceill(time));
    if (sort == ENDS_AFTER)
        bounds->first_end = MAX(bounds->first_end, (MgTime)floorl(time));
}

/* A value of another type than its column's is left to SQLite's rules. */
MgScanBounds mg_sql_read_plan(MgSqlContext *context, int number, const char *conditions,
                              sqlite3_value **values)
{
    MgScanBounds bounds = {false, MG_NONE,          MG_NONE, (MgTime)-FARTHEST, (MgTime)FARTHEST,
                           0,     number == BY_NAME};
    for (size_t i = 0; conditions[i] != '\0'; i++) {
        const int type = sqlite3_value_type(values[i]);
        const bool is_of_text = conditions[i] == IS_RESOURCE || conditions[i] == IS_NAME;
        if (is_of_text && type == SQLITE_TEXT)
            take_text(context, conditions[i], (const char *)sqlite3_value_text(values[i]), &bounds);
        else if (!is_of_text && (type == SQLITE_INTEGER || type == SQLITE_FLOAT))
            take_time(conditions[i], values[i], &bounds);
    }
    return bounds;
}
