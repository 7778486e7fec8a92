import_sources += files(
  'mg-paje-header.c',
  'mg-paje-lines.c',
  'mg-paje-reader.c',
  'mg-paje-split.c',
  'mg-pj-dump-line.c',
  'mg-pj-dump-reader.c',
  'mg-simgrid-links.c',
)
