project(
  'margay',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu11', 'buildtype=release', 'warning_level=2'],
)

application_id = 'org.margay.Margay'
resource_prefix = '/' + application_id.replace('.', '/')

gnome = import('gnome')
i18n = import('i18n')
cc = meson.get_compiler('c')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DG_LOG_DOMAIN="Margay"',
  # The oldest supported versions: newer calls are errors, and later deprecations are not.
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  # A fused multiply-add rounds differently, and results must not depend on the processor.
  '-ffp-contract=off',
  cc.get_supported_arguments(
    '-Wduplicated-cond',
    '-Wfloat-conversion',
    '-Wformat=2',
    '-Wlogical-op',
    '-Wmissing-prototypes',
    '-Wold-style-definition',
    '-Wpointer-arith',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
    # Callbacks have the signatures that their libraries give them, and C zeroes omitted fields.
    '-Wno-unused-parameter',
    '-Wno-missing-field-initializers',
  ),
  language: 'c',
)

gio = dependency('gio-unix-2.0', version: '>= 2.74')
babeltrace = dependency('babeltrace2', version: '>= 2.0')
lttng = dependency('lttng-ctl', version: '>= 2.13', required: get_option('lttng'))
otf2 = dependency('otf2', version: '>= 3.0', required: get_option('otf2'))
mpi = dependency('mpi', language: 'c', include_type: 'system', required: get_option('mpi'))
maths = cc.find_library('m', required: false)
have_avx2 = host_machine.cpu_family() == 'x86_64' and cc.has_argument('-mavx2')

config = configuration_data()
config.set_quoted('MG_APPLICATION_ID', application_id)
config.set_quoted('MG_RESOURCE_PREFIX', resource_prefix)
config.set_quoted('MG_VERSION', meson.project_version())
config.set_quoted('MG_LOCALE_DIR', get_option('prefix') / get_option('localedir'))
config.set_quoted('GETTEXT_PACKAGE', meson.project_name())
config.set10('MG_HAVE_AVX2', have_avx2)
config.set10('MG_HAVE_LTTNG', lttng.found())
config.set10('MG_HAVE_OTF2', otf2.found())
config.set10('MG_HAVE_CTF2', babeltrace.version().version_compare('>= 2.1'))
configure_file(output: 'config.h', configuration: config)
includes = include_directories('.', 'src', 'build-aux/pch')

subdir('src')
subdir('data')
subdir('po')

race_notes = []
race_library = static_library('race-notes', 'tests/support/tsan-glib.c', dependencies: gio,
                              build_by_default: false)
if get_option('b_sanitize').contains('thread')
  wraps = []
  foreach name : ['mutex_lock', 'mutex_unlock', 'cond_wait', 'once_impl', 'thread_pool_new',
                  'thread_pool_push', 'task_new', 'task_run_in_thread', 'atomic_rc_box_release_full']
    wraps += '-Wl,--wrap=g_' + name
  endforeach
  race_notes = declare_dependency(link_whole: race_library, link_args: wraps)
endif

# Declared here so that the programs sit at the top of the build folder.
margay_cli = executable('margay-cli', 'src/cli/main.c', dependencies: commands, install: true)
margay_mpi = []
if mpi.found()
  install_man('data/man/margay-mpi.1')
  margay_mpi = executable('margay-mpi', 'src/cli/main-mpi.c', dependencies: [commands, mpi], install: true)
endif
if get_option('gui')
  margay = executable(
    'margay',
    app_sources,
    resources,
    c_pch: 'build-aux/pch/window-pch.h',
    c_args: [
      '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
      '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
      '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
      '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
    ],
    dependencies: [
      margay_core,
      race_notes,
      dependency('gtk4', version: '>= 4.8'),
      dependency('libadwaita-1', version: '>= 1.2'),
    ],
    install: true,
  )
endif

if meson.can_run_host_binaries()
  custom_target(
    input: ['build-aux/make-manual.py', 'data/man/margay-cli.1.in'],
    output: 'margay-cli.1',
    command: [find_program('python3'), '@INPUT@', margay_cli],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endif
documents = get_option('datadir') / 'doc' / meson.project_name()
install_data('README.md', 'LICENSE', install_dir: documents)
install_subdir('docs', install_dir: documents)

if get_option('tests')
  subdir('tests')
endif
