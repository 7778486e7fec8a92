#include "draw/mg-palette.h"

#include "draw/mg-colour.h"

/* For the kinds that fill most of the picture: Masataka Okabe and Kei Ito's set, which people with
 * any form of colour blindness can tell apart. Its yellow is darkened to show on white. */
static const MgColour main_colours[] = {0x0072B2, 0xE69F00, 0x009E73, 0xD55E00,
                                        0x56B4E9, 0xCC79A7, 0xD6C722};
/* For the others: from Paul Tol's sets, made to the same end. */
static const MgColour other_colours[] = {0x44AA99, 0x999933, 0xAA4499, 0xCC6677,
                                         0x5B4FB0, 0x117733, 0xDDCC77, 0x882255,
                                         0x77AADD, 0xEE8866, 0x99AA00, 0x997700};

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

MgColour *mg_palette_new(const MgModel *model, bool honours_trace)
{
    MgColour *colours = g_new0(MgColour, model->n_kinds + 1);
    g_auto(MgIntMap) n_uses = {0};
    bool main_taken[G_N_ELEMENTS(main_colours)] = {false};
    bool other_taken[G_N_ELEMENTS(other_colours)] = {false};
    for (uint32_t kind = 0; kind < model->n_kinds; kind++) {
        if (honours_trace && model->kinds[kind].colour != MG_NONE) {
            colours[kind] = take_shade(model->kinds[kind].colour, &n_uses);
            continue;
        }
        const uint64_t hash = mg_hash_bytes(mg_span(model->kinds[kind].name)) >> 8;
        MgColour colour = take_colour(main_colours, G_N_ELEMENTS(main_colours), main_taken, hash);
        if (colour == MG_NONE)
            colour = take_colour(other_colours, G_N_ELEMENTS(other_colours), other_taken, hash);
        colours[kind] =
            colour != MG_NONE ? colour : other_colours[hash % G_N_ELEMENTS(other_colours)];
    }
    return colours;
}
