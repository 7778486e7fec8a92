/* The part of a document that holds its phases, and what was learned of them. */
#pragma once

#include "app/mg-job.h"
#include "draw/mg-ribbon.h"
#include "workspace/mg-choices.h"

/* A model, and how its policy did on the trace. */
typedef struct {
    MgPhaseModel *model; /* NULL in an empty one */
    bool has_scores; /* it was trained here, and the decisions are of the part that it was scored on
                      */
    MgScores scores;
    MgDecisions decisions;
} MgPrediction;

typedef struct {
    uint32_t n_users;
    MgChoices *choices; /* that the results, or the job under way, are for; or NULL */
    MgJob *job;
    char *failure;
    MgPhases *phases; /* or NULL */
    uint32_t chosen;  /* a phase, or MG_NONE */
    MgJob *training;
    MgPrediction prediction;
} MgPhasing;

void mg_phasing_clear(MgPhasing *phasing);
