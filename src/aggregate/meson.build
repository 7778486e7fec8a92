aggregate_sources = files(
  'mg-area.c',
  'mg-detail-axis.c',
  'mg-explorer.c',
  'mg-kernels.c',
  'mg-levels.c',
  'mg-model.c',
  'mg-partition.c',
  'mg-quality.c',
  'mg-series.c',
  'mg-slicer.c',
  'mg-solver.c',
  'mg-sources.c',
)
