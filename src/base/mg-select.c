#include "base/mg-select.h"

#include "base/mg-int-map.h"

MgTime mg_select_rank(MgTime *values, size_t count, size_t place)
{
    const ptrdiff_t rank = (ptrdiff_t)place;
    uint64_t seed = count; /* so that no order of the values is slow every time */
    for (ptrdiff_t low = 0, high = (ptrdiff_t)count - 1; low < high;) {
        seed = mg_hash_integer(seed + 1);
        const MgTime pivot = values[low + (ptrdiff_t)(seed % (uint64_t)(high - low + 1))];
        ptrdiff_t left = low;
        ptrdiff_t right = high;
        while (left <= right) {
            while (values[left] < pivot)
                left++;
            while (values[right] > pivot)
                right--;
            if (left <= right) {
                const MgTime moved = values[left];
                values[left++] = values[right];
                values[right--] = moved;
            }
        }
        low = rank > right ? left : low;
        high = rank < left ? right : high;
    }
    return count > 0 ? values[rank] : 0;
}

MgTime mg_select_quantile(MgTime *values, size_t count, uint32_t percent)
{
    return mg_select_rank(values, count, MAX((count * percent + 99) / 100, 1) - 1);
}
