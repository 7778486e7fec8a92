/* A study as one HTML file: what stands out, pictures and tables. It has no script, and asks
 * nothing of the network. */
#pragma once

#include "study/mg-result.h"

bool mg_web_page_write(const MgInputs *inputs, const char *path, GError **error);
