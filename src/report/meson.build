report_sources = files(
  'mg-compare-report.c',
  'mg-describe-comparison.c',
  'mg-describe.c',
  'mg-findings-report.c',
  'mg-item-report.c',
  'mg-model-report.c',
  'mg-stats-report.c',
  'mg-trace-report.c',
  'mg-writer.c',
)
