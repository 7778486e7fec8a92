/* What is worked out in the background once there is a picture: findings, statistics and hits. */
#include "app/mg-document-private.h"

/* One struct serves all the jobs here; each uses the members it needs. */
typedef struct {
    MgChoices *choices;
    MgModel *model;
    MgModel *whole;
    MgQuality *quality;
    char *expression;
    size_t index;

    MgFindings *findings;
    double p;
    MgStats *stats;
    MgSearch *search;
    MgHitMap *hits;
    MgHitMap *whole_hits;
} Work;

static Work *work_new(const MgDocument *self)
{
    Work *work = g_new0(Work, 1);
    work->model = mg_model_ref(self->analysis->model);
    return work;
}

static void work_free(void *data)
{
    Work *work = data;
    g_clear_pointer(&work->choices, mg_choices_free);
    g_clear_pointer(&work->model, mg_model_unref);
    g_clear_pointer(&work->whole, mg_model_unref);
    g_clear_pointer(&work->quality, mg_quality_unref);
    g_clear_pointer(&work->findings, mg_findings_unref);
    g_clear_pointer(&work->stats, mg_stats_unref);
    g_clear_pointer(&work->search, mg_search_unref);
    g_free(work->expression);
    g_free(work->hits);
    g_free(work->whole_hits);
    g_free(work);
}

static bool find(void *data, MgProgress *progress, GError **error)
{
    Work *work = data;
    work->findings = mg_findings_new(work->model, progress, error);
    return work->findings != NULL;
}

static void take_findings(void *owner, void *data, const GError *error)
{
    MgDocument *self = owner;
    self->findings = g_steal_pointer(&((Work *)data)->findings);
    work_free(data);
    mg_document_tell(self, MG_CHANGE_FINDINGS);
}

static bool choose_level(void *data, MgProgress *progress, GError **error)
{
    Work *work = data;
    g_autoptr(MgSolver) solver = mg_solver_new(work->quality);
    return mg_finding_choose_p(&work->findings->list.items[work->index], solver, &work->p, progress,
                               error);
}

static void take_level(void *owner, void *data, const GError *error)
{
    const double p = ((Work *)data)->p;
    work_free(data);
    MgDocument *self = owner;
    /* Two runs have one level, which the first keeps. */
    mg_document_seek_p(self->link.is_second ? self->link.partner : self, p);
}

void mg_document_show_finding(MgDocument *self, size_t index)
{
    static const MgJobType type = {choose_level, work_free, NULL, take_level};
    if (self->findings == NULL || index >= self->findings->list.length)
        return;
    g_auto(MgScope) scope =
        mg_finding_make_scope(&self->findings->list.items[index], self->findings->model);
    mg_document_select(self, &scope);
    self->finding = index + 1;
    mg_document_tell(self, MG_CHANGE_SCOPE);
    Work *work = work_new(self);
    work->quality = mg_quality_ref(self->analysis->quality);
    work->findings = mg_findings_ref(self->findings);
    work->index = index;
    work->p = self->exploration.p;
    mg_job_queue_drop(&self->level_queue);
    mg_job_queue_push(&self->level_queue, &type, work, self);
}

static bool count(void *data, MgProgress *progress, GError **error)
{
    Work *work = data;
    work->stats = mg_stats_new(work->model->trace, &work->choices->model, progress, error);
    return work->stats != NULL;
}

static void take_stats(void *owner, void *data, const GError *error)
{
    MgDocument *self = owner;
    g_clear_pointer(&self->stats, mg_stats_unref);
    self->stats = g_steal_pointer(&((Work *)data)->stats);
    work_free(data);
    mg_document_tell(self, MG_CHANGE_STATS);
}

static uint32_t refresh_stats(MgDocument *self)
{
    static const MgJobType type = {count, work_free, NULL, take_stats};
    if (!self->has_selection && self->n_stats_users == 0) {
        mg_job_queue_drop(&self->stats_queue);
        g_clear_pointer(&self->stats, mg_stats_unref);
        return MG_CHANGE_STATS;
    }
    Work *work = work_new(self);
    work->choices = mg_choices_dup(self->analysis->choices);
    mg_scope_assign(&work->choices->model.scope, &self->scope);
    mg_job_queue_push(&self->stats_queue, &type, work, self);
    return 0;
}

