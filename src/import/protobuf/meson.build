import_sources += files(
  'mg-protobuf.c',
)
