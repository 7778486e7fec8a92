derive_sources = files(
  'mg-calls.c',
  'mg-estimates.c',
  'mg-kernel.c',
  'mg-kind-names.c',
  'mg-symbols.c',
  'mg-tasks.c',
  'mg-vocabulary.c',
)
