# A folder includes only the folders above it in this list.
subdir('base')
subdir('trace')
subdir('derive')
subdir('import')
subdir('record')
subdir('aggregate')
subdir('causes')
subdir('messages')
subdir('findings')
subdir('compare')
subdir('requests')
subdir('phases')
subdir('study')
subdir('report')
subdir('query')
subdir('draw')
subdir('cli')
subdir('app')

kernel_variants = {'portable': []}
if have_avx2
  kernel_variants += {'avx2': ['-mavx2', '-DMG_KERNELS_AVX2']}
endif
kernels = []
foreach name, flags : kernel_variants
  kernels += static_library(
    'kernels-' + name,
    'aggregate/mg-kernels-body.c',
    c_args: flags,
    include_directories: includes,
    override_options: ['optimization=3'],
  )
endforeach

core_dependencies = [
  gio,
  maths,
  dependency('cairo'),
  dependency('pangocairo'),
  babeltrace,
  dependency('icu-i18n'),
  dependency('icu-uc'),
  dependency('json-glib-1.0'),
  dependency('libarchive'),
  dependency('libdw'),
  dependency('libelf'),
  dependency('liblzma'),
  dependency('libseccomp'),
  lttng,
  otf2,
  # For its demangler.
  cc.find_library('stdc++'),
  dependency('libzstd'),
  dependency('sqlite3', version: '>= 3.38'),
  dependency('zlib'),
]
core_library = static_library(
  'margay',
  base_sources,
  trace_sources,
  derive_sources,
  import_sources,
  record_sources,
  aggregate_sources,
  causes_sources,
  messages_sources,
  findings_sources,
  compare_sources,
  requests_sources,
  built_in_rules,
  phases_sources,
  study_sources,
  report_sources,
  query_sources,
  draw_sources,
  c_pch: '../build-aux/pch/core-pch.h',
  dependencies: core_dependencies,
  include_directories: includes,
  link_with: kernels,
)
margay_core = declare_dependency(
  dependencies: core_dependencies,
  include_directories: includes,
  link_with: core_library,
)
commands = declare_dependency(
  dependencies: margay_core,
  link_with: static_library('commands', cli_sources, dependencies: margay_core),
)
