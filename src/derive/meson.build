derive_sources = files(
  'mg-activity.c',
  'mg-call-classes.c',
  'mg-calls.c',
  'mg-estimates.c',
  'mg-kernel-states.c',
  'mg-kernel.c',
  'mg-kind-names.c',
  'mg-mpi-calls.c',
  'mg-symbols.c',
  'mg-system-calls.c',
  'mg-tasks.c',
  'mg-vocabulary.c',
  'mg-wake-causes.c',
  'mg-waker.c',
)
subdir('channels')
