install_subdir('samples', install_dir: get_option('datadir') / meson.project_name())
install_data(
  'margay.bash',
  rename: 'margay-cli',
  install_dir: get_option('datadir') / 'bash-completion/completions',
)
if not get_option('gui')
  subdir_done()
endif

install_symlink(
  'margay',
  pointing_to: 'margay-cli',
  install_dir: get_option('datadir') / 'bash-completion/completions',
)
install_man('man/margay.1')
icons = get_option('datadir') / 'icons/hicolor'
install_data('icons' / application_id + '.svg', install_dir: icons / 'scalable/apps')
install_data('icons' / application_id + '-symbolic.svg', install_dir: icons / 'symbolic/apps')
install_data(
  application_id + '.mime.xml',
  rename: application_id + '.xml',
  install_dir: get_option('datadir') / 'mime/packages',
)
install_data(application_id + '.gschema.xml', install_dir: get_option('datadir') / 'glib-2.0/schemas')

i18n.merge_file(
  input: application_id + '.desktop.in',
  output: application_id + '.desktop',
  type: 'desktop',
  po_dir: '../po',
  install: true,
  install_dir: get_option('datadir') / 'applications',
)
i18n.merge_file(
  input: application_id + '.metainfo.xml.in',
  output: application_id + '.metainfo.xml',
  po_dir: '../po',
  install: true,
  install_dir: get_option('datadir') / 'metainfo',
)
gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: true,
  update_desktop_database: true,
  update_mime_database: true,
)

schemas = gnome.compile_schemas(depend_files: application_id + '.gschema.xml')
resources = gnome.compile_resources(
  'margay-resources',
  configure_file(
    input: 'margay.gresource.xml.in',
    output: 'margay.gresource.xml',
    configuration: {'ID': application_id, 'PREFIX': resource_prefix},
  ),
  source_dir: ['.', '../ui'],
  dependencies: schemas,
  c_name: 'mg',
)
