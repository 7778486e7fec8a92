/* The words for a matrix of messages. All results are plain text, newly allocated. */
#pragma once

#include "messages/mg-matrix.h"

/* "1,200", "52.8 MB" or "3.2 ms". */
char *mg_describe_weight(double amount, MgWeighing weighing);
/* "alpha-3 → rank-12". */
char *mg_describe_block(const MgTraffic *traffic, const MgTrafficBlock *block);
/* "1,200 messages · 52.8 MB · 3.2 ms of waiting". */
char *mg_describe_volume(const MgTraffic *traffic, MgVolume volume);
/* Its level and its total; or why it has nothing to show. */
char *mg_describe_matrix(const MgMatrix *matrix);
/* Whether any part has an amount to draw. */
bool mg_matrix_has_amounts(const MgMatrix *matrix);
