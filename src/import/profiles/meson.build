import_sources += files(
  'mg-folded-reader.c',
)
