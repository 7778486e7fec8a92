fuzz_targets = {'ctf-metadata': ['fuzz-ctf-metadata.c', []]}
# A reader is fuzzed if it has seeds.
foreach format : readers
  if import('fs').is_dir('seeds' / format)
    fuzz_targets += {format: ['fuzz-reader.c', ['-DMG_FUZZ_FORMAT="@0@"'.format(format)]]}
  endif
endforeach

# Without the option they are still compiled, so that they are checked like all other source.
foreach name, target : fuzz_targets
  if get_option('fuzz')
    executable('fuzz-' + name, target[0], c_args: target[1], link_args: '-fsanitize=fuzzer', dependencies: margay_core)
  elif name in ['paje', 'ctf-metadata']
    static_library('fuzz-' + name, target[0], c_args: target[1], dependencies: margay_core)
  endif
endforeach
