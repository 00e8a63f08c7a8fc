/* Cuts a draw into segments. Where the cuts fall depends on the draw alone, never on threads or timing. */
#include "drivers/cpu/context.h"
#include "drivers/cpu/scheduler.h"
#include "drivers/cpu/tessellator.h"
#include "pipe/indices.h"

/* A segment of several instances holds about this many primitives, each instance counting a few more. */
#define SEGMENT_INSTANCED_PRIMITIVES 1024
#define INSTANCE_COST 8
/* The most that a geometry shader may emit for one instance of a segment. */
#define SEGMENT_EMITTED_VERTICES 8192
/* A patch may be any amount of work, so even a few are spread over about this many chunks. */
#define CHUNKS_OF_PATCHES 32
#define SEGMENT_MIN_PATCHES 2
/* So many fit a segment whatever their size, which spares small draws two divisions. */
#define SEGMENT_MIN_ELEMENTS (SEGMENT_MAX_VERTEX_BYTES / shaded_vertex_size(MAX_VARYING_COMPONENTS))
#define LARGE_MESH_ELEMENTS (16 * 3 * MESH_CHUNK_TRIANGLES)
/* What a chunk of a large mesh may take, at one vertex for each triangle. */
#define MESH_CHUNK_VERTEX_BYTES (384 << 10)

typedef struct draw_recorder {
    cpu_context *ctx;
    const pipe_draw *draw;
    primitive_shape shape;
    /* NULL without indices. */
    cpu_storage *index_storage;
    uint32_t element_count;
    /* The draw in the open scene, or NULL. */
    const recorded_draw *recorded;
    /* Whether tessellation or a geometry shader decides its primitives. */
    bool is_amplified;
    /* The most vertices that a geometry shader emits for one primitive, or 0 without one. */
    uint32_t emitted_vertices;
    bool is_recording;
} draw_recorder;

static const uint8_t *indices_of(const draw_recorder *recorder)
{
    return recorder->index_storage ? recorder->index_storage->data + recorder->draw->index_offset : NULL;
}

static bool is_visible(const recorded_draw *recorded)
{
    const fragment_state *fragment = recorded->fragment;
    bool has_pixels = recorded->geometry->has_viewports || !rect_is_empty(fragment->bounds);
    return !recorded->geometry->raster.discard_all && has_pixels &&
           (fragment->variant || fragment->writes_depth_stencil || fragment->early.samples_passed);
}

static bool record_draw(draw_recorder *recorder)
{
    cpu_context *ctx = recorder->ctx;
    const pipe_draw *draw = recorder->draw;
    if (!snapshot_state(ctx) ||
        (recorder->index_storage && !scene_hold(ctx->scene, recorder->index_storage, SCENE_READS)))
        return false;
    unsigned viewports = ctx->recorded.geometry->has_viewports ? PIPE_MAX_VIEWPORTS : 1;
    recorded_draw *recorded = scene_alloc(ctx->scene, viewports * sizeof(*recorded));
    if (!recorded)
        return false;

    *recorded = ctx->recorded;
    recorded->indices = indices_of(recorder);
    recorded->index_size = draw->index_size;
    recorded->mode = draw->mode;
    recorded->shape = recorder->shape;
    recorded->is_visible = is_visible(recorded);
    recorded->first_vertex = draw->index_size ? (uint32_t)draw->base_vertex : draw->first;
    recorded->parameters =
        (draw_parameters){draw->index_size ? (uint32_t)draw->base_vertex : 0, draw->base_instance, draw->draw_id};
    for (unsigned i = 1; i < viewports; i++) {
        recorded[i] = recorded[0];
        recorded[i].geometry += i;
        recorded[i].fragment += i;
    }
    recorder->recorded = recorded;
    return true;
}

/* A guess at the bin memory of one primitive; for a patch, a bound. */
static size_t primitive_bytes(const draw_recorder *recorder)
{
    const geometry_state *geometry = recorder->recorded->geometry;
    size_t per_vertex = sizeof(bin_triangle) + (size_t)(geometry->is_plain ? 1 : 4) * geometry->vertex_size;
    if (recorder->draw->mode == PRIMITIVE_PATCHES)
        return (size_t)TESS_MAX_PRIMITIVES * MAX(recorder->emitted_vertices, 1) * per_vertex;
    if (recorder->is_amplified)
        return recorder->emitted_vertices * per_vertex;
    unsigned vertices = !geometry->is_plain ? 4 : recorder->index_storage ? 1 : recorder->shape.step;
    return 2 * sizeof(bin_triangle) + (size_t)vertices * geometry->vertex_size;
}

