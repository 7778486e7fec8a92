/* The formats that Margay knows and does not read. Each function returns the translated rest of a
 * sentence, after the file's name, that names the format and a way on; or else NULL. */
#pragma once

#include "import/mg-reader.h"

/* By marks that no file of our own formats has. */
const char *mg_foreign_detect(MgHead head);
/* By weaker signs too, such as the file's name, for a file that no reader recognises. */
const char *mg_foreign_guess(const char *path, MgHead head);

bool mg_head_is_binary(MgHead head);
