#include "study/results/mg-finding-results.h"

#include "requests/mg-request-findings.h"
#include "study/results/mg-request-results.h"

#include <math.h>

static void *compute_findings(const MgInputs *inputs, GError **error)
{
    MgFindings *findings =
        mg_findings_new(mg_get_model(inputs), mg_get_causes(inputs), inputs->progress, error);
    if (findings != NULL && mg_get_odd_requests(inputs) != NULL)
        mg_findings_add_odd_requests(findings, mg_get_odd_requests(inputs));
    return findings;
}

const MgResultType mg_findings_result = {
    "findings",
    .reads.results = {&mg_model_result, &mg_causes_result, &mg_odd_requests_result},
    .compute = compute_findings,
    .free = (GDestroyNotify)mg_findings_free,
};

static const MgFinding *find_by_rank(const MgFindings *findings, size_t rank)
{
    return findings != NULL && rank > 0 && rank <= findings->list.length
               ? &findings->list.items[rank - 1]
               : NULL;
}

MgSelection *mg_selection_new_for_finding(const MgInputs *inputs, size_t rank)
{
    const MgFindings *findings = mg_get_findings(inputs);
    const MgFinding *finding = find_by_rank(findings, rank);
    if (finding == NULL)
        return NULL;
    g_auto(MgScope) scope = mg_finding_make_scope(finding, findings->model);
    const bool is_cause = mg_finding_has_gain(finding);
    if (is_cause)
        scope.to = MIN(finding->suspect->felt_until, findings->causes->range.to);
    MgSelection *selection = mg_selection_new(inputs, &scope);
    selection->cause = is_cause ? rank : 0;
    selection->finding = rank;
    return selection;
}

const MgFinding *mg_get_selected_finding(const MgInputs *inputs, const MgFindings *findings)
{
    const MgSelection *selection = mg_get_selection(inputs);
    return selection->place.run == inputs->run ? find_by_rank(findings, selection->finding) : NULL;
}

static void *compute_finding_p(const MgInputs *inputs, GError **error)
{
    const MgFinding *finding = mg_get_selected_finding(inputs, mg_get_findings(inputs));
    if (finding == NULL)
        return NULL;
    g_autoptr(MgSolver) solver = mg_solver_new(mg_get_quality(inputs));
    double p = NAN;
    return mg_finding_choose_p(finding, solver, &p, inputs->progress, error) && !isnan(p)
               ? g_memdup2(&p, sizeof p)
               : NULL;
}

const MgResultType mg_finding_p_result = {
    "finding's p",
    .reads.results = {&mg_selection_result, &mg_findings_result, &mg_quality_result},
    .compute = compute_finding_p,
    .free = g_free,
};
