#include "draw/mg-palette.h"

#include "derive/mg-kind-names.h"
#include "draw/mg-colour.h"
#include "study/results/mg-look-settings.h"

/* For the kinds that fill most of the picture: Masataka Okabe and Kei Ito's set, which people with
 * any form of colour blindness can tell apart. Its yellow is darkened to show on white. */
static const MgColour main_colours[] = {0x0072B2, 0xE69F00, 0x009E73, 0xD55E00,
                                        0x56B4E9, 0xCC79A7, 0xD6C722};
/* For the others: from Paul Tol's sets, made to the same end. */
static const MgColour other_colours[] = {0x44AA99, 0x999933, 0xAA4499, 0xCC6677,
                                         0x5B4FB0, 0x117733, 0xDDCC77, 0x882255,
                                         0x77AADD, 0xEE8866, 0x99AA00, 0x997700};

/* Kinds past those are many and small. They are dulled, so as not to pass for the large ones. */
#define DULL_COLOUR 0x9A9A9E
#define DULLNESS 0.5

MgColour mg_palette_get_numbered(uint32_t number)
{
    return number == MG_NONE ? DULL_COLOUR
           : number < G_N_ELEMENTS(main_colours)
               ? main_colours[number]
               : other_colours[(number - G_N_ELEMENTS(main_colours)) % G_N_ELEMENTS(other_colours)];
}

/* The colour that the name points at, or the next that no larger kind has taken. */
static MgColour take_colour(const MgColour *colours, size_t count, bool *is_taken, uint64_t hash)
{
    for (size_t i = 0; i < count; i++) {
        const size_t at = (hash + i) % count;
        if (!is_taken[at]) {
            is_taken[at] = true;
            return colours[at];
        }
    }
    return MG_NONE;
}

/* StarPU gives all its tasks one green. Kinds that share a colour get lighter and darker shades. */
static MgColour take_shade(MgColour given, MgIntMap *n_uses)
{
    static const double lightenings[] = {0, 0.45, -0.38, 0.22, -0.2, 0.65, -0.55};
    const uint32_t use = mg_int_map_get(n_uses, given) + 1; /* MG_NONE wraps to 0 */
    mg_int_map_set(n_uses, given, use);
    const double lightening = lightenings[use % G_N_ELEMENTS(lightenings)];
    return mg_colour_blend(mg_colour_temper(given), lightening > 0 ? 0xFFFFFF : 0, ABS(lightening));
}

typedef struct {
    bool honours_trace;
    MgStrings names;
    MG_VECTOR(MgColour) colours; /* by name */
    MgIntMap n_uses;
    bool main_taken[G_N_ELEMENTS(main_colours)];
    bool other_taken[G_N_ELEMENTS(other_colours)];
} ColourChooser;

/* A name keeps the first colour that it gets. `is_counted`: whether it competes with those of the
 * overview. */
static MgColour choose_colour(ColourChooser *chooser, const char *name, MgColour given,
                              bool is_counted)
{
    g_autofree char *common = mg_kind_dup_common_name(name);
    const MgStringId id = mg_strings_intern(&chooser->names, mg_span(common));
    if (id < chooser->colours.length)
        return chooser->colours.items[id];
    const uint64_t hash = mg_hash_bytes(mg_span(common)) >> 8;
    MgColour colour =
        chooser->honours_trace && given != MG_NONE ? take_shade(given, &chooser->n_uses) : MG_NONE;
    if (colour == MG_NONE && is_counted)
        colour = take_colour(main_colours, G_N_ELEMENTS(main_colours), chooser->main_taken, hash);
    if (colour == MG_NONE)
        colour =
            take_colour(other_colours, G_N_ELEMENTS(other_colours), chooser->other_taken, hash);
    if (colour == MG_NONE)
        colour = mg_colour_blend(other_colours[hash % G_N_ELEMENTS(other_colours)], DULL_COLOUR,
                                 is_counted ? DULLNESS : 0);
    mg_vector_push(&chooser->colours, colour);
    return colour;
}

static void paint_largest_first(ColourChooser *chooser, const MgModel *whole)
{
    g_autofree uint32_t *order = mg_model_dup_kinds_by_total(whole);
    for (uint32_t i = 0; i < whole->n_kinds + whole->n_hidden_kinds; i++)
        choose_colour(chooser, whole->kinds[order[i]].name, whole->kinds[order[i]].colour, true);
}

static void paint_as_chosen(ColourChooser *chooser, const char *const *chosen)
{
    for (const char *const *text = chosen; text != NULL && *text != NULL; text++) {
        MgSpan span = {0};
        MgColour colour = 0;
        mg_colour_choice_parse(*text, &span, &colour);
        g_autofree char *name = g_strndup(span.data, span.length);
        g_autofree char *common = mg_kind_dup_common_name(name);
        const MgStringId id = mg_strings_intern(&chooser->names, mg_span(common));
        mg_vector_cover(&chooser->colours, id, 0);
        chooser->colours.items[id] = colour;
    }
}

MgPalette *mg_palette_new(const MgModel *whole, const MgModel *model, MgPaletteOptions options)
{
    g_return_val_if_fail(whole != NULL && model != NULL, NULL);
    const MgModel *first_run = options.first_run;
    ColourChooser chooser = {!options.ignores_trace};
    paint_largest_first(&chooser, first_run != NULL ? first_run : whole);
    paint_as_chosen(&chooser, options.chosen);
    for (MgKindId kind = 0; first_run != NULL && kind < mg_strings_count(&first_run->trace->kinds);
         kind++)
        choose_colour(&chooser, mg_kind_map_get_name(&first_run->kind_map, kind),
                      first_run->trace->kind_colours[kind], false);
    if (first_run != NULL)
        paint_largest_first(&chooser, whole);

    const uint32_t n_trace_kinds = mg_strings_count(&model->trace->kinds);
    MgPalette *palette = g_new(MgPalette, 1);
    *palette = (MgPalette){g_new0(MgColour, model->n_kinds + model->n_hidden_kinds + 1),
                           g_new0(MgColour, n_trace_kinds + 1)};
    for (uint32_t kind = 0; kind < model->n_kinds + model->n_hidden_kinds; kind++)
        palette->of_model_kind[kind] =
            choose_colour(&chooser, model->kinds[kind].name, model->kinds[kind].colour, true);
    for (MgKindId kind = 0; kind < n_trace_kinds; kind++)
        palette->of_trace_kind[kind] =
            choose_colour(&chooser, mg_kind_map_get_name(&model->kind_map, kind),
                          model->trace->kind_colours[kind], false);
    mg_strings_clear(&chooser.names);
    g_free(chooser.colours.items);
    mg_int_map_clear(&chooser.n_uses);
    return palette;
}

void mg_palette_free(MgPalette *palette)
{
    g_free(palette->of_model_kind);
    g_free(palette->of_trace_kind);
    g_free(palette);
}
