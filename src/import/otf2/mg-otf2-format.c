/* OTF2 is recognised in every build, so that one without libotf2 can say what it lacks. */
#include "import/otf2/mg-otf2-reader.h"

#include "base/mg-i18n.h"

static bool read_otf2(const MgImportJob *job, MgInput *unused, GError **error)
{
#if MG_HAVE_OTF2
    return mg_otf2_read(job, error);
#else
    return mg_fail(error, MG_ERROR_INPUT,
                   _("%s is an OTF2 archive, and this Margay was built without libotf2. Build it "
                     "again with -Dotf2=enabled."),
                   job->name);
#endif
}

static bool recognise_otf2(MgHead head)
{
    return head.bytes.length > 6 && head.bytes.data[0] == 3 &&
           mg_span_starts_with(mg_span_skip(head.bytes, 2), "OTF2");
}

const MgReader mg_otf2_reader = {
    "otf2", recognise_otf2, read_otf2, .opens_own_files = true, .divides_own_work = true,
};
