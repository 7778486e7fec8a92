causes_sources += files(
  'mg-call-releases.c',
  'mg-weave-channels.c',
  'mg-weave-futexes.c',
  'mg-weave-jobs.c',
  'mg-weave-processes.c',
  'mg-weave-wake-ups.c',
)
