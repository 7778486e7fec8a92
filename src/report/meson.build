report_sources = files(
  'mg-model-report.c',
  'mg-trace-report.c',
  'mg-writer.c',
)
