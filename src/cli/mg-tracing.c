#include "cli/mg-tracing.h"

const MgSetting mg_session_setting = {"session", MG_SETTING_TEXT, N_("NAME"),
                                      N_("The name of the LTTng session")};

MgRecordOptions mg_make_record_options(const MgInvocation *invocation, const char *output)
{
    g_return_val_if_fail(invocation != NULL, (MgRecordOptions){0});
    return (MgRecordOptions){.command = (const char *const *)invocation->words,
                             .output = output,
                             .session = mg_get_text(&invocation->inputs, &mg_session_setting),
                             .keeps_output_clean =
                                 mg_invocation_get_format(invocation) != MG_WRITE_TEXT};
}
