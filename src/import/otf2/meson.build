import_sources += files('mg-otf2-format.c')
if otf2.found()
  import_sources += files(
    'mg-otf2-collectives.c',
    'mg-otf2-definitions.c',
    'mg-otf2-events.c',
    'mg-otf2-files.c',
    'mg-otf2-location.c',
    'mg-otf2-messages.c',
    'mg-otf2-mpi-events.c',
    'mg-otf2-reader.c',
    'mg-otf2-roles.c',
    'mg-otf2-thread-events.c',
    'mg-otf2-threads.c',
    'mg-otf2-values.c',
    'mg-otf2-waits.c',
  )
endif
