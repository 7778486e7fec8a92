import_sources += files(
  'mg-csv.c',
  'mg-slice-order.c',
  'mg-spelling.c',
  'mg-table-reader.c',
)
