import_sources += files(
  'mg-ctf-child.c',
  'mg-ctf-cut-stream.c',
  'mg-ctf-draft.c',
  'mg-ctf-folder.c',
  'mg-ctf-live.c',
  'mg-ctf-metadata.c',
  'mg-ctf-pipe.c',
  'mg-ctf-reader.c',
  'mg-ctf-receiver.c',
  'mg-ctf-sender.c',
  'mg-ctf-untimed-packets.c',
)
