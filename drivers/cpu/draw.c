/* Cuts a draw into segments. Where the cuts fall depends on the draw alone, never on threads or timing. */
#include "drivers/cpu/context.h"
#include "drivers/cpu/primitive.h"
#include "drivers/cpu/scheduler.h"

/* A segment of several instances holds about this many primitives, each instance counting a few more. */
#define SEGMENT_INSTANCED_PRIMITIVES 1024
#define INSTANCE_COST 8
/* The most that a geometry shader may emit for one instance of a segment. */
#define SEGMENT_EMITTED_VERTICES 8192

typedef struct draw_recorder {
    cpu_context *ctx;
    const pipe_draw *draw;
    primitive_shape shape;
    /* NULL without indices. */
    cpu_storage *index_storage;
    uint32_t element_count;
    /* The draw in the open scene, or NULL. */
    const recorded_draw *recorded;
    /* The geometry shader's layout, or NULL. */
    const nir_stage_layout *emitted;
    bool is_recording;
    /* Whether a stage before the rasteriser does. */
    bool writes_storage;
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
    recorded->is_visible = is_visible(recorded);
    recorded->base_vertex = draw->index_size ? (uint32_t)draw->base_vertex : draw->first;
    recorded->base_instance = draw->base_instance;
    for (unsigned i = 1; i < viewports; i++) {
        recorded[i] = recorded[0];
        recorded[i].geometry += i;
        recorded[i].fragment += i;
    }
    recorder->recorded = recorded;
    return true;
}

/* A guess at the bin memory of one primitive. */
static size_t primitive_bytes(const draw_recorder *recorder)
{
    const geometry_state *geometry = recorder->recorded->geometry;
    unsigned vertices = !geometry->is_plain ? 4 : recorder->index_storage ? 1 : recorder->shape.step;
    if (recorder->emitted)
        return recorder->emitted->max_vertices *
               (sizeof(bin_triangle) + (geometry->is_plain ? 1 : 4) * geometry->vertex_size);
    return 2 * sizeof(bin_triangle) + (size_t)vertices * geometry->vertex_size;
}

static void add_to_counter(cpu_context *ctx, pipe_query_type type, uint64_t amount)
{
    if (ctx->counters[type])
        atomic_fetch_add_explicit(&ctx->counters[type]->value, amount, memory_order_relaxed);
}

/* Without a geometry shader, a segment's primitives and their places in the targets are known before it runs. */
static void count_primitives(const draw_recorder *recorder, draw_segment *segment)
{
    cpu_context *ctx = recorder->ctx;
    unsigned corners = recorder->shape.corners;
    uint64_t count = (uint64_t)segment->primitive_count * segment->instance_count * (corners == 4 ? 2 : 1);
    add_to_counter(ctx, PIPE_QUERY_PRIMITIVES_GENERATED, count);
    if (recorder->is_recording) {
        stream_output *stream = &ctx->stream;
        segment->first_recorded = stream->next_vertex;
        stream->next_vertex += MIN(corners, 3) * stream_room(stream, stream->next_vertex, MIN(corners, 3), count);
    }
}

/* Whether the shaders must run. Without a geometry shader, primitives can be counted without them. */
static bool has_effect(const draw_recorder *recorder)
{
    return recorder->recorded->is_visible || recorder->is_recording || recorder->writes_storage ||
           (recorder->emitted && recorder->ctx->counters[PIPE_QUERY_PRIMITIVES_GENERATED]);
}

static bool add_segment(draw_recorder *recorder, draw_segment segment)
{
    cpu_context *ctx = recorder->ctx;
    if (!recorder->emitted)
        count_primitives(recorder, &segment);
    if (!has_effect(recorder))
        return true;
    if (scene_is_full(ctx->scene)) {
        if (recorder->is_recording && !scheduler_finish_binning(ctx->scene))
            return false;
        cpu_submit_scene(ctx);
        if (!record_draw(recorder))
            return false;
    }
    segment.draw = recorder->recorded;
    ctx->scene->bytes_used += primitive_bytes(recorder) * segment.primitive_count * segment.instance_count;
    if (!scene_add_segment(ctx->scene, &segment))
        return false;
    return !recorder->emitted || !recorder->is_recording || scheduler_finish_binning(ctx->scene);
}

static uint32_t primitives_per_segment(const draw_recorder *recorder)
{
    primitive_shape shape = recorder->shape;
    uint32_t elements = MIN(SEGMENT_MAX_ELEMENTS, SEGMENT_MAX_VERTEX_BYTES / recorder->recorded->geometry->vertex_size);
    uint32_t primitives = (elements - shape.first_elements) / shape.step + 1;
    if (recorder->emitted)
        primitives = MIN(primitives, SEGMENT_EMITTED_VERTICES / (uint32_t)MAX(recorder->emitted->max_vertices, 1));
    return MIN(primitives, SEGMENT_MAX_TRIANGLES / (shape.corners == 4 ? 2u : 1u));
}

