#include "import/paje/mg-paje-header.h"

#include "base/mg-i18n.h"

#define MAX_LAYOUTS 1000000
#define ROLE(name) (1U << MG_PAJE_##name)
#define DEFINITION (ROLE(NAME) | ROLE(TYPE))
#define RECORD (ROLE(TIME) | ROLE(TYPE) | ROLE(CONTAINER))

static const struct {
    const char *name;
    uint32_t needed;
    uint32_t optional;
} events[MG_PAJE_UNKNOWN_EVENT + 1] = {
    [MG_PAJE_DEFINE_CONTAINER_TYPE] = {"PajeDefineContainerType", DEFINITION, ROLE(ALIAS)},
    [MG_PAJE_DEFINE_STATE_TYPE] = {"PajeDefineStateType", DEFINITION, ROLE(ALIAS)},
    [MG_PAJE_DEFINE_EVENT_TYPE] = {"PajeDefineEventType", DEFINITION, ROLE(ALIAS) | ROLE(COLOUR)},
    [MG_PAJE_DEFINE_VARIABLE_TYPE] = {"PajeDefineVariableType", DEFINITION,
                                      ROLE(ALIAS) | ROLE(COLOUR)},
    [MG_PAJE_DEFINE_LINK_TYPE] = {"PajeDefineLinkType", DEFINITION,
                                  ROLE(ALIAS) | ROLE(START_TYPE) | ROLE(END_TYPE)},
    [MG_PAJE_DEFINE_ENTITY_VALUE] = {"PajeDefineEntityValue", DEFINITION,
                                     ROLE(ALIAS) | ROLE(COLOUR)},
    [MG_PAJE_TRACE_FILE] = {"PajeTraceFile", ROLE(FILENAME), ROLE(CONTAINER) | ROLE(TYPE)},
    [MG_PAJE_CREATE_CONTAINER] = {"PajeCreateContainer", RECORD | ROLE(NAME), ROLE(ALIAS)},
    [MG_PAJE_DESTROY_CONTAINER] = {"PajeDestroyContainer", ROLE(TIME) | ROLE(NAME), ROLE(TYPE)},
    [MG_PAJE_SET_STATE] = {"PajeSetState", RECORD | ROLE(VALUE), 0},
    [MG_PAJE_PUSH_STATE] = {"PajePushState", RECORD | ROLE(VALUE), 0},
    [MG_PAJE_POP_STATE] = {"PajePopState", RECORD, 0},
    [MG_PAJE_RESET_STATE] = {"PajeResetState", RECORD, 0},
    [MG_PAJE_NEW_EVENT] = {"PajeNewEvent", RECORD | ROLE(VALUE), 0},
    [MG_PAJE_SET_VARIABLE] = {"PajeSetVariable", RECORD | ROLE(VALUE), 0},
    [MG_PAJE_ADD_VARIABLE] = {"PajeAddVariable", RECORD | ROLE(VALUE), 0},
    [MG_PAJE_SUB_VARIABLE] = {"PajeSubVariable", RECORD | ROLE(VALUE), 0},
    [MG_PAJE_START_LINK] = {"PajeStartLink", RECORD | ROLE(START_CONTAINER) | ROLE(KEY),
                            ROLE(VALUE)},
    [MG_PAJE_END_LINK] = {"PajeEndLink", RECORD | ROLE(END_CONTAINER) | ROLE(KEY), ROLE(VALUE)},
    [MG_PAJE_UNKNOWN_EVENT] = {"", 0, 0},
};

/* The names of each field: the current one first, then those of older versions of Pajé. */
static const char *const role_names[MG_PAJE_N_ROLES][3] = {
    [MG_PAJE_TIME] = {"Time"},
    [MG_PAJE_NAME] = {"Name"},
    [MG_PAJE_ALIAS] = {"Alias"},
    [MG_PAJE_TYPE] = {"Type", "ContainerType", "EntityType"},
    [MG_PAJE_CONTAINER] = {"Container"},
    [MG_PAJE_VALUE] = {"Value"},
    [MG_PAJE_KEY] = {"Key"},
    [MG_PAJE_COLOUR] = {"Color"},
    [MG_PAJE_START_TYPE] = {"StartContainerType", "SourceContainerType"},
    [MG_PAJE_END_TYPE] = {"EndContainerType", "DestContainerType"},
    [MG_PAJE_START_CONTAINER] = {"StartContainer", "SourceContainer"},
    [MG_PAJE_END_CONTAINER] = {"EndContainer", "DestContainer"},
    [MG_PAJE_FILENAME] = {"Filename"},
};

