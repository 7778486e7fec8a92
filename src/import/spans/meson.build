import_sources += files(
  'mg-jaeger-reader.c',
  'mg-otlp-json.c',
  'mg-otlp-reader.c',
  'mg-span-json.c',
  'mg-span-log.c',
  'mg-span-skew.c',
  'mg-span-stream.c',
  'mg-span-tape.c',
  'mg-zipkin-reader.c',
)
