#include "record/mg-lttng.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "import/mg-scratch.h"

bool mg_lttng_check_built(GError **error)
{
    return MG_HAVE_LTTNG ||
           mg_fail(error, MG_ERROR_INPUT,
                   _("This Margay was built without LTTng. Install liblttng-ctl-dev, and build it "
                     "again with -Dlttng=enabled."));
}

#if MG_HAVE_LTTNG

#include <lttng/lttng.h>
#include <stdlib.h>

/* For each CPU. */
#define SUB_BUFFER_BYTES (1 << 20)
#define N_SUB_BUFFERS 8

typedef struct lttng_handle Handle;
typedef struct lttng_event LttngEvent;
typedef struct lttng_channel Channel;
typedef struct lttng_session_descriptor Descriptor;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Handle, lttng_destroy_handle)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LttngEvent, lttng_event_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Channel, lttng_channel_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Descriptor, lttng_session_descriptor_destroy)

static bool check(int status, const char *session, GError **error)
{
    if (status >= 0 || status == -LTTNG_OK)
        return true;
    g_autofree char *name = mg_text_dup_excerpt(mg_span(session));
    if (status == -LTTNG_ERR_SESS_NOT_FOUND || status == -LTTNG_ERR_NO_SESSIOND)
        return mg_fail(error, MG_ERROR_INPUT,
                       _("There is no LTTng session “%s”. “lttng list” shows yours."), name);
    if (status == -LTTNG_ERR_KERN_NA || status == -LTTNG_ERR_NEED_ROOT_SESSIOND)
        return mg_fail(error, MG_ERROR_INPUT,
                       _("LTTng’s daemon cannot trace the kernel. It must run as root, without "
                         "--no-kernel, and “modprobe lttng-tracer” must work."));
    if (status == -LTTNG_ERR_EXIST_SESS)
        return mg_fail(error, MG_ERROR_INPUT,
                       _("There is an LTTng session “%s” already. Choose another name."), name);
    return mg_fail(error, MG_ERROR_INPUT,
                   _("LTTng refused a request of the session “%s” (%s). See its daemon’s log."),
                   name, lttng_strerror(status));
}

static struct lttng_domain make_domain(bool is_kernel)
{
    return is_kernel ? (struct lttng_domain){LTTNG_DOMAIN_KERNEL, LTTNG_BUFFER_GLOBAL}
                     : (struct lttng_domain){LTTNG_DOMAIN_UST, LTTNG_BUFFER_PER_UID};
}

static Handle *open_handle(const char *session, bool is_kernel)
{
    struct lttng_domain domain = make_domain(is_kernel);
    return lttng_create_handle(session, &domain);
}

bool mg_lttng_is_alive(void)
{
    return lttng_session_daemon_alive() == 1;
}

bool mg_lttng_has_sessions(void)
{
    struct lttng_session *sessions = NULL;
    const int count = lttng_list_sessions(&sessions);
    free(sessions);
    return count > 0;
}

static int add_channel(const MgSessionPlan *plan)
{
    struct lttng_domain domain = make_domain(plan->is_kernel);
    g_autoptr(Handle) handle = lttng_create_handle(plan->name, &domain);
    g_autoptr(Channel) channel = lttng_channel_create(&domain);
    g_strlcpy(channel->name, MG_CHANNEL, sizeof channel->name);
    channel->attr.overwrite = 0;
    channel->attr.subbuf_size = SUB_BUFFER_BYTES;
    channel->attr.num_subbuf = N_SUB_BUFFERS;
    /* A program that asks for it waits for room, so that no call is lost. */
    if (!plan->is_kernel && plan->live_timer == 0)
        lttng_channel_set_blocking_timeout(channel, -1);
    int status = lttng_enable_channel(handle, channel);
    const enum lttng_event_context_type contexts[] = {
        plan->is_kernel ? LTTNG_EVENT_CONTEXT_PID : LTTNG_EVENT_CONTEXT_VPID,
        plan->is_kernel ? LTTNG_EVENT_CONTEXT_TID : LTTNG_EVENT_CONTEXT_VTID,
        LTTNG_EVENT_CONTEXT_PROCNAME, LTTNG_EVENT_CONTEXT_CALLSTACK_USER};
    for (size_t i = 0; i < G_N_ELEMENTS(contexts) - !plan->takes_stacks && status >= 0; i++)
        status =
            lttng_add_context(handle, &(struct lttng_event_context){contexts[i]}, NULL, MG_CHANNEL);
    return status;
}

bool mg_lttng_create(const MgSessionPlan *plan, GError **error)
{
    g_autofree char *control = g_strdup_printf("tcp://127.0.0.1:%d", plan->relay_port);
    g_autofree char *data =
        g_strdup_printf("tcp://127.0.0.1:%d", plan->relay_port + MG_RELAY_DATA_STEP);
    g_autoptr(Descriptor) descriptor =
        plan->live_timer > 0 ? lttng_session_descriptor_live_network_create(
                                   plan->name, control, data, (uint64_t)plan->live_timer / 1000)
                             : lttng_session_descriptor_local_create(plan->name, plan->folder);
    if (!check(descriptor != NULL ? -(int)lttng_create_session_ext(descriptor) : -LTTNG_ERR_INVALID,
               plan->name, error))
        return false;
    const bool is_made = check(add_channel(plan), plan->name, error);
    if (!is_made)
        lttng_destroy_session(plan->name);
    return is_made;
}

bool mg_lttng_start(const char *session, GError **error)
{
    return check(lttng_start_tracing(session), session, error);
}

void mg_lttng_destroy(const char *session)
{
    lttng_stop_tracing(session);
    lttng_destroy_session(session);
}

