/* What a format provides. To add one, define an MgReader and list it in mg-import.c. */
#pragma once

#include "import/mg-import.h"
#include "import/mg-input.h"

typedef struct {
    MgBuilder *builder;
    const MgImportOptions *options;
    MgProgress *progress;
} MgImportJob;

typedef struct {
    const char *format;
    /* Whether a file whose text starts with `head` is of this format. */
    bool (*recognise)(MgSpan head);
    bool (*read)(const MgImportJob *job, MgInput *input, GError **error);
} MgReader;

extern const MgReader mg_paje_reader;
extern const MgReader mg_table_reader;
