import_sources += files(
  'mg-archive.c',
  'mg-decoder.c',
  'mg-input.c',
  'mg-source.c',
)
