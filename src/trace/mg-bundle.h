/* A struct and the arrays that it points at, as a file that is mapped instead of read. All that
 * is used is under a checksum. The layout is the build's own, so only the same build may map it. */
#pragma once

#include "base/mg-progress.h"
#include "base/mg-vector.h"

#include <stdint.h>

typedef struct {
    void **data;
    size_t size;
} MgSection;

typedef MG_VECTOR(MgSection) MgSections;

typedef struct {
    void *head; /* in the file, its pointers tell only which arrays there are */
    size_t head_size;
    /* Adds each array of `head`, without reading through any pointer. */
    void (*list)(void *head, MgSections *sections);
} MgBundle;

void mg_sections_add_bytes(MgSections *sections, void **data, size_t size);
#define mg_sections_add(sections, pointer, count)                                                  \
    mg_sections_add_bytes(sections, (void **)&(pointer), (count) * sizeof *(pointer))

/* The nameless file in which its largest arrays already lie (mg-store.h), or -1. Writing the bundle
 * there copies only the rest. */
int mg_bundle_find_file(MgBundle bundle);
uint64_t mg_bundle_measure(MgBundle bundle);
bool mg_bundle_write(MgBundle bundle, int fd, MgProgress *progress);
/* Fills the head with pointers into the file. NULL, and the head is spoilt, if that is damaged. */
GMappedFile *mg_bundle_map(MgBundle bundle, int fd, MgProgress *progress);
