compare_sources = files(
  'mg-alignment.c',
  'mg-call-lanes.c',
  'mg-cutter.c',
  'mg-density.c',
  'mg-difference.c',
  'mg-executions.c',
  'mg-filter.c',
  'mg-groups.c',
  'mg-proposal.c',
  'mg-reshape.c',
  'mg-run-changes.c',
  'mg-tally.c',
)
