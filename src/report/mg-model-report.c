#include "report/mg-model-report.h"

#include "base/mg-i18n.h"

void mg_report_model_facts(MgWriter *writer, const MgModel *model)
{
    mg_writer_put(writer, (MgName){"measure", N_("Measure")},
                  MG_TEXT(mg_measure_get_name(model->measure)));
    mg_writer_put(writer, (MgName){"leaves", N_("Resources")},
                  MG_INTEGER(model->nodes[0].n_leaves));
    mg_writer_put(writer, (MgName){"slices", N_("Slices")}, MG_INTEGER(model->n_slices));
    mg_writer_put(writer, (MgName){"origin_ns"}, MG_TIME(model->trace->origin));
    mg_writer_put(writer, (MgName){"from_ns"}, MG_TIME(model->bounds[0]));
    mg_writer_put(writer, (MgName){"to_ns"}, MG_TIME(model->bounds[model->n_slices]));
}

static void put_quality(MgWriter *writer, const MgQuality *quality)
{
    mg_writer_put(writer, (MgName){"mode", N_("Mode")}, MG_TEXT(mg_mode_get_name(quality->mode)));
    mg_report_model_facts(writer, quality->model);
    mg_writer_put(writer, (MgName){"raw", quality->is_raw ? N_("In bits") : NULL},
                  MG_TRUTH(quality->is_raw));
    mg_writer_put(writer, (MgName){"wanted_slices"}, MG_INTEGER(quality->model->n_wanted_slices));
    mg_writer_put(writer, (MgName){"merged_levels"}, MG_INTEGER(quality->n_merged_levels));
}

static bool is_slice_empty(const MgModel *model, uint32_t slice)
{
    const MgNode *root = &model->nodes[0];
    for (uint32_t i = 0; i < root->n_series; i++) {
        if (mg_model_get_values(model, root->first_series + i)[slice] > 0)
            return false;
    }
    return true;
}

/* Zeros are left out, except those that keep an empty leaf or an empty end in the table. */
static void report_leaf(MgWriter *writer, const MgModel *model, MgNodeId id)
{
    const MgNode *node = &model->nodes[id];
    g_autofree char *path = mg_model_dup_path(model, id);
    const char *any_kind = model->n_kinds > 0 ? model->kinds[0].name : "";
    const uint32_t last = model->n_slices - 1;
    if (node->n_series == 0 || (node->first_leaf == 0 && is_slice_empty(model, 0)))
        mg_writer_add_row(writer,
                          (MgValue[]){MG_TEXT(path), MG_TEXT(any_kind), MG_INTEGER(0), MG_REAL(0)});
    for (size_t series = node->first_series; series < node->first_series + node->n_series;
         series++) {
        const char *kind = model->kinds[model->series_kinds[series]].name;
        const double *values = mg_model_get_values(model, series);
        for (uint32_t slice = 0; slice <= last; slice++) {
            if (values[slice] > 0)
                mg_writer_add_row(writer, (MgValue[]){MG_TEXT(path), MG_TEXT(kind),
                                                      MG_INTEGER(slice), MG_REAL(values[slice])});
        }
    }
    if (node->first_leaf == 0 && last > 0 && is_slice_empty(model, last))
        mg_writer_add_row(
            writer, (MgValue[]){MG_TEXT(path), MG_TEXT(any_kind), MG_INTEGER(last), MG_REAL(0)});
}

void mg_report_model(MgWriter *writer, const MgModel *model)
{
    static const MgName columns[] = {{"resource"}, {"kind"}, {"slice"}, {"value"}};
    mg_report_model_facts(writer, model);
    mg_writer_begin_table(writer, "cells", columns, G_N_ELEMENTS(columns));
    for (MgNodeId node = 0; node < model->n_nodes; node++) {
        if (mg_model_is_leaf(model, node))
            report_leaf(writer, model, node);
    }
    mg_writer_end_table(writer);
}

