record_sources = files(
  'mg-attaching.c',
  'mg-child.c',
  'mg-daemons.c',
  'mg-event-rules.c',
  'mg-instrumentation.c',
  'mg-lttng.c',
  'mg-presets.c',
  'mg-probes.c',
  'mg-recording.c',
  'mg-switchboard.c',
)
