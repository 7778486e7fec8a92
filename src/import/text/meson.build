import_sources += files(
  'mg-lines.c',
  'mg-text-input.c',
)
