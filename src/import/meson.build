import_sources = files(
  'mg-csv.c',
  'mg-decoder.c',
  'mg-import.c',
  'mg-input.c',
  'mg-paje-header.c',
  'mg-paje-lines.c',
  'mg-paje-reader.c',
  'mg-slice-order.c',
  'mg-source.c',
  'mg-spelling.c',
  'mg-table-reader.c',
)
