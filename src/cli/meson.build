cli_sources = files(
  'main.c',
  'mg-arguments.c',
  'mg-cmd-aggregate.c',
  'mg-cmd-dump.c',
  'mg-cmd-findings.c',
  'mg-cmd-info.c',
  'mg-cmd-levels.c',
  'mg-cmd-model.c',
  'mg-cmd-render.c',
  'mg-cmd-stats.c',
  'mg-run.c',
  'mg-terminal.c',
)
