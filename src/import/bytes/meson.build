import_sources += files(
  'mg-archive.c',
  'mg-decoder.c',
  'mg-folder.c',
  'mg-input.c',
  'mg-reach.c',
  'mg-source.c',
  'mg-spares.c',
)
