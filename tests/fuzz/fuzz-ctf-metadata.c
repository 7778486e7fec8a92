#include "import/ctf/mg-ctf-metadata.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GString) text = g_string_new(NULL);
    size_t damage = 0;
    const MgMetadataState state =
        mg_ctf_check_metadata((MgSpan){(const char *)data, size}, text, &damage);
    g_assert(state != MG_METADATA_DAMAGED || damage <= size);
    g_assert(state >= MG_METADATA_VERSION_2 || g_str_has_prefix(text->str, "/* CTF 1.8"));
    return 0;
}
