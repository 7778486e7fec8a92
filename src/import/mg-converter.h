/* Reads a binary recording, such as perf.data, through the program that prints it as text. */
#pragma once

#include "import/mg-reader.h"

/* Runs the reader's converter on `job->path`, and gives its output to the reader. */
bool mg_converter_run(const MgReader *reader, const MgImportJob *job, GError **error);
