/*
 * Blits, mipmaps and reading pixels are all one job: each destination pixel takes the source at its centre, nearest or
 * filtered, where a source pixel is the mean of its samples or of two slices. Bands of rows run in parallel.
 */
#include "drivers/cpu/blit.h"

#include <math.h>
#include <stdlib.h>

#include "drivers/cpu/blit_filter.h"
#include "drivers/cpu/resource.h"
#include "pipe/rect.h"
#include "util/thread_pool.h"

/* Enough that waking a thread pays. */
#define BAND_PIXELS 65536

/* One or more images of one size. */
typedef struct image_stack {
    pixel_rows rows;
    int32_t size[2];
    unsigned count;
    size_t image_pitch;
} image_stack;

typedef struct blit_job {
    image_stack source;
    pixel_rows destination;
    blit_axis x;
    blit_axis y;
    uint32_t aspects;
    bool filters;
    int32_t band_rows;
} blit_job;

/* Where pixels along one axis come from: the nearest source pixel, or two and the weight of the second. */
typedef struct taps {
    int32_t first[BLIT_SPAN];
    int32_t second[BLIT_SPAN];
    uint16_t weights[BLIT_SPAN];
} taps;

static bool is_unscaled(const blit_axis *axis)
{
    return fabs(axis->source_length) == fabs(axis->length);
}

static void find_taps(taps *found, const blit_axis *axis, int32_t first, size_t count, bool filters)
{
    for (size_t i = 0; i < count; i++) {
        double position = blit_source_position(axis, first + (int32_t)i);
        if (!filters) {
            found->first[i] = (int32_t)position;
            continue;
        }
        /* Counted from the centre of the pixel before the first, so that it is never negative. */
        int32_t fixed = (int32_t)((position + 0.5) * BLIT_WEIGHT_ONE + 0.5);
        found->first[i] = MAX(fixed / BLIT_WEIGHT_ONE - 1, 0);
        found->second[i] = MIN(fixed / BLIT_WEIGHT_ONE, axis->source_size - 1);
        found->weights[i] = fixed % BLIT_WEIGHT_ONE;
    }
}

static void store_rows(const blit_job *job, int32_t x, int32_t y, const pixel_rows *rows, size_t width, size_t height)
{
    pixel_rows destination = pixel_rows_offset(&job->destination, x, y);
    if (job->aspects & PIPE_ASPECT_COLOR)
        format_convert_swizzled(&destination, rows, width, height, SWIZZLES_IDENTITY);
    else
        format_convert_depth_stencil(&destination, rows, width, height, job->aspects & PIPE_ASPECT_DEPTH,
                                     job->aspects & PIPE_ASPECT_STENCIL);
}

static ALWAYS_INLINE void gather_sized(uint8_t *result, const uint8_t *row, const int32_t *columns, size_t count,
                                       size_t pixel_bytes)
{
    for (size_t i = 0; i < count; i++)
        memcpy(result + i * pixel_bytes, row + columns[i] * pixel_bytes, pixel_bytes);
}

static void gather(uint8_t *result, const uint8_t *row, const int32_t *columns, size_t count, size_t pixel_bytes)
{
    if (pixel_bytes == 4)
        gather_sized(result, row, columns, count, 4);
    else if (pixel_bytes == 1)
        gather_sized(result, row, columns, count, 1);
    else if (pixel_bytes == 8)
        gather_sized(result, row, columns, count, 8);
    else
        gather_sized(result, row, columns, count, pixel_bytes);
}

/* The columns are consecutive unless they are `scattered`. */
static void fetch_span(uint8_t *result, const image_stack *source, const int32_t *columns, bool scattered, int32_t y,
                       size_t count)
{
    size_t pixel_bytes = format_describe(source->rows.format)->block_bytes;
    const uint8_t *row = (const uint8_t *)source->rows.data + y * source->rows.stride;
    if (source->count == 1) {
        gather(result, row, columns, count, pixel_bytes);
        return;
    }
    blit_span gathered[BLIT_MAX_INPUTS];
    const uint8_t *inputs[BLIT_MAX_INPUTS];
    for (unsigned i = 0; i < source->count; i++, row += source->image_pitch) {
        if (scattered)
            gather(gathered[i].bytes, row, columns, count, pixel_bytes);
        inputs[i] = scattered ? gathered[i].bytes : row + columns[0] * pixel_bytes;
    }
    blit_average(source->rows.format, result, inputs, source->count, count);
}

