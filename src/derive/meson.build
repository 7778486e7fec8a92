derive_sources = files(
  'mg-calls.c',
  'mg-kernel.c',
  'mg-symbols.c',
  'mg-tasks.c',
  'mg-vocabulary.c',
)
