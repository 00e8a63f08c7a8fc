#include "drivers/vulkan/draw/indices.h"

#include "pipe/primitive.h"

#define RESTART UINT32_MAX

static uint32_t greatest_index(const pipe_draw *draw)
{
    return (uint32_t)low_bits(draw->index_size * 8);
}

void vulkan_trim_indices(pipe_draw *draw)
{
    draw->primitive_restart &= draw->index_size && draw->restart_index <= greatest_index(draw);
    draw->count = draw->index_size && !draw->index_buffer ? 0 : pipe_element_count(draw);
}

static bool is_split_into_triangles(primitive_mode mode)
{
    return mode == PRIMITIVE_QUADS || mode == PRIMITIVE_QUAD_STRIP || mode == PRIMITIVE_POLYGON;
}

static bool is_list(const pipe_draw *draw)
{
    primitive_shape shape = draw_shape(draw->mode, draw->patch_vertices);
    return shape.step == shape.first_elements;
}

/* Whether each primitive's last vertex must be moved to its front. Later stages and feedback would see that. */
static bool moves_last_vertex(const vulkan_context *ctx, const pipe_draw *draw)
{
    if (LIKELY(ctx->bound.rasterizer->desc.provoking_first == vulkan_provokes_first(ctx)))
        return false;
    const pipe_shader *fragment = ctx->bound.shaders[STAGE_FRAGMENT];
    return fragment && fragment->has_flat_inputs && draw->mode != PRIMITIVE_POINTS &&
           !vulkan_shaders_make_primitives(ctx) && !ctx->streams.target_count;
}

bool vulkan_takes_indices(const vulkan_context *ctx, const pipe_draw *draw)
{
    const vulkan_features *features = &ctx->screen->features;
    if (is_split_into_triangles(draw->mode) || draw->mode == PRIMITIVE_LINE_LOOP || moves_last_vertex(ctx, draw))
        return false;
    if (!draw->index_size)
        return true;
    if (draw->index_offset % draw->index_size || (draw->index_size == 1 && !features->byte_indices.indexTypeUint8))
        return false;
    if (!draw->primitive_restart)
        return true;

    const VkPhysicalDevicePrimitiveTopologyListRestartFeaturesEXT *lists = &features->list_restart;
    bool restarts_lists = draw->mode == PRIMITIVE_PATCHES ? lists->primitiveTopologyPatchListRestart
                                                          : lists->primitiveTopologyListRestart;
    return draw->restart_index == greatest_index(draw) && (!is_list(draw) || restarts_lists);
}

typedef struct index_writer {
    const pipe_draw *draw;
    /* Of a draw without any, this is NULL, and they count from 0. */
    const uint8_t *indices;
    /* Where GL's provoking vertex is in a primitive, and where the device wants it. */
    bool takes_first;
    bool puts_first;
    bool moves_last_vertex;
    uint32_t *next;
} index_writer;

static void put_element(index_writer *writer, uint32_t element)
{
    *writer->next++ = writer->indices ? pipe_read_index(writer->indices, writer->draw->index_size, element) : element;
}

static void put_triangle(index_writer *writer, uint32_t provoking, uint32_t second, uint32_t third)
{
    if (writer->puts_first)
        put_element(writer, provoking);
    put_element(writer, second);
    put_element(writer, third);
    if (!writer->puts_first)
        put_element(writer, provoking);
}

/* GL 4.6 compatibility, table 13.2. */
static void put_quad(index_writer *writer, uint32_t first, bool is_strip)
{
    uint32_t ring[4] = {first, first + 1, first + (is_strip ? 3 : 2), first + (is_strip ? 2 : 3)};
    unsigned hub = writer->takes_first ? 0 : is_strip ? 2 : 3;
    put_triangle(writer, ring[hub], ring[(hub + 1) % 4], ring[(hub + 2) % 4]);
    put_triangle(writer, ring[hub], ring[(hub + 2) % 4], ring[(hub + 3) % 4]);
}

/* Writes a line or a triangle of a run with its last vertex first, and without adjacent vertices (GL 4.6, 10.1). */
static void put_last_first(index_writer *writer, uint32_t first, uint32_t end, uint32_t primitive)
{
    primitive_shape shape = primitive_shape_of(writer->draw->mode);
    bool has_adjacency = shape.first_elements > shape.corners;
    uint32_t start = first + primitive * shape.step;
    if (shape.corners == 2) {
        start += has_adjacency;
        put_element(writer, start + 1 < end ? start + 1 : first);
        put_element(writer, start);
        return;
    }
    uint32_t gap = has_adjacency ? 2 : 1;
    bool is_flipped = primitive % 2 && !shape.has_hub && !is_list(writer->draw);
    if (is_flipped)
        put_triangle(writer, start + 2 * gap, start + gap, start);
    else
        put_triangle(writer, start + 2 * gap, shape.has_hub ? first : start, start + gap);
}