static MgValue get_shares(GString *json, const MgModel *model, MgMix *mix)
{
    mg_mix_sort(mix);
    g_string_assign(json, "{");
    for (size_t i = 0; i < mix->amounts.length; i++) {
        g_string_append(json, i > 0 ? ", " : "");
        mg_value_append_json(json, MG_TEXT(model->kinds[mix->amounts.items[i].kind].name));
        g_string_append(json, ": ");
        mg_value_append_json(json, MG_SHARE(mg_mix_get_share(mix, mix->amounts.items[i])));
    }
    return MG_JSON(g_string_append_c(json, '}')->str);
}

void mg_report_partition(MgWriter *writer, const MgQuality *quality, const MgPartition *partition,
                         bool with_shares)
{
    const MgModel *model = quality->model;
    const MgMerit *merit = &partition->merit;
    put_quality(writer, quality);
    mg_writer_put(writer, (MgName){"p", N_("p")}, MG_REAL(partition->p));
    mg_writer_put(writer, (MgName){"part_count", N_("Aggregates")}, MG_INTEGER(merit->n_parts));
    mg_writer_put(writer, (MgName){"gain", N_("Gain")}, MG_REAL(merit->gain));
    mg_writer_put(writer, (MgName){"loss", N_("Loss")}, MG_REAL(merit->loss));
    mg_writer_put(writer, (MgName){"information", N_("Information kept")},
                  MG_SHARE(merit->information));

    const bool is_table = mg_trace_is_table(model->trace);
    const MgName columns[] = {{"resource", N_("Resource")},
                              {"leaves"},
                              {"first_slice", N_("First slice")},
                              {"last_slice", N_("Last slice")},
                              {"start_ns", is_table ? NULL : N_("Start")},
                              {"end_ns", is_table ? NULL : N_("End")},
                              {"dominant", N_("Mostly")},
                              {"share", N_("Share")},
                              {"shares", N_("All shares")}};
    mg_writer_begin_table(writer, "parts", columns, G_N_ELEMENTS(columns) - !with_shares);
    g_auto(MgMix) mix = {0};
    g_autoptr(GString) shares = g_string_new(NULL);
    for (const MgPart *part = partition->parts; part < partition->parts + merit->n_parts; part++) {
        g_autofree char *path = mg_model_dup_path(model, part->node);
        mg_mix_fill(&mix, model, mg_part_get_area(model, *part));
        mg_writer_add_row(
            writer,
            (MgValue[]){MG_TEXT(path), MG_INTEGER(mix.n_leaves), MG_INTEGER(part->first_slice),
                        MG_INTEGER(part->last_slice), MG_TIME(model->bounds[part->first_slice]),
                        MG_TIME(model->bounds[part->last_slice + 1]),
                        mix.total > 0 ? MG_TEXT(model->kinds[mix.dominant.kind].name) : MG_NOTHING,
                        MG_SHARE(mg_mix_get_share(&mix, mix.dominant)),
                        with_shares ? get_shares(shares, model, &mix) : MG_NOTHING});
    }
    mg_writer_end_table(writer);
}

void mg_report_levels(MgWriter *writer, const MgLevels *levels, size_t count)
{
    static const MgName columns[] = {
        {"p_from", N_("From p")}, {"p_to", N_("To p")}, {"parts", N_("Aggregates")},
        {"gain", N_("Gain")},     {"loss", N_("Loss")}, {"information", N_("Information kept")}};
    put_quality(writer, levels->quality);
    mg_writer_put(writer, (MgName){"complete", N_("Down to p = 0")},
                  MG_TRUTH(count >= levels->list.length));
    mg_writer_begin_table(writer, "levels", columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; i < MIN(count, levels->list.length); i++) {
        const MgLevel *level = &levels->list.items[i];
        mg_writer_add_row(
            writer, (MgValue[]){MG_REAL(level->p_from), MG_REAL(level->p_to),
                                MG_INTEGER(level->merit.n_parts), MG_REAL(level->merit.gain),
                                MG_REAL(level->merit.loss), MG_SHARE(level->merit.information)});
    }
    mg_writer_end_table(writer);
}
