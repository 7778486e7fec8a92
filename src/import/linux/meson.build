import_sources += files(
  'mg-atrace.c',
  'mg-ftrace-line.c',
  'mg-ftrace-reader.c',
  'mg-function-graph.c',
  'mg-perf-line.c',
  'mg-perf-reader.c',
  'mg-strace-clock.c',
  'mg-strace-line.c',
  'mg-strace-notes.c',
  'mg-strace-reader.c',
  'mg-strace-threads.c',
  'mg-tracepoint.c',
)
