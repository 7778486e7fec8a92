import_sources += files('mg-otf2-format.c')
if otf2.found()
  import_sources += files(
    'mg-otf2-definitions.c',
    'mg-otf2-events.c',
    'mg-otf2-files.c',
    'mg-otf2-messages.c',
    'mg-otf2-values.c',
    'mg-otf2-reader.c',
  )
endif
