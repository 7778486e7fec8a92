/* Who talks to whom. Descriptors are followed through dup, fork, close and reuse to the endpoints
 * behind them, and endpoints are paired. */
#pragma once

#include "derive/channels/mg-ends.h"

/* Gives each step its target. */
void mg_channels_init(MgChannels *channels, MgSteps *steps, const MgEvidence *evidence);
void mg_channels_clear(MgChannels *channels);

/* For calls that have no descriptors. */
void mg_channels_pair_by_order(MgChannels *channels, MgSteps *steps);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgChannels, mg_channels_clear)