static void sample_span(uint8_t *result, const blit_job *job, const taps *columns, int32_t y, size_t count)
{
    taps rows;
    find_taps(&rows, &job->y, y, 1, job->filters);
    if (!job->filters) {
        fetch_span(result, &job->source, columns->first, job->x.source_length != job->x.length, rows.first[0], count);
        return;
    }
    blit_span corners[4];
    for (unsigned i = 0; i < 4; i++)
        fetch_span(corners[i].bytes, &job->source, i & 1 ? columns->second : columns->first, true,
                   i & 2 ? rows.second[0] : rows.first[0], count);
    blit_interpolate(job->source.rows.format, result, corners, columns->weights, rows.weights[0], count);
}

/* Works in blocks, so that finding the columns and planning the conversion are shared by several rows. */
static void sample_rows(const blit_job *job, int32_t first_row, int32_t end_row)
{
    enum {
        BLOCK_ROWS = 8
    };
    blit_span block[BLOCK_ROWS];
    pixel_rows sampled = {job->source.rows.format, block, sizeof(blit_span)};
    for (int32_t y = first_row; y < end_row; y += BLOCK_ROWS) {
        int32_t height = MIN(end_row - y, BLOCK_ROWS);
        for (int32_t x = job->x.first; x < job->x.end; x += BLIT_SPAN) {
            size_t count = MIN(job->x.end - x, BLIT_SPAN);
            taps columns;
            find_taps(&columns, &job->x, x, count, job->filters);
            for (int32_t row = 0; row < height; row++)
                sample_span(block[row].bytes, job, &columns, y + row, count);
            store_rows(job, x, y, &sampled, count, height);
        }
    }
}

static void copy_rows(const blit_job *job, int32_t first_row, int32_t end_row)
{
    pixel_rows rows = pixel_rows_offset(&job->source.rows, (unsigned)blit_source_position(&job->x, job->x.first),
                                        (unsigned)blit_source_position(&job->y, first_row));
    if (job->y.source_length != job->y.length)
        rows.stride = -rows.stride;
    store_rows(job, job->x.first, first_row, &rows, job->x.end - job->x.first, end_row - first_row);
}

static bool is_halving(const blit_job *job)
{
    pixel_format format = job->source.rows.format;
    return job->filters && job->source.count == 1 && format == job->destination.format && blit_is_bytewise(format) &&
           format_describe(format)->block_bytes == 4 && job->x.source_length == 2 * job->x.length &&
           job->y.source_length == 2 * job->y.length && blit_source_position(&job->x, job->x.first) >= 1 &&
           blit_source_position(&job->y, job->y.first) >= 1;
}

static void halve_rows(const blit_job *job, int32_t first_row, int32_t end_row)
{
    unsigned left = (unsigned)blit_source_position(&job->x, job->x.first) - 1;
    for (int32_t y = first_row; y < end_row; y++) {
        const uint8_t *lower =
            pixel_rows_offset(&job->source.rows, left, (unsigned)blit_source_position(&job->y, y) - 1).data;
        blit_halve_row(pixel_rows_offset(&job->destination, job->x.first, y).data, lower,
                       lower + job->source.rows.stride, job->x.end - job->x.first);
    }
}

static void run_band(void *data, unsigned band)
{
    const blit_job *job = data;
    int32_t first_row = job->y.first + (int32_t)band * job->band_rows;
    int32_t end_row = MIN(first_row + job->band_rows, job->y.end);
    if (job->source.count == 1 && job->x.source_length == job->x.length && is_unscaled(&job->y))
        copy_rows(job, first_row, end_row);
    else if (is_halving(job))
        halve_rows(job, first_row, end_row);
    else
        sample_rows(job, first_row, end_row);
}

static void run_job(blit_job *job)
{
    if (job->x.first == job->x.end || job->y.first == job->y.end)
        return;
    job->filters = job->filters && !(is_unscaled(&job->x) && is_unscaled(&job->y));
    job->band_rows = DIVIDE_ROUND_UP(BAND_PIXELS, job->x.end - job->x.first);
    unsigned bands = DIVIDE_ROUND_UP(job->y.end - job->y.first, job->band_rows);
    if (bands == 1)
        run_band(job, 0);
    else
        thread_pool_for(bands, run_band, job);
}

/* The samples of a surface's first layer. */
static image_stack surface_images(const pipe_surface *surface)
{
    const cpu_resource *resource = cpu_resource_of(surface->texture);
    const cpu_level *layout = &resource->levels[surface->level];
    pipe_box box = pipe_level_box(surface->texture, surface->level);
    return (image_stack){
        .rows = {surface->format, cpu_resource_image(resource, surface->level, surface->first_layer, 0),
                 layout->row_pitch},
        .size = {box.width, box.height},
        .count = surface->texture->desc.samples,
        .image_pitch = layout->image_pitch,
    };
}

/* Integers, depth and stencil resolve to their first sample. */
static image_stack resolved_images(const pipe_surface *surface)
{
    const format_info *info = format_describe(surface->format);
    image_stack images = surface_images(surface);
    if (info->is_integer || info->has_depth || info->has_stencil)
        images.count = 1;
    return images;
}

