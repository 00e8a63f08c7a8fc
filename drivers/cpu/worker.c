#include "drivers/cpu/worker.h"

#include <sys/mman.h>

#define AREA_GRANULE ((size_t)64 << 10)

/* Areas are sized for the worst case, so they are mapped: a page costs nothing until it is touched. */
void *work_area_reserve(work_area *area, size_t size)
{
    if (area->data && size <= area->size)
        return area->data;

    work_area_release(area);
    size = ALIGN_UP(size + 1, AREA_GRANULE);
    void *data = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data != MAP_FAILED)
        *area = (work_area){data, size};
    return area->data;
}

void work_area_release(work_area *area)
{
    if (area->data)
        munmap(area->data, area->size);
    *area = (work_area){0};
}

worker_jobs worker_choose_jobs(void)
{
#if defined(__x86_64__)
    /* With the interpreter, all of the fallback runs, so that it can be checked on any machine. */
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && !debug_enabled(DEBUG_INTERP))
        return (worker_jobs){bin_chunk_avx2, render_tiles_avx2};
#endif
    return (worker_jobs){bin_chunk_baseline, render_tiles_baseline};
}
