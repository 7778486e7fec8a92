/* A trained model as a JSON file. docs/phases.md describes the format. */
#pragma once

#include "phases/mg-phase-model.h"

#define MG_MODEL_FORMAT "margay-phase-model"
#define MG_MODEL_VERSION 1

bool mg_phase_model_save(const MgPhaseModel *model, const char *path, GError **error);
MgPhaseModel *mg_phase_model_load(const char *path, GError **error);
