findings_sources = files(
  'mg-changes.c',
  'mg-findings-blame.c',
  'mg-findings-changes.c',
  'mg-findings-outliers.c',
  'mg-findings-scan.c',
  'mg-findings.c',
)