/* Unless the draw is amplified, a segment's primitives and their places in the targets are known before it runs. */
static void count_primitives(const draw_recorder *recorder, draw_segment *segment)
{
    cpu_context *ctx = recorder->ctx;
    unsigned corners = recorder->shape.corners;
    uint64_t count = (uint64_t)segment->primitive_count * segment->instance_count * (corners == 4 ? 2 : 1);
    add_to_counter(ctx, PIPE_QUERY_PRIMITIVES_GENERATED, count);
    if (!ctx->rasterizer->desc.discard_all) {
        add_to_counter(ctx, PIPE_QUERY_CLIPPING_INPUTS, count);
        add_to_counter(ctx, PIPE_QUERY_CLIPPING_OUTPUTS, count);
    }
    if (recorder->is_recording)
        segment->first_recorded = stream_advance(&ctx->stream, 0, MIN(corners, 3), count);
}

/* Such a draw is binned before it returns, so no later work has to wait for what it wrote. */
static bool writes_while_binning(const draw_recorder *recorder)
{
    return recorder->is_recording || (recorder->ctx->storing_stages & low_bits(STAGE_FRAGMENT));
}

/* Whether the shaders must run. Unless the draw is amplified, its primitives can be counted without them. */
static bool has_effect(const draw_recorder *recorder)
{
    const cpu_context *ctx = recorder->ctx;
    return recorder->recorded->is_visible || writes_while_binning(recorder) ||
           (recorder->is_amplified && (ctx->active_queries & PRIMITIVE_QUERIES));
}

static uint32_t patches_per_segment(const draw_recorder *recorder)
{
    uint64_t total =
        (uint64_t)primitive_count_of(recorder->shape, recorder->element_count) * recorder->draw->instance_count;
    return CLAMP(total / CHUNKS_OF_PATCHES, SEGMENT_MIN_PATCHES, SEGMENT_MAX_PATCHES);
}

/* Larger chunks share more of a mesh's vertices, but a mesh must still give each thread some, and fit its cache. */
static uint32_t primitive_cost(const draw_recorder *recorder)
{
    const geometry_state *geometry = recorder->recorded->geometry;
    if (LIKELY(recorder->element_count < LARGE_MESH_ELEMENTS) || !recorder->index_storage || !geometry->is_plain ||
        geometry->raw)
        return PRIMITIVE_COST * (1 + recorder->emitted_vertices / 2);
    uint32_t triangle_cost = DIVIDE_ROUND_UP(MESH_CHUNK_TRIANGLES * geometry->vertex_size, MESH_CHUNK_VERTEX_BYTES);
    return MIN(triangle_cost * (recorder->shape.corners == 4 ? 2 : 1), PRIMITIVE_COST);
}

static bool add_segment(draw_recorder *recorder, draw_segment segment)
{
    cpu_context *ctx = recorder->ctx;
    if (!recorder->is_amplified && (recorder->is_recording || (ctx->active_queries & PRIMITIVE_QUERIES)))
        count_primitives(recorder, &segment);
    if (!has_effect(recorder))
        return true;
    if (scene_is_full(ctx->scene)) {
        if (writes_while_binning(recorder) && !scheduler_finish_binning(ctx->scene))
            return false;
        cpu_submit_scene(ctx);
        if (!record_draw(recorder))
            return false;
    }

    segment.draw = recorder->recorded;
    size_t bytes = primitive_bytes(recorder) * segment.primitive_count * segment.instance_count;
    bool is_added;
    if (UNLIKELY(recorder->draw->mode == PRIMITIVE_PATCHES)) {
        is_added = scene_add_segment(ctx->scene, &segment, CHUNK_COST / patches_per_segment(recorder)) &&
                   scene_allow_for(ctx->scene, bytes);
    } else {
        ctx->scene->bytes_used += bytes;
        is_added = scene_add_segment(ctx->scene, &segment, primitive_cost(recorder));
    }
    return is_added && (!recorder->is_amplified || !recorder->is_recording || scheduler_finish_binning(ctx->scene));
}