/* A filter reads one pixel beyond the source's range. */
static bool ranges_meet(int64_t from_start, int64_t from_end, int64_t to_start, int64_t to_end)
{
    return MIN(from_start, from_end) <= MAX(to_start, to_end) && MIN(to_start, to_end) <= MAX(from_start, from_end);
}

static bool reads_what_it_writes(const pipe_blit *blit)
{
    const pipe_rect *from = &blit->source_rect;
    const pipe_rect *to = &blit->destination_rect;
    return surface_images(&blit->source).rows.data == surface_images(&blit->destination).rows.data &&
           ranges_meet(from->x0, from->x1, to->x0, to->x1) && ranges_meet(from->y0, from->y1, to->y0, to->y1);
}

bool cpu_blit(pipe_context *pipe, const pipe_blit *blit)
{
    if (try_to_resolve_in_scene(pipe, blit))
        return true;

    cpu_resource_synchronize(pipe, blit->destination.texture, true);
    cpu_resource_synchronize(pipe, blit->source.texture, false);
    image_stack targets = surface_images(&blit->destination);
    blit_job job = {
        .source = resolved_images(&blit->source),
        .destination = targets.rows,
        .aspects = blit->aspects,
        .filters = blit->filter == PIPE_FILTER_LINEAR,
    };
    blit_map_axes(blit, &job.x, &job.y);

    /* GL leaves an overlap undefined, but programs scroll this way, and the result must not depend on timing. */
    void *snapshot = NULL;
    if (reads_what_it_writes(blit)) {
        /* Conversions may read past the last pixel, as they may in a storage. */
        snapshot = calloc(1, targets.count * targets.image_pitch + sizeof(blit_span));
        if (!snapshot)
            return false;
        job.source.rows.data = memcpy(snapshot, targets.rows.data, targets.count * targets.image_pitch);
    }

    bool keeps_samples = blit->source.texture->desc.samples == targets.count;
    if (keeps_samples)
        job.source.count = 1;
    for (unsigned sample = 0; sample < targets.count; sample++) {
        run_job(&job);
        job.destination.data = (uint8_t *)job.destination.data + targets.image_pitch;
        if (keeps_samples)
            job.source.rows.data = (uint8_t *)job.source.rows.data + job.source.image_pitch;
    }
    free(snapshot);
    return true;
}

bool cpu_read_pixels(pipe_context *pipe, const pipe_surface *surface, const pipe_rect *rect,
                     const pixel_rows *destination)
{
    cpu_resource_synchronize(pipe, surface->texture, false);
    const format_info *info = format_describe(surface->format);
    int32_t width = rect->x1 - rect->x0;
    int32_t height = rect->y1 - rect->y0;
    blit_job job = {
        .source = resolved_images(surface),
        .destination = *destination,
        .aspects = info->has_depth || info->has_stencil ? PIPE_ASPECT_DEPTH | PIPE_ASPECT_STENCIL : PIPE_ASPECT_COLOR,
    };
    job.x = blit_map_axis(rect->x0, rect->x1, job.source.size[0], 0, width, 0, width);
    job.y = blit_map_axis(rect->y0, rect->y1, job.source.size[1], 0, height, 0, height);
    run_job(&job);
    return true;
}

static void generate_layer(pipe_resource *texture, pixel_format format, unsigned level, unsigned layer)
{
    pipe_surface from = {texture, format, level - 1, layer, 1};
    pipe_surface to = {texture, format, level, layer, 1};
    bool halves_depth = pipe_level_box(texture, level - 1).depth > pipe_level_box(texture, level).depth;
    if (halves_depth)
        from.first_layer *= 2;
    image_stack target = surface_images(&to);
    blit_job job = {
        .source = surface_images(&from), .destination = target.rows, .aspects = PIPE_ASPECT_COLOR, .filters = true};
    job.source.count = halves_depth ? 2 : 1;
    job.x = blit_map_axis(0, job.source.size[0], job.source.size[0], 0, target.size[0], 0, target.size[0]);
    job.y = blit_map_axis(0, job.source.size[1], job.source.size[1], 0, target.size[1], 0, target.size[1]);
    run_job(&job);
}

bool cpu_generate_mipmaps(pipe_context *pipe, const pipe_surface *base, unsigned last_level)
{
    pipe_resource *texture = base->texture;
    cpu_resource_synchronize(pipe, texture, true);
    for (unsigned level = base->level + 1; level <= last_level; level++) {
        pipe_box box = pipe_mipmap_box(base, level);
        for (int32_t layer = box.z; layer < box.z + box.depth; layer++)
            generate_layer(texture, base->format, level, layer);
    }
    return true;
}
