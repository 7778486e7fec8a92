workspace_sources = files(
  'mg-analysis.c',
  'mg-choices.c',
  'mg-comparison.c',
  'mg-phase-choices.c',
  'mg-settings.c',
  'mg-space-view.c',
  'mg-workspace-load.c',
  'mg-workspace-save.c',
  'mg-workspace.c',
)