static uint32_t primitives_per_segment(const draw_recorder *recorder)
{
    if (recorder->draw->mode == PRIMITIVE_PATCHES)
        return patches_per_segment(recorder);
    primitive_shape shape = recorder->shape;
    uint32_t elements = MIN(SEGMENT_MAX_ELEMENTS, SEGMENT_MAX_VERTEX_BYTES / recorder->recorded->geometry->vertex_size);
    uint32_t primitives = (elements - shape.first_elements) / shape.step + 1;
    if (recorder->emitted_vertices)
        primitives = CLAMP(SEGMENT_EMITTED_VERTICES / recorder->emitted_vertices, 1, primitives);
    return MIN(primitives, SEGMENT_MAX_TRIANGLES / (shape.corners == 4 ? 2u : 1u));
}

/* The primitives of the API in a run, of which a polygon is one. */
static uint32_t api_primitives(const draw_recorder *recorder, uint32_t run_length)
{
    uint32_t count = primitive_count_of(recorder->shape, run_length);
    return recorder->draw->mode == PRIMITIVE_POLYGON ? MIN(count, 1) : count;
}

/* Each element counts as a vertex that is shaded, though one that repeats an index seldom is. */
static void count_submitted(const draw_recorder *recorder, const draw_segment *run)
{
    uint64_t instances = run->instance_count;
    add_to_counter(recorder->ctx, PIPE_QUERY_VERTICES_SUBMITTED, instances * run->run_length);
    add_to_counter(recorder->ctx, PIPE_QUERY_VERTEX_INVOCATIONS, instances * run->run_length);
    add_to_counter(recorder->ctx, PIPE_QUERY_PRIMITIVES_SUBMITTED,
                   instances * api_primitives(recorder, run->run_length));
}

/* `run` names the elements and the instance. */
static bool add_run(draw_recorder *recorder, draw_segment run)
{
    if (UNLIKELY(recorder->ctx->active_queries & PRIMITIVE_QUERIES))
        count_submitted(recorder, &run);
    uint32_t total = primitive_count_of(recorder->shape, run.run_length);
    bool is_short = total <= 1 || (run.run_length <= SEGMENT_MIN_ELEMENTS && !recorder->is_amplified);
    uint32_t limit = is_short ? total : primitives_per_segment(recorder);
    for (run.first_primitive = 0; run.first_primitive < total; run.first_primitive += run.primitive_count) {
        run.primitive_count = MIN(total - run.first_primitive, limit);
        if (!add_segment(recorder, run))
            return false;
    }
    return true;
}

/* The length of the run of elements that starts here. */
static uint32_t find_run(const draw_recorder *recorder, uint32_t start)
{
    return pipe_run_length(recorder->draw, indices_of(recorder), start, recorder->element_count);
}

/* Instances must stay in order, so several share a segment only if each fits one whole. */
static uint32_t instances_per_segment(const draw_recorder *recorder)
{
    if (recorder->draw->instance_count == 1 || find_run(recorder, 0) != recorder->element_count)
        return 1;
    uint32_t primitives = primitive_count_of(recorder->shape, recorder->element_count);
    uint32_t limit = primitives_per_segment(recorder);
    if (primitives > limit)
        return 1;
    if (recorder->is_amplified)
        return limit / MAX(primitives, 1);
    return MAX(SEGMENT_INSTANCED_PRIMITIVES / (primitives + INSTANCE_COST), 1);
}

static bool add_instances(draw_recorder *recorder)
{
    const pipe_draw *draw = recorder->draw;
    uint32_t step = instances_per_segment(recorder);
    for (uint32_t instance = 0; instance < draw->instance_count;
         instance += MIN(step, draw->instance_count - instance)) {
        draw_segment run = {.first_instance = instance, .instance_count = MIN(step, draw->instance_count - instance)};
        for (; run.run_start < recorder->element_count; run.run_start += run.run_length + 1) {
            run.run_length = find_run(recorder, run.run_start);
            if (!add_run(recorder, run))
                return false;
            run.primitive_id += api_primitives(recorder, run.run_length);
        }
    }
    return true;
}

static bool add_draw(draw_recorder *recorder)
{
    if (!record_draw(recorder))
        return false;
    recorder->ctx->scene->draw_count++;
    bool is_counted = recorder->ctx->active_queries & PRIMITIVE_QUERIES;
    return !(has_effect(recorder) || is_counted) || add_instances(recorder);
}

