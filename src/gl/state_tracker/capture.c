#include "gl/state_tracker/capture.h"

#include "gl/state_tracker/state_tracker.h"
#include "gl/state_tracker/variant.h"
#include "pipe/primitive.h"

/* No primitive has more vertices than a triangle, nor is any vertex the last of more than one. */
#define MAX_EXPANSION 3

void st_make_capture_layout(const nir_usage *usage, pipe_stream_layout *layout)
{
    static const struct {
        varying_slot slot;
        size_t offset;
        unsigned components;
    } members[] = {
        {VARYING_POSITION, offsetof(gl_shaded_vertex, position), 4},
        {VARYING_COLOR0, offsetof(gl_shaded_vertex, colors[PIPE_FACE_FRONT]), 4},
        {VARYING_BACK_COLOR0, offsetof(gl_shaded_vertex, colors[PIPE_FACE_BACK]), 4},
        {VARYING_TEXCOORD0, offsetof(gl_shaded_vertex, texcoord), 4},
        {VARYING_CLIP_DISTANCE0, offsetof(gl_shaded_vertex, clip_distances[0]), 4},
        {VARYING_CLIP_DISTANCE0 + 1, offsetof(gl_shaded_vertex, clip_distances[4]), 4},
        {VARYING_EDGE_FLAG, offsetof(gl_shaded_vertex, edge_flag), 1},
    };
    *layout = (pipe_stream_layout){.strides = {sizeof(gl_shaded_vertex) / sizeof(float)}};
    for (size_t i = 0; i < ARRAY_SIZE(members); i++) {
        bits_foreach (component, usage->outputs[members[i].slot] & low_bits(members[i].components)) {
            layout->outputs[layout->count++] =
                (pipe_stream_output){.offset = members[i].offset / sizeof(float) + component,
                                     .slot = members[i].slot,
                                     .component = component};
        }
    }
}

static gl_shading describe_shading(const gl_context *ctx)
{
    const st_stage_state *last = &ctx->st->shaders.stages[st_last_vertex_stage(ctx)];
    uint64_t outputs = last->variant->usage.output_slots;
    return (gl_shading){
        .clip_distances = ctx->st->shaders.interface.clip_distances,
        .has_back_colors = outputs & BIT64(VARYING_BACK_COLOR0) && (!last->executable || ctx->legacy.program_two_side),
        .has_edge_flags = outputs & BIT64(VARYING_EDGE_FLAG),
    };
}

/* `mode` is how the recorded vertices make primitives. */
static bool record_and_report(gl_context *ctx, const pipe_draw *draw, primitive_mode mode, pipe_resource *buffer)
{
    pipe_context *pipe = ctx->st->pipe;
    pipe_rasterizer_desc discarding = {.discard_all = true};
    pipe_rasterizer *rasterizer = pipe_cached_rasterizer(&ctx->st->cache, &discarding);
    if (!rasterizer)
        return false;
    pipe->bind_rasterizer(pipe, rasterizer);
    ctx->dirty |= DIRTY_RASTERIZER;

    pipe->set_stream_targets(pipe, &(pipe_buffer_range){.buffer = buffer, .size = buffer->desc.width}, 1, 0);
    bool is_drawn = pipe->draw(pipe, draw);
    uint32_t count = pipe->set_stream_targets(pipe, NULL, 0, 0);

    pipe_mapping mapping = pipe_buffer_mapping(buffer, 0, buffer->desc.width, PIPE_MAP_READ);
    if (!is_drawn || !pipe->map(pipe, &mapping))
        return false;
    gl_shading shading = describe_shading(ctx);
    gl_feed_back_draw(ctx, &shading, mode, mapping.data, count);
    pipe->unmap(pipe, &mapping);
    return true;
}

bool st_capture_draw(gl_context *ctx, const pipe_draw *draw)
{
    /* The driver has one set of stream targets, and the program's own come first. */
    if (gl_transform_feedback_is_recording(&ctx->transform_feedback) || !draw->count || !draw->instance_count)
        return true;

    const gl_executable *executable = st_stage_executable(ctx, STAGE_GEOMETRY);
    pipe_draw recorded = *draw;
    primitive_mode mode = primitive_class(draw->mode);
    uint64_t count = (uint64_t)draw->count * draw->instance_count * MAX_EXPANSION;
    if (executable) {
        const nir_stage_layout *layout = &executable->linked->stages[STAGE_GEOMETRY].shader->layout;
        mode = primitive_class(layout->output_primitive);
        count = MIN(count, INT32_MAX) * MAX(layout->max_vertices, 1) * MAX(layout->invocations, 1);
    } else if (!draw->primitive_restart && draw->instance_count == 1 && draw->mode <= PRIMITIVE_POLYGON) {
        /* Recording each vertex once keeps what lists of triangles and lines would lose: where edges and strips lie. */
        recorded.mode = PRIMITIVE_POINTS;
        mode = draw->mode;
        count = draw->count;
    }
    if (count > INT32_MAX / sizeof(gl_shaded_vertex))
        return false;
    pipe_resource *buffer = pipe_buffer_create(ctx->screen, count * sizeof(gl_shaded_vertex), PIPE_USAGE_VERTEX);
    bool succeeded = buffer && record_and_report(ctx, &recorded, mode, buffer);
    pipe_resource_release(buffer);
    return succeeded;
}
