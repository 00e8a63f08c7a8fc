/*
 * A batch can be drawn in two ways: each primitive as the program gave it, or merged into lists of points, lines and
 * triangles, which takes far fewer draws. Merging is used wherever nothing could tell the difference.
 */
#include "gl/state_tracker/batch_draw.h"

#include <stdlib.h>

#include "gl/state_tracker/batch_packing.h"
#include "gl/state_tracker/state_tracker.h"
#include "gl/state_tracker/variant.h"
#include "pipe/primitive.h"

#define INDEX_SIZE sizeof(uint32_t)

/* Packed vertices in a buffer, and the ranges to draw of them or of the 32-bit indices that follow them. */
typedef struct geometry {
    pipe_resource *buffer;
    uint32_t vertex_offset;
    uint32_t index_offset;
    bool is_indexed;
    const gl_batch_primitive *ranges;
    uint32_t range_count;
} geometry;

struct st_mesh {
    st_vertex_format format;
    geometry as_given;
    geometry merged;
    gl_batch_primitive ranges[];
};

bool st_shaders_count_input(const gl_context *ctx)
{
    const nir_shader *vertex = gl_stage_shader(&ctx->program, STAGE_VERTEX);
    const nir_shader *fragment = gl_stage_shader(&ctx->program, STAGE_FRAGMENT);
    return ctx->program.stage_mask & GRAPHICS_STAGES & ~(BIT(STAGE_VERTEX) | BIT(STAGE_FRAGMENT)) ||
           (vertex && vertex->usage.system_values & BIT(SYSTEM_VERTEX_ID)) ||
           (fragment && fragment->usage.input_slots & BIT64(VARYING_PRIMITIVE_ID));
}

static bool may_merge(const gl_context *ctx)
{
    const gl_raster_state *raster = &ctx->raster;
    return raster->polygon.modes[PIPE_FACE_FRONT] == GL_FILL && raster->polygon.modes[PIPE_FACE_BACK] == GL_FILL &&
           raster->provoking_vertex == GL_LAST_VERTEX_CONVENTION && !raster->line.stipple &&
           ctx->legacy.feedback.render_mode == GL_RENDER && !st_shaders_count_input(ctx);
}

/* Materials take the places of the generic attributes, which fixed function does not read. */
static st_vertex_traits describe_layout(const gl_context *ctx, const st_vertex_format *format,
                                        pipe_vertex_layout_desc *layout)
{
    static const uint16_t formats[] = {
        [2] = FORMAT_R32G32_FLOAT, [3] = FORMAT_R32G32B32_FLOAT, [4] = FORMAT_R32G32B32A32_FLOAT};
    bool is_fixed = !st_stage_executable(ctx, STAGE_VERTEX);
    st_vertex_traits traits = {0};
    layout->count = 0;
    uint32_t offset = 0;
    for (unsigned i = 0; i < format->count; offset += format->sizes[i++] * sizeof(float)) {
        unsigned slot = format->values[i];
        if (layout->count == PIPE_MAX_VERTEX_ELEMENTS)
            break;
        if (slot >= CURRENT_MATERIAL0 && is_fixed) {
            traits.materials |= BIT(slot - CURRENT_MATERIAL0);
            slot += ATTRIBUTE_GENERIC0 - CURRENT_MATERIAL0;
        } else if (slot >= (is_fixed ? ATTRIBUTE_GENERIC0 : CURRENT_MATERIAL0) || slot == ATTRIBUTE_GENERIC0) {
            continue;
        } else if (slot >= ATTRIBUTE_TEXCOORD0 && slot < ATTRIBUTE_GENERIC0) {
            traits.texcoords |= BIT(slot - ATTRIBUTE_TEXCOORD0);
            traits.projective_texcoords |= (format->sizes[i] == 4) << (slot - ATTRIBUTE_TEXCOORD0);
        }
        traits.has_colors |= slot == ATTRIBUTE_COLOR0 || slot == ATTRIBUTE_COLOR1;
        layout->elements[layout->count++] =
            (pipe_vertex_element){.offset = offset, .format = formats[format->sizes[i]], .slot = slot};
    }
    return traits;
}

