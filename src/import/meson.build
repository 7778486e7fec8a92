# Each format's name, and the files of its reader. Detection asks the readers in this order, so those
# with a signature come first. The values of --format and the fuzz targets follow from this list.
readers = {
  'ctf': files(
    'ctf/mg-ctf-child.c',
    'ctf/mg-ctf-cut-stream.c',
    'ctf/mg-ctf-draft.c',
    'ctf/mg-ctf-folder.c',
    'ctf/mg-ctf-live.c',
    'ctf/mg-ctf-metadata.c',
    'ctf/mg-ctf-pipe.c',
    'ctf/mg-ctf-reader.c',
    'ctf/mg-ctf-receiver.c',
    'ctf/mg-ctf-sender.c',
    'ctf/mg-ctf-untimed-packets.c',
  ),
  'otf2': files('otf2/mg-otf2-format.c'),
  'trace-event-json': files(
    'trace-event/mg-json-events.c',
    'trace-event/mg-json-pairs.c',
    'trace-event/mg-json-reader.c',
    'trace-event/mg-json-scan.c',
    'trace-event/mg-json-threads.c',
  ),
  'paje': files(
    'paje/mg-paje-header.c',
    'paje/mg-paje-lines.c',
    'paje/mg-paje-reader.c',
    'paje/mg-paje-split.c',
  ),
  'model-table': files(
    'table/mg-csv.c',
    'table/mg-slice-order.c',
    'table/mg-spelling.c',
    'table/mg-table-reader.c',
  ),
  'pj-dump': files('paje/mg-pj-dump-reader.c'),
  'ftrace': files('linux/mg-ftrace-reader.c', 'linux/mg-tracepoint.c'),
  'perf-script': files('linux/mg-perf-reader.c'),
  'strace': files('linux/mg-strace-line.c', 'linux/mg-strace-reader.c'),
  'folded': files('profiles/mg-folded-reader.c'),
}

import_sources = files(
  'bytes/mg-archive.c',
  'bytes/mg-decoder.c',
  'bytes/mg-input.c',
  'bytes/mg-source.c',
  'mg-converter.c',
  'mg-formats.c',
  'mg-import.c',
  'mg-reader.c',
  'mg-scratch.c',
  'mg-sharing.c',
  'mg-survey.c',
  'text/mg-lines.c',
  'text/mg-text-input.c',
)
if otf2.found()
  import_sources += files(
    'otf2/mg-otf2-definitions.c',
    'otf2/mg-otf2-events.c',
    'otf2/mg-otf2-files.c',
    'otf2/mg-otf2-reader.c',
  )
endif

each_reader = []
foreach format, sources : readers
  import_sources += sources
  each_reader += 'MG_READER(mg_@0@_reader)'.format(format.underscorify())
endforeach
configure_file(output: 'mg-reader-list.h', configuration: {'MG_EACH_READER': ' '.join(each_reader)})
