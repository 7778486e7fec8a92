/* Who sends to whom in the selection, and the messages of one part of that matrix. */
#pragma once

#include "messages/mg-matrix.h"
#include "study/results/mg-aggregate-results.h"

extern const MgSetting mg_weigh_setting;

/* At the study's p. */
MG_DECLARE_RESULT(matrix, MgMatrix)
/* The user's pick: a block of the traffic. The first, which is the whole, stands for none. */
extern const MgResultType mg_chosen_block_result;
static inline uint32_t mg_get_chosen_block(const MgInputs *inputs)
{
    return GPOINTER_TO_UINT(mg_inputs_get(inputs, &mg_chosen_block_result));
}

/* The first messages of the chosen block. */
typedef struct {
    const MgTraffic *traffic;
    uint32_t block;
    MgLinkRows rows;
} MgMessageList;

MG_DECLARE_RESULT(message_list, MgMessageList)
