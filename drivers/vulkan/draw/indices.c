#include "drivers/vulkan/draw/indices.h"

#include "pipe/primitive.h"

#define RESTART UINT32_MAX

/* A draw's elements, with or without indices. */
typedef struct index_reader {
    const pipe_draw *draw;
    pipe_mapping mapping;
} index_reader;

static bool open_reader(pipe_context *pipe, const pipe_draw *draw, index_reader *reader)
{
    reader->draw = draw;
    reader->mapping = pipe_buffer_mapping(draw->index_buffer, draw->index_offset,
                                          (size_t)draw->count * draw->index_size, PIPE_MAP_READ);
    return !draw->index_size || pipe->map(pipe, &reader->mapping);
}

static void close_reader(pipe_context *pipe, index_reader *reader)
{
    if (reader->draw->index_size)
        pipe->unmap(pipe, &reader->mapping);
}

static uint32_t read_index(const index_reader *reader, uint32_t element)
{
    const uint8_t *indices = reader->mapping.data;
    uint16_t half;
    uint32_t word;
    switch (reader->draw->index_size) {
    case 0:
        return reader->draw->first + element;
    case sizeof(uint8_t):
        return indices[element];
    case sizeof(half):
        memcpy(&half, indices + (size_t)element * sizeof(half), sizeof(half));
        return half;
    default:
        memcpy(&word, indices + (size_t)element * sizeof(word), sizeof(word));
        return word;
    }
}

static bool is_restart(const index_reader *reader, uint32_t element)
{
    return reader->draw->primitive_restart && read_index(reader, element) == reader->draw->restart_index;
}

static uint32_t greatest_index(const pipe_draw *draw)
{
    return (uint32_t)low_bits(draw->index_size * 8);
}

void vulkan_trim_indices(pipe_draw *draw)
{
    draw->primitive_restart &= draw->index_size && draw->restart_index <= greatest_index(draw);
    if (!draw->index_size)
        return;
    uint32_t size = draw->index_buffer ? draw->index_buffer->desc.width : 0;
    draw->count = draw->index_offset < size ? MIN(draw->count, (size - draw->index_offset) / draw->index_size) : 0;
}

static bool is_split_into_triangles(primitive_mode mode)
{
    return mode == PRIMITIVE_QUADS || mode == PRIMITIVE_QUAD_STRIP || mode == PRIMITIVE_POLYGON;
}

/* Of a list, and of patches; else 0. */
static unsigned list_elements(const pipe_draw *draw)
{
    primitive_shape shape = primitive_shape_of(draw->mode);
    if (draw->mode == PRIMITIVE_PATCHES)
        return draw->patch_vertices;
    return shape.step == shape.first_elements ? shape.step : 0;
}

bool vulkan_takes_indices(const vulkan_screen *screen, const pipe_draw *draw)
{
    if (is_split_into_triangles(draw->mode) || draw->mode == PRIMITIVE_LINE_LOOP)
        return false;
    if (!draw->index_size)
        return true;
    if (draw->index_offset % draw->index_size ||
        (draw->index_size == 1 && !screen->features.byte_indices.indexTypeUint8))
        return false;
    if (!draw->primitive_restart)
        return true;

    const VkPhysicalDevicePrimitiveTopologyListRestartFeaturesEXT *lists = &screen->features.list_restart;
    bool restarts_lists = draw->mode == PRIMITIVE_PATCHES ? lists->primitiveTopologyPatchListRestart
                                                          : lists->primitiveTopologyListRestart;
    return draw->restart_index == greatest_index(draw) && (!list_elements(draw) || restarts_lists);
}

typedef struct index_writer {
    index_reader reader;
    bool provoking_first;
    uint32_t *next;
} index_writer;

static void put_element(index_writer *writer, uint32_t element)
{
    *writer->next++ = read_index(&writer->reader, element);
}

static void put_triangle(index_writer *writer, uint32_t hub, uint32_t second, uint32_t third)
{
    if (writer->provoking_first)
        put_element(writer, hub);
    put_element(writer, second);
    put_element(writer, third);
    if (!writer->provoking_first)
        put_element(writer, hub);
}