static bool add_recorded_draw(draw_recorder *recorder, unsigned corners)
{
    cpu_context *ctx = recorder->ctx;
    const stream_output *output = &ctx->stream;
    prepare_stream_targets(&ctx->base, last_vertex_shader(ctx)->stream_copies);
    pipe_stream_progress before = output->progress;
    bool is_added = add_draw(recorder);
    if (ctx->scene && !scheduler_finish_binning(ctx->scene))
        return false;

    bits_foreach (stream, output->recorded_streams) {
        uint32_t vertices = output->progress.vertices[stream] - before.vertices[stream];
        add_to_counter(ctx, PIPE_QUERY_PRIMITIVES_WRITTEN + stream, vertices / MIN(corners, 3));
        add_to_counter(ctx, PIPE_QUERY_STREAM_OVERFLOW + stream, (output->overflowed_streams & BIT(stream)) != 0);
    }
    add_to_counter(ctx, PIPE_QUERY_ANY_STREAM_OVERFLOW, output->overflowed_streams != 0);
    return is_added;
}

/* Notes what the stages after the vertex shader do, and returns the class of the last one's primitives. */
static primitive_mode describe_amplification(draw_recorder *recorder)
{
    const pipe_shader *last = last_vertex_shader(recorder->ctx);
    const nir_stage_layout *layout = &last->source.nir->layout;
    recorder->is_amplified = true;
    if (recorder->draw->mode == PRIMITIVE_PATCHES && recorder->draw->patch_vertices != recorder->ctx->patch_vertices) {
        recorder->ctx->patch_vertices = recorder->draw->patch_vertices;
        recorder->ctx->stale |= STALE_VERTEX_VARIANT;
    }
    if (last->source.nir->stage == STAGE_GEOMETRY)
        recorder->emitted_vertices = MAX(layout->max_vertices, 1) * MAX(layout->invocations, 1);
    return shaded_primitive_class(last->source.nir);
}

static bool add_any_draw(draw_recorder *recorder, unsigned corners)
{
    cpu_context *ctx = recorder->ctx;
    uint32_t storing_stages = ctx->storing_stages & ~BIT(STAGE_COMPUTE);
    bits_foreach (stage, storing_stages)
        prepare_for_stores(ctx, stage);
    ctx->has_pending_stores |= has_side_effects(ctx, STAGE_FRAGMENT);
    bool is_added = recorder->is_recording ? add_recorded_draw(recorder, corners) : add_draw(recorder);
    if (UNLIKELY(storing_stages & ~BIT(STAGE_FRAGMENT)) && ctx->scene)
        is_added &= scheduler_finish_binning(ctx->scene);
    return is_added;
}

bool cpu_draw(pipe_context *pipe, const pipe_draw *draw)
{
    cpu_context *ctx = cpu_context_of(pipe);
    /* Tessellation takes only patches, and needs an evaluation shader. */
    uint32_t tessellation = ctx->bound_stages & (BIT(STAGE_TESS_CONTROL) | BIT(STAGE_TESS_EVALUATION));
    if (UNLIKELY(draw->mode == PRIMITIVE_PATCHES ? !(tessellation & BIT(STAGE_TESS_EVALUATION)) : tessellation))
        return true;

    draw_recorder recorder = {
        .ctx = ctx,
        .draw = draw,
        .shape = draw_shape(draw->mode, draw->patch_vertices),
        .element_count = pipe_element_count(draw),
        .is_recording = is_recording(ctx),
    };
    if (draw->index_size) {
        cpu_resource_use(pipe, draw->index_buffer);
        recorder.index_storage = cpu_resource_of(draw->index_buffer)->storage;
    }

    unsigned corners = recorder.shape.corners;
    if (ctx->bound_stages & AMPLIFYING_STAGES)
        corners = primitive_shape_of(describe_amplification(&recorder)).corners;
    bool draws_polygons = corners >= 3;
    if (draws_polygons != ctx->draws_polygons)
        ctx->stale |= STALE_GEOMETRY_STATE | STALE_FRAGMENT_STATE;
    ctx->draws_polygons = draws_polygons;

    if (!add_any_draw(&recorder, corners))
        return false;
    atomic_bool *has_lost_work = &ctx->screen->has_lost_work;
    return !atomic_load_explicit(has_lost_work, memory_order_relaxed) || !atomic_exchange(has_lost_work, false);
}
