messages_sources = files(
  'mg-matrix.c',
  'mg-traffic.c',
)
