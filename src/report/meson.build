report_sources = files(
  'mg-compare-report.c',
  'mg-describe-comparison.c',
  'mg-describe-requests.c',
  'mg-describe.c',
  'mg-findings-report.c',
  'mg-item-report.c',
  'mg-model-report.c',
  'mg-patterns-report.c',
  'mg-requests-report.c',
  'mg-stats-report.c',
  'mg-trace-report.c',
  'mg-writer.c',
)
