#include "trace/mg-repairs.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"

const MgRepairSort *mg_repair_sort_intern(const char *id, const char *message)
{
    static GMutex lock;
    static GData *sorts;
    g_autofree char *key = g_strconcat(id, " ", message, NULL);
    g_mutex_lock(&lock);
    MgRepairSort *sort = g_datalist_get_data(&sorts, key);
    if (sort == NULL) {
        sort = g_new(MgRepairSort, 1);
        *sort = (MgRepairSort){g_intern_string(id), g_intern_string(message)};
        g_datalist_set_data(&sorts, key, sort);
    }
    g_mutex_unlock(&lock);
    return sort;
}

GVariant *mg_repairs_pack(const MgRepairs *repairs)
{
    GVariantBuilder packed = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(MG_REPAIRS_TYPE));
    for (size_t i = 0; i < repairs->length; i++) {
        const MgRepair *repair = &repairs->items[i];
        g_variant_builder_add(
            &packed, "(^ay^aytm@ay)", repair->sort->id, repair->sort->message, repair->count,
            repair->first_place != NULL ? g_variant_new_bytestring(repair->first_place) : NULL);
    }
    return g_variant_builder_end(&packed);
}

MgRepairs mg_repairs_unpack(GVariant *packed)
{
    MgRepairs repairs = {0};
    for (size_t i = 0; i < g_variant_n_children(packed); i++) {
        const char *id = NULL;
        const char *message = NULL;
        guint64 count = 0;
        g_autoptr(GVariant) place = NULL;
        g_variant_get_child(packed, i, "(^&ay^&aytm@ay)", &id, &message, &count, &place);
        mg_vector_push(&repairs,
                       (MgRepair){mg_repair_sort_intern(id, message), count,
                                  place != NULL ? g_variant_dup_bytestring(place, NULL) : NULL});
    }
    return repairs;
}

void mg_repairs_clear(MgRepairs *repairs)
{
    for (size_t i = 0; i < repairs->length; i++)
        g_free(repairs->items[i].first_place);
    g_free(repairs->items);
    *repairs = (MgRepairs){0};
}

static char *describe_place(MgPlace place)
{
    if (place.line == 0)
        return g_strdup(place.file);
    g_autofree char *line = g_strdup_printf("%" G_GUINT64_FORMAT, place.line);
    if (place.counts_bytes)
        return place.file != NULL ? g_strdup_printf(_("byte %s of %s"), line, place.file)
                                  : g_strdup_printf(_("byte %s"), line);
    return place.file != NULL ? g_strdup_printf(_("line %s of %s"), line, place.file)
                              : g_strdup_printf(_("line %s"), line);
}

static bool add_to_known(MgRepairs *repairs, const MgRepairSort *sort, uint64_t count)
{
    for (size_t i = 0; i < repairs->length; i++) {
        if (repairs->items[i].sort == sort) {
            repairs->items[i].count += count;
            return true;
        }
    }
    return false;
}

void mg_repairs_add(MgRepairs *repairs, const MgRepairSort *sort, uint64_t count, MgPlace place)
{
    if (count > 0 && !add_to_known(repairs, sort, count))
        mg_vector_push(repairs, (MgRepair){sort, count, describe_place(place)});
}

void mg_repairs_remove(MgRepairs *repairs, const MgRepairSort *sort)
{
    size_t n_kept = 0;
    for (size_t i = 0; i < repairs->length; i++) {
        if (repairs->items[i].sort == sort)
            g_free(repairs->items[i].first_place);
        else
            repairs->items[n_kept++] = repairs->items[i];
    }
    repairs->length = n_kept;
}

void mg_repairs_merge(MgRepairs *repairs, MgRepairs *others)
{
    for (size_t i = 0; i < others->length; i++) {
        MgRepair *other = &others->items[i];
        if (!add_to_known(repairs, other->sort, other->count))
            mg_vector_push(repairs, (MgRepair){other->sort, other->count,
                                               g_steal_pointer(&other->first_place)});
    }
    mg_repairs_clear(others);
}

char *mg_repair_dup_extent(const MgRepair *repair)
{
    g_autofree char *count = mg_text_format_count(repair->count);
    if (repair->first_place == NULL)
        return g_strdup_printf(ngettext("%s time", "%s times", repair->count), count);
    return g_strdup_printf(ngettext("%s time, at %s", "%s times, first at %s", repair->count),
                           count, repair->first_place);
}