void mg_paje_header_clear(MgPajeHeader *header)
{
    for (size_t i = 0; i < header->all.length; i++) {
        MgPajeLayout *layout = header->all.items[i];
        for (size_t j = 0; j < layout->extras.length; j++)
            g_free(layout->extras.items[j].name);
        g_free(layout->extras.items);
        g_free(layout);
    }
    g_free(header->all.items);
    g_free(header->layouts.items);
    mg_strings_clear(&header->ids);
}

bool mg_paje_header_end_definition(MgPajeHeader *header, const MgTextInput *input, GError **error)
{
    MgPajeLayout *draft = g_steal_pointer(&header->draft);
    if (draft == NULL)
        return true;
    for (int role = 0; role < MG_PAJE_N_ROLES; role++) {
        if ((events[draft->event].needed & 1U << role) == 0)
            continue;
        if (draft->positions[role] == 0)
            return mg_text_input_fail(
                input, mg_text_input_get_line_number(input), error,
                _("the definition of %s lacks its “%s” field. Add the field to the header."),
                events[draft->event].name, role_names[role][0]);
        draft->n_needed = MAX(draft->n_needed, draft->positions[role]);
    }

    const MgPajeLayout *earlier = header->layouts.items[header->draft_id];
    header->n_redefined +=
        earlier != NULL &&
        (earlier->event != draft->event || earlier->n_fields != draft->n_fields ||
         memcmp(earlier->positions, draft->positions, sizeof draft->positions) != 0);
    header->layouts.items[header->draft_id] = draft->event != MG_PAJE_UNKNOWN_EVENT ? draft : NULL;
    return true;
}

static bool begin_definition(MgPajeHeader *header, MgSpan name, MgSpan id, const MgTextInput *input,
                             GError **error)
{
    if (header->all.length == MAX_LAYOUTS)
        return mg_text_input_fail(
            input, mg_text_input_get_line_number(input), error,
            _("the file defines more than %d events, which is Margay’s limit. "
              "Check that it is intact."),
            MAX_LAYOUTS);
    MgPajeLayout *draft = header->draft = g_new0(MgPajeLayout, 1);
    mg_vector_push(&header->all, draft);
    while (draft->event < MG_PAJE_UNKNOWN_EVENT &&
           !mg_span_is_caseless(name, events[draft->event].name))
        draft->event++;
    header->draft_id = mg_strings_intern(&header->ids, id);
    mg_vector_cover(&header->layouts, header->draft_id, NULL);
    return true;
}

static MgPajeRole find_role(const MgPajeLayout *layout, MgSpan name)
{
    const uint32_t roles = events[layout->event].needed | events[layout->event].optional;
    for (int role = 0; role < MG_PAJE_N_ROLES; role++) {
        for (size_t i = 0; i < G_N_ELEMENTS(role_names[0]) && role_names[role][i] != NULL; i++) {
            if ((roles & 1U << role) != 0 && layout->positions[role] == 0 &&
                mg_span_is_caseless(name, role_names[role][i]))
                return role;
        }
    }
    return MG_PAJE_N_ROLES;
}

static bool add_field(MgPajeLayout *draft, MgSpan name, MgSpan type, const MgTextInput *input,
                      GError **error)
{
    if (draft->n_fields == MG_PAJE_MAX_FIELDS)
        return mg_text_input_fail(
            input, mg_text_input_get_line_number(input), error,
            _("the event has more than %d fields, which is Margay’s limit. Check "
              "that its %%EndEventDef is there."),
            MG_PAJE_MAX_FIELDS);
    const uint8_t position = (uint8_t)++draft->n_fields;
    const MgPajeRole role = find_role(draft, name);
    if (role < MG_PAJE_N_ROLES)
        draft->positions[role] = position;
    else
        mg_vector_push(&draft->extras,
                       (MgPajeExtra){g_strndup(name.data, name.length), position,
                                     mg_span_is(type, "int") || mg_span_is(type, "double")});
    return true;
}

bool mg_paje_header_add_line(MgPajeHeader *header, const MgSpan *words, uint32_t n_words,
                             const MgTextInput *input, GError **error)
{
    g_return_val_if_fail(header != NULL && input != NULL, false);
    if (n_words == 0)
        return true;
    if (mg_span_is_caseless(words[0], "EndEventDef"))
        return mg_paje_header_end_definition(header, input, error);
    if (!mg_span_is_caseless(words[0], "EventDef"))
        return header->draft == NULL ||
               add_field(header->draft, words[0], n_words > 1 ? words[1] : mg_span(""), input,
                         error);
    if (n_words < 3)
        return mg_text_input_fail(
            input, mg_text_input_get_line_number(input), error,
            _("%%EventDef needs a name and a number, as in “%%EventDef PajeSetState 10”."));
    return mg_paje_header_end_definition(header, input, error) &&
           begin_definition(header, words[1], words[2], input, error);
}
