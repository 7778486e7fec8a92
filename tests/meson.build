support = declare_dependency(
  link_with: static_library(
    'test-support',
    'support/mg-test-support.c',
    'support/mg-reference.c',
    dependencies: margay_core,
  ),
  dependencies: margay_core,
  include_directories: include_directories('.'),
)

programs = [margay_cli, margay_mpi]
programs += executable('list-dependencies', 'support/list-dependencies.c', dependencies: margay_core)
if otf2.found()
  programs += executable('write-otf2', 'support/write-otf2.c', dependencies: margay_core)
endif
if get_option('gui')
  programs += [margay, executable('drag-source', 'support/drag-source.c', dependencies: dependency('gtk4'))]
endif

# Programs to record. A sanitizer would object to the tracers' preloaded libraries.
traced = []
builds = {
  'plain': [],
  'hooks': ['-finstrument-functions'],
  'placeholders': ['-fpatchable-function-entry=5', '-fcf-protection=none'],
}
foreach name, flags : builds
  traced += executable('calling-' + name, 'support/calling.c', c_args: flags + '-fno-sanitize=all',
                       override_options: ['b_sanitize=none'])
endforeach
ust = dependency('lttng-ust', required: false)
if ust.found()
  traced += executable('phased', 'traced/phased.c', dependencies: ust, c_args: '-fno-sanitize=all',
                       override_options: ['b_sanitize=none'])
  traced += shared_module('stepped-clock', 'traced/stepped-clock.c', dependencies: ust, name_prefix: '',
                          c_args: '-fno-sanitize=all', link_args: '-fno-sanitize=all')
endif

test_environment = {'G_SLICE': 'always-malloc', 'LC_ALL': 'C.UTF-8'}

foreach name : ['base', 'builder', 'model', 'solver', 'levels', 'explorer', 'draw', 'index', 'gantt',
                'compare', 'phases', 'study']
  test(
    name,
    executable('test-' + name, 'unit/test-' + name + '.c', dependencies: support),
    env: test_environment + {'G_TEST_SRCDIR': meson.current_source_dir()},
    protocol: 'tap',
    timeout: 300,
  )
endforeach

# The system's Python comes first: it is the one that Debian's modules are installed for.
python = find_program('/usr/bin/python3', 'python3', required: false)
# `.ci/run` has no time to run these under the sanitizers too.
long_when_sanitized = ['window', 'exploring', 'comparing_window', 'requests_window', 'findings',
                       'desktop_window', 'keeping_window', 'installing', 'manual']
# These and the windows start first, so that no core is left idle while one of them ends.
slowest = ['installing', 'recording', 'traces', 'manual', 'phases']
formats = ['paje', 'paje_records', 'paraver', 'table', 'json', 'json_records', 'text_formats',
           'linux_text', 'profiles', 'ctf', 'otf2', 'otf2_records', 'otf2_threads', 'otf2_waits',
           'perfetto', 'profile_formats', 'spans', 'link_ends', 'input', 'members', 'timelines', 'traces']
commands = ['commands', 'shaping', 'findings', 'waits', 'causes', 'linux_causes', 'workspace',
            'comparing', 'requests', 'patterns', 'phases', 'messages', 'opening', 'runs',
            'recording', 'mpi', 'cache', 'scale', 'extremes', 'mishaps', 'payloads', 'query',
            'sharing']
windows = ['window', 'exploring', 'comparing_window', 'requests_window', 'phases_window',
           'causes_window', 'random_window', 'desktop_window', 'keeping_window', 'tables_window']
if python.found()
  foreach name : formats + commands + windows + ['simulator', 'project', 'data', 'installing', 'manual']
    has_window = name in windows
    if (has_window or name in ['data', 'installing']) and not get_option('gui')
      continue
    endif
    test(
      name,
      python,
      args: ['-B', '-m', 'pytest', '-p', 'no:terminal', '-p', 'no:cacheprovider',
             files('scenarios/test_' + name + '.py')],
      env: test_environment + {'MARGAY_BUILD': meson.project_build_root()},
      depends: programs + traced,
      protocol: 'tap',
      priority: (name in slowest or has_window) ? 1 : 0,
      suite: name in long_when_sanitized ? 'long' : [],
      timeout: 900,
    )
  endforeach
endif

subdir('bench')
subdir('fuzz')
