# Detection asks the readers in this order, so those with a signature come first. The values of
# --format and the fuzz targets follow from this list.
readers = [
  'ctf',
  'otf2',
  'paraver',
  'otlp',
  'jaeger',
  'zipkin',
  'perfetto',
  'pprof',
  'ninja',
  'speedscope',
  'firefox',
  'cpuprofile',
  'trace-event-json',
  'paje',
  'model-table',
  'pj-dump',
  'perf-script',
  'ftrace',
  'strace',
  'folded',
]

import_sources = files(
  'mg-converter.c',
  'mg-foreign.c',
  'mg-formats.c',
  'mg-import.c',
  'mg-reader.c',
  'mg-scratch.c',
  'mg-sharing.c',
  'mg-survey.c',
)
subdir('bytes')
subdir('ctf')
subdir('linux')
subdir('otf2')
subdir('paje')
subdir('paraver')
subdir('perfetto')
subdir('profiles')
subdir('protobuf')
subdir('spans')
subdir('table')
subdir('text')
subdir('trace-event')

each_reader = []
foreach format : readers
  each_reader += 'MG_READER(mg_@0@_reader)'.format(format.underscorify())
endforeach
configure_file(output: 'mg-reader-list.h', configuration: {'MG_EACH_READER': ' '.join(each_reader)})