static void draw_geometry(gl_context *ctx, const st_vertex_format *format, const geometry *source)
{
    pipe_vertex_layout_desc layout;
    st_vertex_traits traits = describe_layout(ctx, format, &layout);
    pipe_vertex_buffer buffer = {.buffer = source->buffer, .offset = source->vertex_offset, .stride = format->stride};
    ctx->st->shaders.batch_traits = &traits;

    pipe_draw draws[16];
    unsigned count = 0;
    for (uint32_t i = 0; i < source->range_count; i++) {
        const gl_batch_primitive *range = &source->ranges[i];
        pipe_draw *draw = &draws[count++];
        *draw = (pipe_draw){.mode = range->mode, .count = range->count, .instance_count = 1};
        if (source->is_indexed) {
            draw->index_size = INDEX_SIZE;
            draw->index_buffer = source->buffer;
            draw->index_offset = source->index_offset + range->first * INDEX_SIZE;
        } else {
            draw->first = range->first;
        }
        if (count == ARRAY_SIZE(draws) || i + 1 == source->range_count) {
            st_draw_vertices(ctx, &layout, &buffer, draws, count);
            count = 0;
        }
    }
    ctx->st->shaders.batch_traits = NULL;
}

static size_t count_merged_indices(const gl_vertex_batch *batch)
{
    size_t count = 0;
    for (uint32_t i = 0; i < batch->primitive_count; i++)
        count += st_list_index_count(&batch->primitives[i]);
    return count;
}

/* Returns the number of ranges. They may be the batch's own primitives, each of which is read before it is written. */
static uint32_t merge_primitives(const gl_vertex_batch *batch, uint32_t *indices, gl_batch_primitive *ranges)
{
    uint32_t range_count = 0;
    uint32_t written = 0;
    for (uint32_t i = 0; i < batch->primitive_count; i++) {
        gl_batch_primitive primitive = batch->primitives[i];
        primitive_mode mode = primitive.mode <= PRIMITIVE_POLYGON ? primitive_class(primitive.mode) : primitive.mode;
        if (range_count == 0 || ranges[range_count - 1].mode != mode || mode > PRIMITIVE_TRIANGLES)
            ranges[range_count++] = (gl_batch_primitive){.mode = mode, .first = written};
        written = st_write_list_indices(&primitive, indices + written) - indices;
        ranges[range_count - 1].count = written - ranges[range_count - 1].first;
    }
    return range_count;
}

void st_draw_batch(gl_context *ctx, gl_vertex_batch *batch)
{
    st_vertex_format format = st_choose_vertex_format(batch);
    size_t vertex_bytes = (size_t)batch_vertex_count(batch) * format.stride;
    bool merges = batch->primitive_count > 1 && may_merge(ctx);
    size_t index_bytes = merges ? count_merged_indices(batch) * INDEX_SIZE : 0;
    pipe_buffer_range range;
    uint8_t *data = pipe_upload_reserve(&ctx->st->uploader, vertex_bytes + MAX(index_bytes, PACKING_SLACK), &range);
    if (!data) {
        gl_error_out_of_memory(ctx);
        return;
    }
    st_pack_vertices(batch, &format, data);
    geometry source = {
        .buffer = range.buffer,
        .vertex_offset = range.offset,
        .index_offset = range.offset + vertex_bytes,
        .is_indexed = merges,
        .ranges = batch->primitives,
        .range_count = batch->primitive_count,
    };
    if (merges)
        source.range_count = merge_primitives(batch, (uint32_t *)(data + vertex_bytes), batch->primitives);
    draw_geometry(ctx, &format, &source);
}

