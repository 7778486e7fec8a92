#include "draw/mg-draw-list.h"

#include "base/mg-text.h"

/* No label is wide enough for more, and a name can be megabytes long. */
#define MAX_LABEL_CHARACTERS 300

void mg_draw_list_reset(MgDrawList *list)
{
    list->boxes.length = 0;
    list->lines.length = 0;
    list->points.length = 0;
    list->labels.length = 0;
    if (list->text != NULL)
        g_string_truncate(list->text, 0);
}

void mg_draw_list_clear(MgDrawList *list)
{
    g_free(list->boxes.items);
    g_free(list->lines.items);
    g_free(list->points.items);
    g_free(list->labels.items);
    if (list->text != NULL)
        g_string_free(list->text, TRUE);
    *list = (MgDrawList){0};
}

static inline int32_t snap(double coordinate)
{
    return (int32_t)(coordinate + 0.5);
}

void mg_draw_box(MgDrawList *list, MgRect rect, MgColour colour, MgHatch hatch)
{
    const int32_t left = snap(rect.x);
    const int32_t top = snap(rect.y);
    mg_vector_push(&list->boxes, (MgBox){left, top, MAX(snap(rect.x + rect.width), left + 1),
                                         MAX(snap(rect.y + rect.height), top + 1), colour, hatch});
}

void mg_draw_line(MgDrawList *list, MgColour colour, double width)
{
    mg_vector_push(&list->lines, (MgLine){list->points.length, 0, width, colour});
}

void mg_draw_point(MgDrawList *list, double x, double y)
{
    mg_vector_push(&list->points, (MgPoint){x, y});
    mg_vector_last(&list->lines).n_points++;
}

void mg_draw_label(MgDrawList *list, MgRect rect, MgColour colour, uint32_t style, const char *text)
{
    if (list->text == NULL)
        list->text = g_string_new(NULL);
    mg_vector_push(&list->labels, (MgLabel){rect, list->text->len, colour, style});
    g_autofree char *shortened = mg_text_dup_shortened(text, MAX_LABEL_CHARACTERS);
    g_string_append_len(list->text, shortened, (gssize)strlen(shortened) + 1);
}

void mg_draw_list_append(MgDrawList *list, const MgDrawList *other, int32_t across)
{
    for (size_t i = 0; i < other->boxes.length; i++) {
        mg_vector_push(&list->boxes, other->boxes.items[i]);
        mg_vector_last(&list->boxes).left += across;
        mg_vector_last(&list->boxes).right += across;
    }
    for (size_t i = 0; i < other->lines.length; i++) {
        const MgLine *line = &other->lines.items[i];
        mg_draw_line(list, line->colour, line->width);
        for (size_t at = line->first_point; at < line->first_point + line->n_points; at++)
            mg_draw_point(list, other->points.items[at].x + across, other->points.items[at].y);
    }
    for (size_t i = 0; i < other->labels.length; i++) {
        MgLabel label = other->labels.items[i];
        label.rect.x += across;
        mg_draw_label(list, label.rect, label.colour, label.style, other->text->str + label.offset);
    }
}