/* GL 4.6 compatibility, table 13.2. */
static void put_quad(index_writer *writer, uint32_t first, bool is_strip)
{
    uint32_t ring[4] = {first, first + 1, first + (is_strip ? 3 : 2), first + (is_strip ? 2 : 3)};
    unsigned hub = writer->provoking_first ? 0 : is_strip ? 2 : 3;
    put_triangle(writer, ring[hub], ring[(hub + 1) % 4], ring[(hub + 2) % 4]);
    put_triangle(writer, ring[hub], ring[(hub + 2) % 4], ring[(hub + 3) % 4]);
}

/* Writes the elements from `first` up to `end`, among which there is no restart. */
static void put_run(index_writer *writer, uint32_t first, uint32_t end)
{
    const pipe_draw *draw = writer->reader.draw;
    primitive_shape shape = primitive_shape_of(draw->mode);
    if (shape.corners == 4) {
        for (uint32_t i = first; end - i >= 4; i += shape.step)
            put_quad(writer, i, draw->mode == PRIMITIVE_QUAD_STRIP);
    } else if (draw->mode == PRIMITIVE_POLYGON) {
        for (uint32_t i = first + 2; i < end; i++)
            put_triangle(writer, first, i - 1, i);
    } else if (list_elements(draw)) {
        for (uint32_t i = first; i < end - (end - first) % list_elements(draw); i++)
            put_element(writer, i);
    } else if (end - first >= shape.first_elements) {
        for (uint32_t i = first; i < end; i++)
            put_element(writer, i);
        if (draw->mode == PRIMITIVE_LINE_LOOP)
            put_element(writer, first);
        if (end < draw->count)
            *writer->next++ = RESTART;
    }
}

static size_t most_indices(const pipe_draw *draw)
{
    size_t count = draw->count;
    if (draw->mode == PRIMITIVE_QUADS || draw->mode == PRIMITIVE_LINE_LOOP)
        return count + DIVIDE_ROUND_UP(count, 2);
    return is_split_into_triangles(draw->mode) ? 3 * count : count;
}

bool vulkan_rewrite_indices(vulkan_context *ctx, pipe_draw *draw)
{
    index_writer writer = {.provoking_first = vulkan_provokes_first(ctx)};
    pipe_buffer_range range;
    uint32_t *indices = pipe_upload_reserve(&ctx->uploader, most_indices(draw) * sizeof(uint32_t), &range);
    if (!indices || !open_reader(&ctx->base, draw, &writer.reader))
        return false;
    writer.next = indices;
    for (uint32_t first = 0, end; first < draw->count; first = end + 1) {
        end = draw->primitive_restart ? first : draw->count;
        while (end < draw->count && !is_restart(&writer.reader, end))
            end++;
        put_run(&writer, first, end);
    }
    close_reader(&ctx->base, &writer.reader);

    draw->mode = is_split_into_triangles(draw->mode) ? PRIMITIVE_TRIANGLES
                 : draw->mode == PRIMITIVE_LINE_LOOP ? PRIMITIVE_LINE_STRIP
                                                     : draw->mode;
    draw->primitive_restart &= !list_elements(draw);
    draw->restart_index = RESTART;
    draw->base_vertex = draw->index_size ? draw->base_vertex : 0;
    draw->count = writer.next - indices;
    draw->index_size = sizeof(uint32_t);
    draw->index_offset = range.offset;
    draw->index_buffer = NULL;
    pipe_resource_assign(&draw->index_buffer, range.buffer);
    return true;
}

bool vulkan_find_vertex_range(vulkan_context *ctx, const pipe_draw *draw, int64_t *first, int64_t *end)
{
    *first = draw->first;
    *end = *first + draw->count;
    if (!draw->index_size)
        return true;

    index_reader reader;
    if (!open_reader(&ctx->base, draw, &reader))
        return false;
    uint32_t least = UINT32_MAX;
    uint32_t greatest = 0;
    for (uint32_t element = 0; element < draw->count; element++) {
        if (is_restart(&reader, element))
            continue;
        uint32_t index = read_index(&reader, element);
        least = MIN(least, index);
        greatest = MAX(greatest, index);
    }
    close_reader(&ctx->base, &reader);
    *first = MAX((int64_t)MIN(least, greatest) + draw->base_vertex, 0);
    *end = MAX((int64_t)greatest + draw->base_vertex, *first) + 1;
    return true;
}
