findings_sources = files(
  'mg-changes.c',
  'mg-finding-level.c',
  'mg-findings-blame.c',
  'mg-findings-causes.c',
  'mg-findings-changes.c',
  'mg-findings-figures.c',
  'mg-findings-instances.c',
  'mg-findings-merge.c',
  'mg-findings-outliers.c',
  'mg-findings-scan.c',
  'mg-findings-trends.c',
  'mg-findings.c',
)
