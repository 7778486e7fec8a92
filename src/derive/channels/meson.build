derive_sources += files(
  'mg-call-facts.c',
  'mg-channels.c',
  'mg-descriptors.c',
  'mg-evidence.c',
  'mg-mailbox.c',
  'mg-order-pairs.c',
  'mg-processes.c',
  'mg-rules.c',
  'mg-steps.c',
)

built_in_rules = gnome.compile_resources(
  'rules-resource',
  '../../../data/rules.gresource.xml',
  source_dir: '../../../data',
  c_name: 'mg_rules',
)
