#include "aggregate/mg-kernels.h"

#include "config.h"

#include <glib.h>

const MgKernels *mg_kernels_get(void)
{
    if (g_strcmp0(g_getenv("MARGAY_SIMD"), mg_kernels_portable.name) == 0)
        return &mg_kernels_portable;
#if MG_HAVE_AVX2
    if (__builtin_cpu_supports("avx2"))
        return &mg_kernels_avx2;
#endif
    return &mg_kernels_portable;
}
