/* What the model of a run counts and how it is cut; and that model for the whole run. */
#pragma once

#include "aggregate/mg-quality.h"
#include "study/results/mg-graph-results.h"

extern const MgSetting mg_slices_setting;
extern const MgSetting mg_measure_setting;
extern const MgSetting mg_track_setting;
extern const MgSetting mg_depth_setting;
extern const MgSetting mg_group_setting;
extern const MgSetting mg_kind_setting;
extern const MgSetting mg_hide_kind_setting;
extern const MgSetting mg_resource_setting;
extern const MgSetting mg_hide_resource_setting;
extern const MgSetting mg_hierarchy_setting;
extern const MgSetting mg_name_pattern_setting;
extern const MgSetting mg_mode_setting;
/* Lets the trace choose what the user has not: slices, complexity and p. */
extern const MgSetting mg_opening_setting;
/* For a model that is not to be aggregated: too little memory is an error, not fewer slices. */
extern const MgSetting mg_keep_slices_setting;

/* The settings above as options, without a scope or a fit. A run after the first drops a measure or
 * a track that it lacks. */
MG_DECLARE_RESULT(shape, MgModelOptions)
/* Of all the run's time and resources, whatever the zoom. */
MG_DECLARE_RESULT(whole, MgModel)

/* What a result may read that calls the functions below. */
#define MG_AMOUNT_RESULTS &mg_graph_result, &mg_located_waits_result
/* Gives the options the amounts that their measure needs, if any. */
bool mg_shape_find_amounts(const MgInputs *inputs, MgModelOptions *options, GError **error);
/* For a result that reads the shape, the mode and mg_keep_slices_setting: its model of `scope`. A
 * change of mode keeps the result's earlier model, if that has the slices that it would get. */
MgModel *mg_shape_make_model(const MgInputs *inputs, const MgScope *scope, bool drops_empty,
                             GError **error);
