#pragma once

#include "app/mg-document.h"
#include "base/mg-text.h"

/* These return the changes to tell of. */

/* Brings the scope in line with the anchor, or with the model if nothing is selected. */
uint32_t mg_document_settle_scope(MgDocument *self);
/* Starts, for the changes given, whatever background work they outdate. */
uint32_t mg_document_refresh_results(MgDocument *self, uint32_t changes);
void mg_document_clear_results(MgDocument *self);
uint32_t mg_document_refresh_comparing(MgDocument *self, uint32_t changes);
uint32_t mg_document_refresh_phases(MgDocument *self, uint32_t changes);
uint32_t mg_document_refresh_requests(MgDocument *self, uint32_t changes);

/* `earlier` may be NULL. A new trace starts afresh, unless it is a reload. */
void mg_document_start_loading(MgDocument *self, const MgAnalysis *earlier, bool is_reload);
void mg_document_drop_analysis(MgDocument *self);
void mg_document_start_exploring(MgDocument *self);

/* It borrows the resources of `scope`. */
MgScope mg_document_as_zoom(const MgDocument *self, const MgScope *scope);
void mg_document_add_zoom(MgDocument *self, const MgScope *scope, double p);
void mg_document_forget_zooms(MgDocument *self, size_t n_kept);

void mg_document_choose_colours(MgDocument *self);
/* Back to no trace. */
void mg_document_close(MgDocument *self);
/* Brings the other run's document in line, once this one has told of `changes`. */
void mg_document_lead_partner(MgDocument *self, uint32_t changes);
void mg_link_clear(MgPartnership *link);

void mg_document_find_executions(MgDocument *self);
void mg_document_refresh_groups(MgDocument *self);
/* With `keeps_picture` the groups stay on show until new ones are ready. */
void mg_comparing_drop_executions(MgComparing *comparing, bool keeps_picture);
/* Takes `difference`, which may be NULL. */
void mg_document_take_flame(MgDocument *self, MgFlameSubject subject, MgDifference *difference,
                            const char *failure);
