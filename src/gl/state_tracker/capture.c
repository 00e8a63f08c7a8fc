#include "gl/state_tracker/capture.h"

#include "gl/draw/draw.h"
#include "gl/state_tracker/state_tracker.h"
#include "gl/state_tracker/variant.h"
#include "pipe/primitive.h"

/* No primitive has more vertices than a triangle, nor is any vertex the last of more than one. */
#define MAX_EXPANSION 3
/* What tessellation may make is far too much to set aside. A draw that fills its room runs again with more. */
#define FIRST_ROOM_PER_PATCH 1024
#define ROOM_GROWTH 8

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
    const st_stage_state *last = &ctx->st->shaders.stages[gl_last_vertex_stage(&ctx->program)];
    uint64_t outputs = last->variant->usage.output_slots;
    return (gl_shading){
        .clip_distances = ctx->st->shaders.interface.clip_distances,
        .has_back_colors = outputs & BIT64(VARYING_BACK_COLOR0) && (!last->executable || ctx->legacy.program_two_side),
        .has_edge_flags = outputs & BIT64(VARYING_EDGE_FLAG),
    };
}

typedef struct capture {
    pipe_draw draw;
    /* How the recorded vertices make primitives. */
    primitive_mode mode;
    /* In vertices. */
    uint64_t room;
    bool may_lack_room;
} capture;

bool st_record_draw(gl_context *ctx, const pipe_draw *draw, pipe_resource *buffer, uint32_t *count)
{
    pipe_context *pipe = ctx->st->pipe;
    pipe_rasterizer_desc discarding = {.discard_all = true};
    pipe_rasterizer *rasterizer = pipe_cached_rasterizer(&ctx->st->cache, &discarding);
    if (!rasterizer)
        return false;
    pipe->bind_rasterizer(pipe, rasterizer);
    ctx->dirty |= DIRTY_RASTERIZER;

    st_bind_stream_targets(ctx, &(pipe_buffer_range){.buffer = buffer, .size = buffer->desc.width}, 1, NULL);
    bool is_drawn = pipe->draw(pipe, draw);
    pipe_stream_progress progress = st_bind_stream_targets(ctx, NULL, 0, NULL);
    if (count)
        *count = st_recorded_vertices(ctx, &progress, 0);
    pipe_resource_release(progress.counters);
    return is_drawn;
}

static bool report(gl_context *ctx, primitive_mode mode, pipe_resource *buffer, uint32_t count)
{
    pipe_context *pipe = ctx->st->pipe;
    pipe_mapping mapping = pipe_buffer_mapping(buffer, 0, buffer->desc.width, PIPE_MAP_READ);
    if (!pipe->map(pipe, &mapping))
        return false;
    gl_shading shading = describe_shading(ctx);
    gl_feed_back_draw(ctx, &shading, mode, mapping.data, count);
    pipe->unmap(pipe, &mapping);
    return true;
}

static capture plan_capture(const gl_context *ctx, const pipe_draw *draw)
{
    shader_stage stage = gl_last_vertex_stage(&ctx->program);
    const nir_shader *last = gl_stage_shader(&ctx->program, stage);
    uint64_t inputs = MIN((uint64_t)draw->count * draw->instance_count, INT32_MAX);
    capture plan = {.draw = *draw, .mode = primitive_class(draw->mode), .room = inputs * MAX_EXPANSION};
    if (stage != STAGE_VERTEX)
        plan.mode = shaded_primitive_class(last);

    if (draw->mode == PRIMITIVE_PATCHES) {
        plan.room = MAX(inputs / draw->patch_vertices, 1) * FIRST_ROOM_PER_PATCH;
        plan.may_lack_room = true;
    } else if (stage == STAGE_GEOMETRY) {
        plan.room *= (uint64_t)MAX(last->layout.max_vertices, 1) * MAX(last->layout.invocations, 1);
    } else if (!draw->primitive_restart && draw->instance_count == 1 && draw->mode <= PRIMITIVE_POLYGON) {
        /* Recording each vertex once keeps what lists of triangles and lines would lose: where edges and strips lie. */
        plan.draw.mode = PRIMITIVE_POINTS;
        plan.mode = draw->mode;
        plan.room = draw->count;
    }
    return plan;
}

bool st_capture_draw(gl_context *ctx, const pipe_draw *draw)
{
    /* The driver has one set of stream targets, and the program's own come first. */
    if (gl_transform_feedback_is_recording(&ctx->transform_feedback) || !draw->count || !draw->instance_count)
        return true;

    capture plan = plan_capture(ctx, draw);
    for (; plan.room <= INT32_MAX / sizeof(gl_shaded_vertex); plan.room *= ROOM_GROWTH) {
        pipe_resource *buffer =
            pipe_buffer_create(ctx->screen, plan.room * sizeof(gl_shaded_vertex), PIPE_USAGE_VERTEX);
        uint32_t count = 0;
        bool succeeded = buffer && st_record_draw(ctx, &plan.draw, buffer, &count);
        bool lacked_room = succeeded && plan.may_lack_room && count + MAX_EXPANSION > plan.room;
        if (succeeded && !lacked_room)
            succeeded = report(ctx, plan.mode, buffer, count);
        pipe_resource_release(buffer);
        if (!lacked_room)
            return succeeded;
    }
    return false;
}
