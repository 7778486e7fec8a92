draw_sources = files(
  'mg-axis.c',
  'mg-colour.c',
  'mg-curves.c',
  'mg-describe.c',
  'mg-draw-list.c',
  'mg-figure.c',
  'mg-overview-areas.c',
  'mg-overview-bars.c',
  'mg-overview.c',
  'mg-paint.c',
  'mg-palette.c',
  'mg-rows.c',
)
