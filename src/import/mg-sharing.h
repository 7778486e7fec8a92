/* Shares the inputs of one import among a team. What makes one resource stays together: a file, or
 * everything about the threads of one host. The OTF2 reader shares out its locations itself. */
#pragma once

#include "base/mg-team.h"
#include "import/mg-survey.h"

/* Sets the items' `is_left_to_others`, and keeps of each CTF item only this process's folders. */
void mg_share_items(MgSurvey *survey, const MgTeam *team);
/* Makes the builder span the time that all the team's builders do. */
bool mg_share_span(MgBuilder *builder, const MgTeam *team, GError **error);
