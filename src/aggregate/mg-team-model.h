/* A model that a team cuts from the shares of a trace. The leader makes it from the outline as from
 * any trace, except that each process cuts its own lanes into series; so the result is the same. */
#pragma once

#include "aggregate/mg-model.h"
#include "trace/mg-outline.h"

MgModel *mg_team_model_lead(const MgTeam *team, const MgOutline *outline,
                            const MgModelOptions *options, MgProgress *progress, GError **error);
/* What the others do meanwhile, with the same options. */
bool mg_team_model_help(const MgTeam *team, MgTrace *share, const MgModelOptions *options,
                        MgProgress *progress, GError **error);
