#include "cli/mg-program.h"

static const MgCommand *const commands[] = {
    &mg_info_command,     &mg_dump_command,     &mg_model_command,   &mg_aggregate_command,
    &mg_levels_command,   &mg_findings_command, &mg_stats_command,   &mg_executions_command,
    &mg_diff_command,     &mg_changes_command,  &mg_latency_command, &mg_requests_command,
    &mg_patterns_command, &mg_phases_command,   &mg_train_command,   &mg_adapt_command,
    &mg_record_command,   &mg_probe_command,    &mg_render_command,  &mg_cache_command};

int main(int argc, char **argv)
{
    mg_program_init(argc, argv);
    return mg_program_run(&(MgProgram){"margay-cli", commands, G_N_ELEMENTS(commands)}, argc, argv);
}
