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

static uint64_t cut_varint(MgSpan *bytes)
{
    uint64_t value = 0;
    for (int shift = 0; bytes->length > 0 && shift < 64; shift += 7) {
        const uint8_t byte = (uint8_t)bytes->data[0];
        *bytes = mg_span_skip(*bytes, 1);
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            break;
    }
    return value;
}

/* A bit for each number that the first fields of a protobuf message have; 0 if it is none. Neither
 * format here has a field past 15, or one of fixed width. */
static unsigned list_protobuf_fields(MgHead head)
{
    unsigned numbers = 0;
    MgSpan bytes = head.bytes;
    for (int i = 0; i < 64 && bytes.length > 0; i++) {
        const uint64_t tag = cut_varint(&bytes);
        const bool has_length = tag % 8 == 2;
        if (tag / 8 == 0 || tag / 8 > 15 || (tag % 8 != 0 && !has_length))
            return i >= 4 ? numbers : 0;
        const uint64_t value = cut_varint(&bytes);
        bytes = mg_span_skip(bytes, has_length ? MIN(value, bytes.length) : 0);
        numbers |= 1U << tag / 8;
    }
    return numbers;
}

/* A run of packets, which are its field 1. */
static bool is_perfetto(MgHead head)
{
    return mg_head_is_binary(head) && list_protobuf_fields(head) == 1U << 1;
}

/* Sample types are field 1, samples 2, locations 4 and strings 6. */
static bool is_pprof(MgHead head)
{
    const unsigned numbers = mg_head_is_binary(head) ? list_protobuf_fields(head) : 0;
    return __builtin_popcount(numbers & (1U << 1 | 1U << 2 | 1U << 4 | 1U << 6)) >= 2;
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

static bool is_other_json(MgHead head)
{
    const MgSpan text = mg_span_trim(head.text);
    return (mg_span_starts_with(text, "{") || mg_span_starts_with(text, "[")) &&
           !mg_span_contains(text, "\"ph\"") && !mg_span_contains(text, "\"traceEvents\"");
}

static bool is_speedscope(MgHead head)
{
    return is_other_json(head) &&
           (mentions(head, "speedscope.app") ||
            (mentions(head, "\"shared\"") && mentions(head, "\"frames\"")) ||
            (mentions(head, "\"profiles\"") && mentions(head, "\"startValue\"")));
}

static bool is_v8_profile(MgHead head)
{
    return mentions(head, "\"callFrame\"") && is_other_json(head);
}

static bool is_firefox_profile(MgHead head)
{
    return mentions(head, "\"meta\"") &&
           (mentions(head, "\"stackwalk\"") || mentions(head, "\"preprocessedProfileVersion\"")) &&
           is_other_json(head);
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
    {N_("is a Perfetto protobuf trace; convert it with “traceconv json TRACE out.json”."),
     .names = {"*.pftrace", "*.perfetto-trace"}, .test = is_perfetto},
    {N_("is a pprof profile; convert it with “go tool pprof -raw PROFILE | stackcollapse-go.pl”, "
        "from FlameGraph."),
     .names = {"*.pprof"}, .test = is_pprof},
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
    {N_("is a Ninja log; convert it with ninjatracing."), {"# ninja log v"}},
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
    {N_("is a speedscope profile; have the profiler write folded stacks or Trace Event JSON, as "
        "“py-spy record --format raw” does."),
     .test = is_speedscope},
    {N_("is a V8 profile (.cpuprofile); record a trace in Chrome’s performance panel, or with "
        "“perf record -g node --perf-basic-prof”."),
     .test = is_v8_profile},
    {N_("is a Firefox Profiler profile; record with “perf record -g”, or open the perf.data that "
        "it was made from."),
     .test = is_firefox_profile},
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