/* Writes the elements from `first` up to `end`, among which there is no restart. */
static void put_run(index_writer *writer, uint32_t first, uint32_t end)
{
    const pipe_draw *draw = writer->draw;
    primitive_shape shape = draw_shape(draw->mode, draw->patch_vertices);
    uint32_t primitive_count = primitive_count_of(shape, end - first);
    if (shape.corners == 4) {
        for (uint32_t i = 0; i < primitive_count; i++)
            put_quad(writer, first + i * shape.step, draw->mode == PRIMITIVE_QUAD_STRIP);
    } else if (draw->mode == PRIMITIVE_POLYGON) {
        for (uint32_t i = 0; i < primitive_count; i++)
            put_triangle(writer, first, first + i + 1, first + i + 2);
    } else if (writer->moves_last_vertex) {
        for (uint32_t i = 0; i < primitive_count; i++)
            put_last_first(writer, first, end, i);
    } else if (is_list(draw)) {
        for (uint32_t i = 0; i < primitive_count * shape.step; i++)
            put_element(writer, first + i);
    } else if (primitive_count) {
        for (uint32_t i = first; i < end; i++)
            put_element(writer, i);
        if (draw->mode == PRIMITIVE_LINE_LOOP)
            put_element(writer, first);
        if (end < draw->count)
            *writer->next++ = RESTART;
    }
}

static bool makes_list(const index_writer *writer)
{
    return writer->moves_last_vertex || is_split_into_triangles(writer->draw->mode);
}

static size_t most_indices(const index_writer *writer)
{
    const pipe_draw *draw = writer->draw;
    size_t count = draw->count;
    if (draw->mode == PRIMITIVE_QUADS || (draw->mode == PRIMITIVE_LINE_LOOP && !makes_list(writer)))
        return count + DIVIDE_ROUND_UP(count, 2);
    return makes_list(writer) && !is_list(draw) ? 3 * count : count;
}

static bool write_indices(vulkan_context *ctx, index_writer *writer, pipe_buffer_range *range)
{
    const pipe_draw *draw = writer->draw;
    pipe_mapping mapping = vulkan_index_mapping(draw);
    uint32_t *written = pipe_upload_reserve(&ctx->uploader, most_indices(writer) * sizeof(uint32_t), range);
    if (!written || (draw->index_size && !ctx->base.map(&ctx->base, &mapping)))
        return false;
    writer->indices = mapping.data;
    writer->next = written;
    for (uint32_t first = 0, end; first < draw->count; first = end + 1) {
        end = first + pipe_run_length(draw, writer->indices, first, draw->count);
        put_run(writer, first, end);
    }
    if (draw->index_size)
        ctx->base.unmap(&ctx->base, &mapping);
    range->size = (writer->next - written) * sizeof(uint32_t);
    return true;
}

static int64_t restart_of(const pipe_draw *draw)
{
    return draw->primitive_restart ? (int64_t)draw->restart_index : -1;
}

bool vulkan_rewrite_indices(vulkan_context *ctx, pipe_draw *draw)
{
    index_writer writer = {
        .draw = draw,
        .takes_first = ctx->bound.rasterizer->desc.provoking_first,
        .puts_first = vulkan_provokes_first(ctx),
        .moves_last_vertex = moves_last_vertex(ctx, draw),
    };
    unsigned order = (writer.takes_first ? BIT(0) : 0) | (writer.moves_last_vertex ? BIT(1) : 0);
    const vulkan_recipe recipe = {{VULKAN_CONVERT_INDICES, draw->index_size ? draw->index_offset : 0, draw->index_size,
                                   draw->count, restart_of(draw), draw->mode, draw->patch_vertices, order}};
    pipe_resource *source = draw->index_size ? draw->index_buffer : NULL;
    vulkan_conversion rewritten = {0};
    if (!vulkan_find_conversion(ctx, source, &recipe, &rewritten)) {
        if (!write_indices(ctx, &writer, &rewritten.range))
            return false;
        vulkan_keep_conversion(ctx, source, &recipe, &rewritten);
    }

    if (makes_list(&writer))
        draw->mode = primitive_class(draw->mode);
    else if (draw->mode == PRIMITIVE_LINE_LOOP)
        draw->mode = PRIMITIVE_LINE_STRIP;
    draw->primitive_restart &= !is_list(draw);
    draw->restart_index = RESTART;
    draw->base_vertex = draw->index_size ? draw->base_vertex : (int32_t)draw->first;
    draw->count = rewritten.range.size / sizeof(uint32_t);
    draw->index_size = sizeof(uint32_t);
    draw->index_offset = rewritten.range.offset;
    draw->index_buffer = NULL;
    pipe_resource_assign(&draw->index_buffer, rewritten.range.buffer);
    return true;
}

bool vulkan_find_vertex_range(vulkan_context *ctx, const pipe_draw *draw, pipe_vertex_range *range)
{
    if (!draw->index_size)
        return pipe_find_vertex_range(&ctx->base, draw, NULL, range);
    const vulkan_recipe recipe = {{VULKAN_CONVERT_TO_VERTEX_RANGE, draw->index_offset, draw->index_size, draw->count,
                                   restart_of(draw), draw->base_vertex}};
    vulkan_conversion found = {0};
    if (!vulkan_find_conversion(ctx, draw->index_buffer, &recipe, &found)) {
        if (!pipe_find_vertex_range(&ctx->base, draw, NULL, &found.vertices))
            return false;
        vulkan_keep_conversion(ctx, draw->index_buffer, &recipe, &found);
    }
    *range = found.vertices;
    return true;
}