void mg_document_want_stats(MgDocument *self, bool is_wanted)
{
    self->n_stats_users += is_wanted ? 1 : -1;
    if (is_wanted && self->analysis != NULL && self->stats == NULL)
        refresh_stats(self);
}

static bool search(void *data, MgProgress *progress, GError **error)
{
    Work *work = data;
    if (work->search == NULL)
        work->search = mg_search_new(work->model->trace, work->expression, progress, error);
    if (work->search == NULL)
        return false;
    work->hits = mg_hit_map_new(work->model, work->search);
    work->whole_hits = mg_hit_map_new(work->whole, work->search);
    return true;
}

static void clear_hits(MgDocument *self, bool keeps_search)
{
    if (!keeps_search)
        g_clear_pointer(&self->search, mg_search_unref);
    g_clear_pointer(&self->hits, g_free);
    g_clear_pointer(&self->whole_hits, g_free);
    g_clear_pointer(&self->search_failure, g_free);
}

static void take_hits(void *owner, void *data, const GError *error)
{
    MgDocument *self = owner;
    Work *work = data;
    clear_hits(self, false);
    self->search = g_steal_pointer(&work->search);
    self->hits = g_steal_pointer(&work->hits);
    self->whole_hits = g_steal_pointer(&work->whole_hits);
    self->search_failure = error != NULL ? g_strdup(error->message) : NULL;
    work_free(work);
    mg_document_tell(self, MG_CHANGE_SEARCH);
}

static void refresh_search(MgDocument *self, bool keeps_search)
{
    static const MgJobType type = {search, work_free, NULL, take_hits};
    mg_job_queue_drop(&self->search_queue);
    clear_hits(self, keeps_search);
    if (self->expression == NULL)
        return;
    Work *work = work_new(self);
    work->whole = mg_model_ref(self->analysis->whole);
    work->expression = g_strdup(self->expression);
    work->search = self->search != NULL ? mg_search_ref(self->search) : NULL;
    mg_job_queue_push(&self->search_queue, &type, work, self);
}

void mg_document_search(MgDocument *self, const char *expression)
{
    expression = expression != NULL && *expression != '\0' ? expression : NULL;
    if (g_strcmp0(expression, self->expression) == 0)
        return;
    g_free(self->expression);
    self->expression = g_strdup(expression);
    refresh_search(self, false);
    mg_document_tell(self, MG_CHANGE_SEARCH);
}

void mg_document_step_search(MgDocument *self, int direction)
{
    if (self->search != NULL && self->search->n_hits > 0)
        mg_document_reveal(self, mg_search_step(self->search, self->item, direction), true);
}

uint32_t mg_document_refresh_results(MgDocument *self, uint32_t changes)
{
    static const MgJobType type = {find, work_free, NULL, take_findings};
    if ((changes & MG_CHANGE_MODEL) != 0) {
        mg_job_queue_drop(&self->level_queue);
        mg_job_queue_drop(&self->stats_queue);
        g_clear_pointer(&self->stats, mg_stats_unref);
        refresh_search(self, (changes & MG_CHANGE_TRACE) == 0);
    }
    if ((changes & MG_CHANGE_MODEL) != 0 &&
        (self->findings == NULL || self->findings->model != self->analysis->model)) {
        mg_job_queue_drop(&self->findings_queue);
        g_clear_pointer(&self->findings, mg_findings_unref);
        self->finding = 0;
        mg_job_queue_push(&self->findings_queue, &type, work_new(self), self);
    }
    return (changes & MG_CHANGE_SCOPE) != 0 ? refresh_stats(self) : 0;
}

void mg_document_clear_results(MgDocument *self)
{
    mg_job_queue_drop(&self->findings_queue);
    mg_job_queue_drop(&self->level_queue);
    mg_job_queue_drop(&self->stats_queue);
    mg_job_queue_drop(&self->search_queue);
    g_clear_pointer(&self->findings, mg_findings_unref);
    g_clear_pointer(&self->stats, mg_stats_unref);
    clear_hits(self, false);
}
