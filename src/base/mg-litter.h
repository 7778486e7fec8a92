/* Temporary files and folders, which must go even if the process ends in a hurry. */
#pragma once

/* Borrows `path` until it is forgotten. Add a template before g_mkstemp() or g_mkdtemp() fills it
 * in, so that there is no moment at which the file is unknown. */
void mg_litter_add(const char *path);
/* Takes the pointer that was added; any other is ignored. */
void mg_litter_forget(const char *path);

/* Removes a file, or a folder and all in it. Links are removed, never followed. */
void mg_litter_remove(const char *path);
/* Removes all that was added. A signal handler may call it, and must then end the process. */
void mg_litter_sweep(void);
