trace_sources = files(
  'mg-builder-fields.c',
  'mg-builder-lanes.c',
  'mg-builder-resources.c',
  'mg-builder.c',
  'mg-chunks.c',
  'mg-link-matcher.c',
  'mg-nesting.c',
  'mg-path.c',
  'mg-repairs.c',
  'mg-trace.c',
)
