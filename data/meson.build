resources = gnome.compile_resources(
  'margay-resources',
  configure_file(
    input: 'margay.gresource.xml.in',
    output: 'margay.gresource.xml',
    configuration: {'ID': application_id, 'PREFIX': resource_prefix},
  ),
  source_dir: ['.', '../ui'],
  c_name: 'mg',
)
