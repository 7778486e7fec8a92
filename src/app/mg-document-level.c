/* The level of aggregation that a document shows. */
#include "app/mg-document-private.h"

#include <math.h>

static uint32_t look_at_level(MgDocument *self)
{
    g_autoptr(MgPartition) earlier =
        self->exploration.partition != NULL ? mg_partition_ref(self->exploration.partition) : NULL;
    mg_explorer_look(self->analysis->explorer, &self->exploration);
    if (self->exploration.partition == earlier)
        return MG_CHANGE_CURVES;
    return MG_CHANGE_CURVES | MG_CHANGE_PARTITION | mg_document_settle_scope(self);
}

static void follow_explorer(void *self)
{
    mg_document_tell(self, look_at_level(self));
}

void mg_document_start_exploring(MgDocument *self)
{
    self->thumb_is_placed = false;
    mg_explorer_start(self->analysis->explorer, follow_explorer, self);
    look_at_level(self);
}

static void follow_request(MgDocument *self, bool is_by_thumb)
{
    mg_job_queue_drop(&self->level_queue);
    self->thumb_is_placed = is_by_thumb;
    follow_explorer(self);
}

void mg_document_seek_p(MgDocument *self, double p)
{
    if (isnan(p))
        return;
    mg_explorer_seek_p(self->analysis->explorer, p);
    follow_request(self, false);
}

void mg_document_seek_detail(MgDocument *self, double detail)
{
    mg_explorer_seek_detail(self->analysis->explorer, detail);
    follow_request(self, true);
}

void mg_document_step_level(MgDocument *self, int direction)
{
    mg_explorer_step(self->analysis->explorer, direction);
    follow_request(self, false);
}
