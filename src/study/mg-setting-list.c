#include "study/mg-setting-list.h"

#include "study/mg-batch.h"
#include "study/results/mg-aggregate-results.h"
#include "study/results/mg-alignment-results.h"
#include "study/results/mg-cause-results.h"
#include "study/results/mg-execution-results.h"
#include "study/results/mg-inquiry-results.h"
#include "study/results/mg-look-settings.h"
#include "study/results/mg-message-results.h"
#include "study/results/mg-phase-results.h"
#include "study/results/mg-request-results.h"
#include "study/results/mg-series-results.h"

const MgSetting *const mg_stored_settings[] = {
    &mg_format_setting,
    &mg_time_unit_setting,
    &mg_offset_setting,
    &mg_symbols_setting,
    &mg_keep_clocks_setting,
    &mg_sample_type_setting,
    &mg_slices_setting,
    &mg_measure_setting,
    &mg_track_setting,
    &mg_depth_setting,
    &mg_group_setting,
    &mg_kind_setting,
    &mg_hide_kind_setting,
    &mg_resource_setting,
    &mg_hide_resource_setting,
    &mg_hierarchy_setting,
    &mg_name_pattern_setting,
    &mg_wait_kind_setting,
    &mg_mode_setting,
    &mg_complexity_setting,
    &mg_opening_setting,
    &mg_colour_setting,
    &mg_colour_by_setting,
    &mg_colour_kind_setting,
    &mg_hide_findings_setting,
    &mg_stretch_setting,
    &mg_shift_setting,
    &mg_long_setting,
    &mg_off_path_setting,
    &mg_rules_setting,
    &mg_window_setting,
    &mg_signature_setting,
    &mg_detail_setting,
    &mg_smallest_setting,
    &mg_farthest_setting,
    &mg_seed_setting,
    &mg_function_setting,
    &mg_begin_setting,
    &mg_each_setting,
    &mg_end_setting,
    &mg_invert_setting,
    &mg_fold_recursion_setting,
    &mg_a_setting,
    &mg_b_setting,
    &mg_batch_setting,
    &mg_sides_setting,
    &mg_run_points_setting,
    &mg_series_order_setting,
    &mg_cost_setting,
    &mg_colouring_setting,
    &mg_rows_setting,
    &mg_fold_setting,
    &mg_unfold_setting,
    &mg_pin_row_setting,
    &mg_fold_row_setting,
    &mg_unfold_row_setting,
    &mg_details_tab_setting,
    &mg_critical_path_setting,
    &mg_what_if_setting,
    &mg_weigh_setting,
    NULL,
};
