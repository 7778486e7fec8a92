import_sources += files(
  'mg-cpuprofile-reader.c',
  'mg-firefox-reader.c',
  'mg-firefox-table.c',
  'mg-folded-reader.c',
  'mg-ninja-reader.c',
  'mg-pprof-reader.c',
  'mg-profile.c',
  'mg-speedscope-reader.c',
)
