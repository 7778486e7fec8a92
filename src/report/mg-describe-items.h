/* The words for one record. All results are plain text, newly allocated. */
#pragma once

#include "trace/mg-item.h"

/* To the nanosecond: "160.012345 ms". */
char *mg_item_format_time(MgTime time);
/* "12 µs from 160.012 ms", with a variable's value or a link's two resources. */
char *mg_item_dup_extent(const MgTrace *trace, MgItem item);
/* Its resource, name and extent. */
char *mg_item_dup_summary(const MgTrace *trace, MgItem item);
/* "fd=3, ret=0"; a variable's value, or a link's target, comes first. */
char *mg_item_dup_fields(const MgTrace *trace, MgItem item);
