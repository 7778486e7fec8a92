import_sources += files(
  'mg-json-events.c',
  'mg-json-pairs.c',
  'mg-json-reader.c',
  'mg-json-scan.c',
  'mg-json-threads.c',
)
