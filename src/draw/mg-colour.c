#include "draw/mg-colour.h"

#include <math.h>

/* In Björn Ottosson's Oklab space. */
#define MIN_LIGHTNESS 0.50
#define MAX_LIGHTNESS 0.78
#define MAX_CHROMA 0.16
#define CHROMA_KEPT 0.85

MgColour mg_colour_blend(MgColour from, MgColour to, double amount)
{
    const uint32_t weight = (uint32_t)(amount * 256 + 0.5);
    const uint32_t red_blue = (from & 0xFF00FF) * (256 - weight) + (to & 0xFF00FF) * weight;
    const uint32_t green = (from & 0x00FF00) * (256 - weight) + (to & 0x00FF00) * weight;
    return (red_blue >> 8 & 0xFF00FF) | (green >> 8 & 0x00FF00);
}

static void transform(const double matrix[3][3], double *vector)
{
    const double in[3] = {vector[0], vector[1], vector[2]};
    for (int row = 0; row < 3; row++)
        vector[row] = matrix[row][0] * in[0] + matrix[row][1] * in[1] + matrix[row][2] * in[2];
}

static void to_oklab(MgColour colour, double *lab)
{
    static const double to_cones[3][3] = {{0.4122214708, 0.5363325363, 0.0514459929},
                                          {0.2119034982, 0.6806995451, 0.1073969566},
                                          {0.0883024619, 0.2817188376, 0.6299787005}};
    static const double to_lab[3][3] = {{0.2104542553, 0.7936177850, -0.0040720468},
                                        {1.9779984951, -2.4285922050, 0.4505937099},
                                        {0.0259040371, 0.7827717662, -0.8086757660}};
    for (int i = 0; i < 3; i++) {
        const double channel = mg_colour_get_channel(colour, i);
        lab[i] = channel <= 0.04045 ? channel / 12.92 : pow((channel + 0.055) / 1.055, 2.4);
    }
    transform(to_cones, lab);
    for (int i = 0; i < 3; i++)
        lab[i] = cbrt(lab[i]);
    transform(to_lab, lab);
}

static MgColour from_oklab(double *lab)
{
    static const double to_cones[3][3] = {{1, 0.3963377774, 0.2158037573},
                                          {1, -0.1055613458, -0.0638541728},
                                          {1, -0.0894841775, -1.2914855480}};
    static const double to_rgb[3][3] = {{4.0767416621, -3.3077115913, 0.2309699292},
                                        {-1.2684380046, 2.6097574011, -0.3413193965},
                                        {-0.0041960863, -0.7034186147, 1.7076147010}};
    transform(to_cones, lab);
    for (int i = 0; i < 3; i++)
        lab[i] = lab[i] * lab[i] * lab[i];
    transform(to_rgb, lab);
    MgColour colour = 0;
    for (int i = 0; i < 3; i++) {
        const double linear = CLAMP(lab[i], 0, 1);
        const double channel =
            linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
        colour = colour << 8 | (MgColour)lround(255 * channel);
    }
    return colour;
}

MgColour mg_colour_temper(MgColour colour)
{
    double lab[3];
    to_oklab(colour, lab);
    const double chroma = hypot(lab[1], lab[2]);
    if (lab[0] >= MIN_LIGHTNESS && lab[0] <= MAX_LIGHTNESS && chroma <= MAX_CHROMA)
        return colour;
    /* Compressing, rather than clamping, keeps yellow lighter than cyan, and cyan than green. */
    lab[0] = MIN_LIGHTNESS + (MAX_LIGHTNESS - MIN_LIGHTNESS) * pow(lab[0], 3);
    const double factor = MIN(CHROMA_KEPT, MAX_CHROMA / MAX(chroma, 1e-9));
    lab[1] *= factor;
    lab[2] *= factor;
    return from_oklab(lab);
}

MgColour mg_colour_get_ink(MgColour background)
{
    const double brightness = 0.299 * mg_colour_get_channel(background, 0) +
                              0.587 * mg_colour_get_channel(background, 1) +
                              0.114 * mg_colour_get_channel(background, 2);
    return brightness > 0.48 ? 0x18181B : 0xFFFFFF;
}
