#include "report/mg-describe-messages.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "report/mg-describe.h"

#include <math.h>

/* Under this many, a mean count keeps a fraction. */
#define FEW 10

char *mg_describe_weight(double amount, MgWeighing weighing)
{
    const double whole = MIN(round(amount), 0x1p62);
    if (weighing == MG_WEIGH_BYTES)
        return g_format_size((guint64)whole);
    if (weighing == MG_WEIGH_WAITING)
        return mg_time_format((MgTime)whole);
    return amount < FEW ? g_strdup_printf("%.2g", amount) : mg_text_format_count((uint64_t)whole);
}

static char *describe_node(const MgModel *model, MgNodeId node)
{
    return node > 0 ? mg_describe_siblings(model, node, node) : g_strdup(_("all"));
}

char *mg_describe_block(const MgTraffic *traffic, const MgTrafficBlock *block)
{
    g_return_val_if_fail(traffic != NULL && block != NULL, NULL);
    g_autofree char *from = describe_node(traffic->model, block->nodes[MG_LINK_SOURCE]);
    g_autofree char *to = describe_node(traffic->model, block->nodes[MG_LINK_TARGET]);
    return g_strconcat(from, " → ", to, NULL);
}

char *mg_describe_volume(const MgTraffic *traffic, MgVolume volume)
{
    g_return_val_if_fail(traffic != NULL, NULL);
    g_autofree char *count = mg_text_format_count(volume.count);
    g_autofree char *bytes = mg_describe_weight(volume.bytes, MG_WEIGH_BYTES);
    g_autofree char *waiting = mg_time_format(volume.waiting);
    GString *text = g_string_new(NULL);
    g_string_printf(text, ngettext("%s message", "%s messages", volume.count), count);
    if (traffic->n_sized > 0)
        g_string_append_printf(text, " · %s", bytes);
    g_string_append(text, " · ");
    g_string_append_printf(text, _("%s of waiting"), waiting);
    return g_string_free(text, FALSE);
}

bool mg_matrix_has_amounts(const MgMatrix *matrix)
{
    g_return_val_if_fail(matrix != NULL, false);
    return matrix->parts.length > 0 &&
           mg_volume_weigh(mg_matrix_get_part(matrix, 0)->volume, matrix->weighing) > 0;
}

char *mg_describe_matrix(const MgMatrix *matrix)
{
    g_return_val_if_fail(matrix != NULL, NULL);
    const MgTraffic *traffic = matrix->traffic;
    if (traffic->blocks.length > 0 && matrix->weighing == MG_WEIGH_BYTES && traffic->n_sized == 0)
        return g_strdup(_("The trace does not give the sizes of its messages."));
    if (traffic->blocks.length > 0 && matrix->weighing == MG_WEIGH_WAITING &&
        !mg_matrix_has_amounts(matrix))
        return g_strdup(_("Nobody waits for a message here."));
    if (!mg_matrix_has_amounts(matrix))
        return g_strdup(_("No messages are recorded here."));
    g_autofree char *level =
        mg_describe_merit(&(MgMerit){matrix->parts.length, .information = 1 - matrix->loss});
    g_autofree char *total = mg_describe_volume(traffic, traffic->blocks.items[0].volume);
    return g_strconcat(total, " · ", level, NULL);
}
