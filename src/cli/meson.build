cli_sources = files(
  'main.c',
  'mg-arguments.c',
  'mg-cmd-aggregate.c',
  'mg-cmd-dump.c',
  'mg-cmd-info.c',
  'mg-cmd-levels.c',
  'mg-cmd-model.c',
  'mg-cmd-render.c',
  'mg-run.c',
  'mg-terminal.c',
)
