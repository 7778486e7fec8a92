base_sources = files(
  'mg-error.c',
  'mg-i18n.c',
  'mg-int-map.c',
  'mg-memory.c',
  'mg-output.c',
  'mg-parallel.c',
  'mg-patterns.c',
  'mg-pipeline.c',
  'mg-progress.c',
  'mg-strings.c',
  'mg-text.c',
  'mg-time.c',
)
