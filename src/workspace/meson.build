workspace_sources = files(
  'mg-analysis.c',
)
