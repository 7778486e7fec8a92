/* Groups of anomalous requests in words. */
#pragma once

#include "requests/mg-request-data.h"

/* "40 odd requests of GET /product". */
char *mg_odd_group_dup_title(const MgRequests *requests, const MgOddGroup *group);
/* Its worst request, its victims and what sets it apart. */
char *mg_odd_group_dup_account(const MgRequests *requests, const MgOddGroup *group);
char *mg_describe_odd_group(const MgRequests *requests, const MgOddGroup *group);
