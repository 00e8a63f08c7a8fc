#include "format/parallel.h"

#include "util/thread_pool.h"

/* Enough that waking a thread pays even for a plain copy. */
#define MIN_SHARED_PIXELS (1 << 18)
#define BAND_PIXELS (1 << 16)

typedef struct conversion {
    const pixel_rows *destination;
    const pixel_rows *source;
    unsigned width;
    unsigned height;
    const uint8_t *swizzles;
    unsigned band_rows;
} conversion;

static void convert_band(void *data, unsigned band)
{
    const conversion *job = data;
    unsigned first_row = band * job->band_rows;
    pixel_rows destination = pixel_rows_offset(job->destination, 0, first_row);
    pixel_rows source = pixel_rows_offset(job->source, 0, first_row);
    format_convert_swizzled(&destination, &source, job->width, MIN(job->band_rows, job->height - first_row),
                            job->swizzles);
}

void format_convert_in_parallel(const pixel_rows *destination, const pixel_rows *source, unsigned width,
                                unsigned height, const uint8_t swizzles[4])
{
    if ((uint64_t)width * height < MIN_SHARED_PIXELS) {
        format_convert_swizzled(destination, source, width, height, swizzles);
        return;
    }
    unsigned block_rows =
        MAX(format_describe(destination->format)->block_height, format_describe(source->format)->block_height);
    conversion job = {
        .destination = destination,
        .source = source,
        .width = width,
        .height = height,
        .swizzles = swizzles,
        .band_rows = DIVIDE_ROUND_UP(BAND_PIXELS, width * block_rows) * block_rows,
    };
    thread_pool_for(DIVIDE_ROUND_UP(height, job.band_rows), convert_band, &job);
}