bool mg_lttng_describe(const char *session, MgSessionFacts *facts, GError **error)
{
    struct lttng_session *sessions = NULL;
    const int count = lttng_list_sessions(&sessions);
    int status = count < 0 ? count : -LTTNG_ERR_SESS_NOT_FOUND;
    for (int i = 0; i < count; i++) {
        if (strcmp(sessions[i].name, session) != 0)
            continue;
        facts->live_timer = (MgTime)sessions[i].live_timer_interval * 1000;
        g_strlcpy(facts->destination, sessions[i].path, sizeof facts->destination);
        status = 0;
    }
    free(sessions);
    return check(status, session, error);
}

/* Through a saved copy: asked to list a rule that has exclusions, the daemon of 2.13.9 crashes. */
bool mg_lttng_list_rules(const char *session, MgEventRules *rules, GError **error)
{
    g_autoptr(MgScratch) scratch = mg_scratch_new(error);
    if (scratch == NULL)
        return false;
    g_autofree char *url = g_strconcat("file://", scratch->path, NULL);
    g_autofree char *path = g_strconcat(scratch->path, "/", session, ".lttng", NULL);
    struct lttng_save_session_attr *request = lttng_save_session_attr_create();
    const bool is_named =
        *session != '\0' && lttng_save_session_attr_set_session_name(request, session) == 0;
    lttng_save_session_attr_set_output_url(request, url);
    const int status = is_named ? lttng_save_session(request) : -LTTNG_ERR_SESS_NOT_FOUND;
    lttng_save_session_attr_destroy(request);
    return check(status, session, error) && mg_event_rules_read(rules, path, error);
}

static void describe_event(const MgEventRule *rule, LttngEvent *event)
{
    static const struct {
        const char *name;
        enum lttng_event_type type;
    } types[] = {{"PROBE", LTTNG_EVENT_PROBE},
                 {"USERSPACE_PROBE", LTTNG_EVENT_USERSPACE_PROBE},
                 {"FUNCTION", LTTNG_EVENT_FUNCTION},
                 {"FUNCTION_ENTRY", LTTNG_EVENT_FUNCTION_ENTRY}};
    g_strlcpy(event->name, rule->name, sizeof event->name);
    event->type = rule->is_system_call ? LTTNG_EVENT_SYSCALL : LTTNG_EVENT_TRACEPOINT;
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        event->type = g_strcmp0(rule->type, types[i].name) == 0 ? types[i].type : event->type;
    event->loglevel_type = g_strcmp0(rule->level_type, "RANGE") == 0 ? LTTNG_EVENT_LOGLEVEL_RANGE
                           : g_strcmp0(rule->level_type, "SINGLE") == 0
                               ? LTTNG_EVENT_LOGLEVEL_SINGLE
                               : LTTNG_EVENT_LOGLEVEL_ALL;
    event->loglevel = rule->level != NULL ? (int)g_ascii_strtoll(rule->level, NULL, 10) : -1;
}

bool mg_lttng_enable(const char *session, const MgEventRule *rule, GError **error)
{
    g_autoptr(Handle) handle = open_handle(session, rule->is_kernel);
    g_autoptr(LttngEvent) event = lttng_event_create();
    describe_event(rule, event);
    const int status = lttng_enable_event_with_exclusions(
        handle, event, rule->channel, rule->filter,
        rule->exclusions != NULL ? (int)g_strv_length(rule->exclusions) : 0, rule->exclusions);
    return status == -LTTNG_ERR_UST_EVENT_ENABLED || status == -LTTNG_ERR_KERN_EVENT_EXIST ||
           check(status, session, error);
}

bool mg_lttng_disable(const char *session, const MgEventRule *rule, GError **error)
{
    g_autoptr(Handle) handle = open_handle(session, rule->is_kernel);
    const int status = lttng_disable_event(handle, rule->name, rule->channel);
    return status == -LTTNG_ERR_UST_EVENT_NOT_FOUND || status == -LTTNG_ERR_NO_EVENT ||
           check(status, session, error);
}

GArray *mg_lttng_list_processes(const char *tracepoint, GError **error)
{
    g_autoptr(Handle) handle = open_handle(NULL, false);
    LttngEvent *events = NULL;
    const int count = lttng_list_tracepoints(handle, &events);
    GArray *pids = check(count, "", error) ? g_array_new(FALSE, FALSE, sizeof(GPid)) : NULL;
    for (int i = 0; i < count; i++) {
        if (strcmp(events[i].name, tracepoint) == 0)
            g_array_append_val(pids, events[i].pid);
    }
    free(events);
    return pids;
}

#else

bool mg_lttng_is_alive(void)
{
    return false;
}

bool mg_lttng_has_sessions(void)
{
    return false;
}

bool mg_lttng_create(const MgSessionPlan *plan, GError **error)
{
    return mg_lttng_check_built(error);
}

bool mg_lttng_start(const char *session, GError **error)
{
    return mg_lttng_check_built(error);
}

void mg_lttng_destroy(const char *session)
{
}

bool mg_lttng_describe(const char *session, MgSessionFacts *facts, GError **error)
{
    return mg_lttng_check_built(error);
}

bool mg_lttng_list_rules(const char *session, MgEventRules *rules, GError **error)
{
    return mg_lttng_check_built(error);
}

bool mg_lttng_enable(const char *session, const MgEventRule *rule, GError **error)
{
    return mg_lttng_check_built(error);
}

bool mg_lttng_disable(const char *session, const MgEventRule *rule, GError **error)
{
    return mg_lttng_check_built(error);
}

GArray *mg_lttng_list_processes(const char *tracepoint, GError **error)
{
    mg_lttng_check_built(error);
    return NULL;
}

#endif
