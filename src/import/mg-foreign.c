#include "import/mg-foreign.h"

#include "base/mg-i18n.h"
#include "import/text/mg-lines.h"

#include <fnmatch.h>

#define BYTES_LOOKED_AT 4096

/* Any one of the signs will do. */
typedef struct {
    const char *advice;
    const char *starts[4]; /* what the file starts with */
    const char *names[4];  /* patterns of its name */
    bool (*test)(MgHead head);
} ForeignFormat;

static MgSpan get_start(MgSpan text, size_t length)
{
    return (MgSpan){text.data, MIN(text.length, length)};
}

bool mg_head_is_binary(MgHead head)
{
    for (size_t i = 0; i < MIN(head.text.length, BYTES_LOOKED_AT); i++) {
        if ((uint8_t)head.text.data[i] < '\t')
            return true;
    }
    return false;
}

static bool is_fuchsia(MgHead head)
{
    return head.bytes.length >= 8 && memcmp(head.bytes.data, "\x10\0\x04\x46\x78\x54\x16", 8) == 0;
}

static bool is_flight_recording(MgHead head)
{
    return head.bytes.length >= 4 && memcmp(head.bytes.data, "FLR", 4) == 0;
}

static bool is_tau_events(MgHead head)
{
    return mg_span_contains(get_start(head.text, 80), " dynamic_trace_events");
}

static bool is_tau_profile(MgHead head)
{
    return mg_span_contains(get_start(head.text, 80), " templated_functions");
}

/* OTF 1's master file maps streams to processes, in hexadecimal: "1:1,2". */
static bool is_otf1_line(MgSpan line)
{
    g_autofree char *text = g_strndup(line.data, MIN(line.length, 200));
    return g_regex_match_simple("^[0-9a-f]+:[0-9a-f]+(,[0-9a-f]*)*$", text, G_REGEX_RAW, 0);
}

static bool is_otf1(MgHead head)
{
    return mg_lines_match(get_start(head.text, 400), is_otf1_line, 20);
}

static bool mentions(MgHead head, const char *words)
{
    return mg_span_contains(get_start(head.text, BYTES_LOOKED_AT), words);
}

static bool is_callgrind(MgHead head)
{
    return (mentions(head, "\nevents: ") || mg_span_starts_with(head.text, "events: ")) &&
           (mentions(head, "\nfn=") || mentions(head, "\ncmd: "));
}

static bool is_systrace_page(MgHead head)
{
    return mg_span_starts_with(mg_span_trim(head.text), "<") &&
           (mentions(head, "Android System Trace") ||
            mg_span_contains(head.text, "class=\"trace-data\""));
}

static bool is_flame_graph(MgHead head)
{
    return mg_span_starts_with(head.text, "<") && mentions(head, "<svg") &&
           mentions(head, "Flame graph stack visualization");
}

static bool is_perf_report(MgHead head)
{
    return mentions(head, "# Samples: ") && mentions(head, "# Event count (approx.)");
}

static bool is_babeltrace_text(MgHead head)
{
    return mg_span_starts_with(head.text, "[") &&
           mg_span_contains(get_start(head.text, 80), "] (+?.?????????");
}

static bool is_paraver_names(MgHead head)
{
    return mg_span_starts_with(head.text, "DEFAULT_OPTIONS") ||
           (mg_span_starts_with(head.text, "LEVEL ") &&
            mg_span_contains(get_start(head.text, 40), " SIZE "));
}

static bool is_go_trace(MgHead head)
{
    return mg_span_starts_with(head.bytes, "go 1.") &&
           mg_span_contains(get_start(head.bytes, 16), " trace");
}