/* `run` names the elements and the instance. */
static bool add_run(draw_recorder *recorder, draw_segment run)
{
    uint32_t total = primitive_count_of(recorder->draw->mode, run.run_length);
    uint32_t limit = total > 1 ? primitives_per_segment(recorder) : 1;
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
    const pipe_draw *draw = recorder->draw;
    if (!draw->primitive_restart || !recorder->index_storage)
        return recorder->element_count - start;

    const uint8_t *indices = indices_of(recorder);
    uint32_t end = start;
    while (end < recorder->element_count && read_index(indices, draw->index_size, end) != draw->restart_index)
        end++;
    return end - start;
}

/* Instances must stay in order, so several share a segment only if each fits one whole. */
static uint32_t instances_per_segment(const draw_recorder *recorder)
{
    if (recorder->draw->instance_count == 1 || find_run(recorder, 0) != recorder->element_count)
        return 1;
    uint32_t primitives = primitive_count_of(recorder->draw->mode, recorder->element_count);
    if (primitives > primitives_per_segment(recorder))
        return 1;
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
            run.primitive_id += draw->mode == PRIMITIVE_POLYGON ? 1 : primitive_count_of(draw->mode, run.run_length);
        }
    }
    return true;
}

static bool add_draw(draw_recorder *recorder)
{
    if (!record_draw(recorder))
        return false;
    bool is_counted = recorder->ctx->counters[PIPE_QUERY_PRIMITIVES_GENERATED];
    return !(has_effect(recorder) || is_counted) || add_instances(recorder);
}

static bool add_recorded_draw(draw_recorder *recorder, unsigned corners)
{
    cpu_context *ctx = recorder->ctx;
    prepare_stream_targets(&ctx->base, last_vertex_shader(ctx)->stream_copies);
    uint32_t first_vertex = ctx->stream.next_vertex;
    bool is_added = add_draw(recorder);
    if (ctx->scene && !scheduler_finish_binning(ctx->scene))
        return false;
    add_to_counter(ctx, PIPE_QUERY_PRIMITIVES_WRITTEN, (ctx->stream.next_vertex - first_vertex) / MIN(corners, 3));
    return is_added;
}

bool cpu_draw(pipe_context *pipe, const pipe_draw *draw)
{
    cpu_context *ctx = cpu_context_of(pipe);
    draw_recorder recorder = {
        .ctx = ctx, .draw = draw, .shape = primitive_shape_of(draw->mode), .element_count = draw->count};
    if (draw->index_size) {
        cpu_resource_use(pipe, draw->index_buffer);
        uint32_t size = draw->index_buffer->desc.width;
        recorder.index_storage = cpu_resource_of(draw->index_buffer)->storage;
        recorder.element_count = MIN(draw->count, (size - MIN(draw->index_offset, size)) / draw->index_size);
    }

    const pipe_shader *geometry_shader = ctx->stages[STAGE_GEOMETRY].shader;
    recorder.emitted = geometry_shader ? &geometry_shader->source.nir->layout : NULL;
    recorder.is_recording = is_recording(ctx);

    unsigned corners =
        (geometry_shader ? primitive_shape_of(recorder.emitted->output_primitive) : recorder.shape).corners;
    bool draws_polygons = corners >= 3;
    if (draws_polygons != ctx->draws_polygons)
        ctx->stale |= STALE_GEOMETRY_STATE | STALE_FRAGMENT_STATE;
    ctx->draws_polygons = draws_polygons;

    recorder.writes_storage = has_side_effects(ctx, STAGE_VERTEX) || has_side_effects(ctx, STAGE_GEOMETRY);
    bool must_finish = recorder.writes_storage || has_side_effects(ctx, STAGE_FRAGMENT);
    for (shader_stage stage = 0; must_finish && stage <= STAGE_FRAGMENT; stage++)
        wait_for_written_storage(ctx, stage);
    bool is_added = recorder.is_recording ? add_recorded_draw(&recorder, corners) : add_draw(&recorder);
    if (must_finish)
        cpu_finish(pipe);
    if (!is_added)
        return false;
    atomic_bool *has_lost_work = &ctx->screen->has_lost_work;
    return !atomic_load_explicit(has_lost_work, memory_order_relaxed) || !atomic_exchange(has_lost_work, false);
}