/* A mesh's buffer holds its vertices, the indices as given if vertices were merged, and the merged indices. */
static bool store_mesh(gl_context *ctx, st_mesh *mesh, const uint8_t *vertices, size_t vertex_bytes,
                       const uint32_t *indices, size_t index_count)
{
    size_t size = vertex_bytes + index_count * INDEX_SIZE;
    if (size > INT32_MAX)
        return false;
    pipe_resource *buffer = pipe_buffer_create(ctx->screen, size, PIPE_USAGE_VERTEX);
    if (!buffer)
        return false;
    mesh->as_given.buffer = buffer;
    mesh->merged.buffer = buffer;

    pipe_context *pipe = ctx->st->pipe;
    pipe_mapping mapping = pipe_buffer_mapping(buffer, 0, size, PIPE_MAP_WRITE | PIPE_MAP_DISCARD_BOX);
    if (!pipe->map(pipe, &mapping))
        return false;
    memcpy(mapping.data, vertices, vertex_bytes);
    memcpy((uint8_t *)mapping.data + vertex_bytes, indices, index_count * INDEX_SIZE);
    return pipe->unmap(pipe, &mapping);
}

/* `indices` has room for one for each vertex, and then the merged ones. */
static bool build_mesh(gl_context *ctx, st_mesh *mesh, const gl_vertex_batch *batch, uint8_t *vertices,
                       uint32_t *indices, size_t merged_count)
{
    uint32_t count = batch_vertex_count(batch);
    uint32_t *merged_indices = indices + count;
    st_pack_vertices(batch, &mesh->format, vertices);
    uint32_t distinct = st_merge_equal_vertices(vertices, mesh->format.stride, count, indices);
    if (!distinct)
        return false;
    /* Indices cost the driver a little, so they must spare it a fair share of the vertices. */
    bool shares_vertices = distinct <= count - count / 4 && distinct < count;
    if (!shares_vertices)
        st_pack_vertices(batch, &mesh->format, vertices);
    size_t vertex_bytes = (size_t)(shares_vertices ? distinct : count) * mesh->format.stride;
    size_t given_count = shares_vertices ? count : 0;

    memcpy(mesh->ranges, batch->primitives, batch->primitive_count * sizeof(*mesh->ranges));
    mesh->as_given = (geometry){.index_offset = vertex_bytes,
                                .is_indexed = shares_vertices,
                                .ranges = mesh->ranges,
                                .range_count = batch->primitive_count};
    mesh->merged = mesh->as_given;
    if (merged_count) {
        gl_batch_primitive *ranges = mesh->ranges + batch->primitive_count;
        mesh->merged = (geometry){.index_offset = vertex_bytes + given_count * INDEX_SIZE,
                                  .is_indexed = true,
                                  .ranges = ranges,
                                  .range_count = merge_primitives(batch, merged_indices, ranges)};
        for (size_t i = 0; shares_vertices && i < merged_count; i++)
            merged_indices[i] = indices[merged_indices[i]];
    }
    return store_mesh(ctx, mesh, vertices, vertex_bytes, merged_indices - given_count, given_count + merged_count);
}

st_mesh *st_create_mesh(gl_context *ctx, const gl_vertex_batch *batch)
{
    st_mesh *mesh = calloc(1, sizeof(*mesh) + 2 * sizeof(*mesh->ranges) * batch->primitive_count);
    if (!mesh)
        return NULL;
    mesh->format = st_choose_vertex_format(batch);
    size_t count = batch_vertex_count(batch);
    size_t merged_count = batch->primitive_count > 1 ? count_merged_indices(batch) : 0;
    uint8_t *vertices = malloc(count * mesh->format.stride + PACKING_SLACK);
    uint32_t *indices = malloc((count + merged_count) * INDEX_SIZE);
    bool is_built = vertices && indices && build_mesh(ctx, mesh, batch, vertices, indices, merged_count);
    free(vertices);
    free(indices);
    if (is_built)
        return mesh;
    st_destroy_mesh(mesh);
    return NULL;
}

void st_destroy_mesh(st_mesh *mesh)
{
    pipe_resource_release(mesh->as_given.buffer);
    free(mesh);
}

void st_draw_mesh(gl_context *ctx, const st_mesh *mesh)
{
    draw_geometry(ctx, &mesh->format, may_merge(ctx) ? &mesh->merged : &mesh->as_given);
}
