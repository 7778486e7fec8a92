#pragma once

#include "app/mg-document.h"

/* These return the changes to tell of. */

/* Brings the scope in line with the anchor, or with the model if nothing is selected. */
uint32_t mg_document_settle_scope(MgDocument *self);
/* Starts, for the changes given, whatever background work they outdate. */
uint32_t mg_document_refresh_results(MgDocument *self, uint32_t changes);
void mg_document_clear_results(MgDocument *self);
