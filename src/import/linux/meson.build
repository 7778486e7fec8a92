import_sources += files(
  'mg-ftrace-reader.c',
  'mg-perf-line.c',
  'mg-perf-reader.c',
  'mg-strace-line.c',
  'mg-strace-reader.c',
  'mg-tracepoint.c',
)
