import_sources += files(
  'mg-prv-collectives.c',
  'mg-prv-events.c',
  'mg-prv-files.c',
  'mg-prv-labels.c',
  'mg-prv-reader.c',
  'mg-prv-threads.c',
  'mg-prv-timeline.c',
)