static const ForeignFormat formats[] = {
    {N_("is a Fuchsia trace; convert it with Perfetto’s “traceconv json TRACE out.json”."),
     .test = is_fuchsia},
    {N_("is a TAU trace; merge it with tau_treemerge.pl and convert it with tau2otf2 or "
        "“tau_trace2json -chrome”."),
     .names = {"tau*.trc"}, .test = is_tau_events},
    {N_("is a TAU profile, which has no timeline; record with TAU_TRACE=1 and "
        "TAU_TRACE_FORMAT=otf2."),
     .test = is_tau_profile},
    {N_("is an OTF 1 trace; convert it with otf2paje, from Akypuera."), .names = {"*.otf"},
     .test = is_otf1},
    {N_("is uftrace’s own recording; convert it with “uftrace dump --chrome”."), {"Ftrace!"}},
    {N_("is StarPU’s own FxT recording; convert it with “starpu_fxt_tool -i FILE”."),
     .names = {"prof_file_*"}},
    {N_("is Extrae’s own recording; merge it with “mpi2prv -f TRACE.mpits”."),
     .names = {"*.mpit", "*.mpits"}},
    {N_("holds the names for a Paraver trace; put the .prv file of the same name beside it."),
     .test = is_paraver_names},
    {N_("is an ETL log of Event Tracing for Windows; convert its samples there with "
        "xperf_to_collapsedstacks.py, from UIforETW."),
     .names = {"*.etl"}},
    {N_("is an Nsight Systems report; export it with “nsys export --type sqlite”, and convert that "
        "with nsys2json."),
     {"NVIDIA Tegra Profiler Report"},
     {"*.nsys-rep", "*.qdrep"}},
    {N_("is an SQLite database; convert one from Nsight Systems with nsys2json, and one from "
        "rocprofv3 with rocpd2otf2."),
     {"SQLite format 3"}},
    {N_("is a Java Flight Recorder (JFR) recording; convert it with “jfrconv -o collapsed”, from "
        "async-profiler."),
     .names = {"*.jfr"}, .test = is_flight_recording},
    {N_("is a .NET trace; convert it with “dotnet-trace convert --format Chromium”."),
     {"Nettrace\x14"}},
    {N_("is a Go execution trace; run “go tool trace TRACE”, and save the page /jsontrace that it "
        "serves."),
     .test = is_go_trace},
    {N_("is an XRay log; convert it with “llvm-xray convert --symbolize --instr_map=PROGRAM "
        "--output-format=trace_event”."),
     .names = {"xray-log.*"}},
    {N_("is a Tracy capture; list its zones with “tracy-csvexport --unwrap”, and write those as "
        "Trace Event JSON."),
     {"tlZ\x04", "tZst", "tr\xFDP"},
     {"*.tracy"}},
    {N_("is a Callgrind or Cachegrind profile, which has no times and no whole stacks; open it in "
        "KCachegrind, or record with “perf record -g”."),
     {"# callgrind format"},
     .test = is_callgrind},
    {N_("is a gprof profile, which has no times and no whole stacks; record the same program with "
        "uftrace, and convert that with “uftrace dump --chrome”."),
     {"gmon\x01"}},
    {N_("is a profile of Python’s cProfile; convert it with “flameprof --format=log”."),
     {"\xFB)\x03", "\xFB\xA9\x03"}, /* marshalled: a dictionary whose keys are triples */
     {"*.pstats"}},
    {N_("is a systrace page; save the text of its “trace-data” script, which is ftrace’s, and open "
        "that."),
     .test = is_systrace_page},
    {N_("is the picture of a flame graph; open the folded stacks that it was drawn from."),
     .test = is_flame_graph},
    {N_("is the text of “perf report”; open perf.data itself, or the text of “perf script”."),
     .test = is_perf_report},
    {N_("is the summary of “strace -c”, which has no calls; record with “strace -f -ttt -T”."),
     {"% time     seconds  usecs/call"}},
    {N_("is babeltrace’s text; open the folder of the CTF trace that it was printed from."),
     .test = is_babeltrace_text},
};

const char *mg_foreign_detect(MgHead head)
{
    for (const ForeignFormat *format = formats; format < formats + G_N_ELEMENTS(formats);
         format++) {
        bool is_it = format->test != NULL && format->test(head);
        for (const char *const *start = format->starts; *start != NULL; start++)
            is_it |=
                mg_span_starts_with(head.bytes, *start) || mg_span_starts_with(head.text, *start);
        if (is_it)
            return _(format->advice);
    }
    return NULL;
}

const char *mg_foreign_guess(const char *path, MgHead head)
{
    g_return_val_if_fail(path != NULL, NULL);
    const char *advice = mg_foreign_detect(head);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *lower = g_ascii_strdown(name, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(formats) && advice == NULL && head.bytes.length > 0; i++) {
        for (const char *const *pattern = formats[i].names; *pattern != NULL; pattern++)
            advice = fnmatch(*pattern, lower, 0) == 0 ? _(formats[i].advice) : advice;
    }
    return advice;
}
