query_sources = files(
  'mg-query-rows.c',
  'mg-query.c',
  'mg-sql-analyses.c',
  'mg-sql-paths.c',
  'mg-sql-plan.c',
  'mg-sql-records.c',
  'mg-sql-scan.c',
  'mg-sql-trace-tables.c',
)
