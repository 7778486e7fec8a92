import_sources += files(
  'mg-json-batch.c',
  'mg-json-events.c',
  'mg-json-metadata.c',
  'mg-json-pairs.c',
  'mg-json-profiles.c',
  'mg-json-reader.c',
  'mg-json-record.c',
  'mg-json-samples.c',
  'mg-json-scan.c',
  'mg-json-threads.c',
  'mg-json-zeros.c',
)
