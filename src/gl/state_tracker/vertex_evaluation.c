/*
 * Runs the vertex stage for a single vertex. NIR's evaluator does that without waiting for the driver. A shader that
 * needs textures, images or storage is drawn instead, as one point that is recorded and not rasterised.
 */
#include "compiler/nir/nir_evaluate.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/state_tracker/capture.h"
#include "gl/state_tracker/state_tracker.h"
#include "gl/state_tracker/variant.h"

/* A shader that runs longer is taken not to end, and leaves its outputs as they are. */
#define STEP_LIMIT 100000000

#define POSITION_BYTES sizeof(float[4])
/* Only built-in outputs are wanted. */
#define RECORD_BYTES sizeof(float[VARYING_GENERIC0][4])

typedef struct evaluation {
    gl_context *ctx;
    const gl_executable *executable;
    const st_variant *variant;
    const float *position;
    float (*outputs)[4];
    uint8_t *constants;
    arena pool;
} evaluation;

static void read_block(const evaluation *run, unsigned block, uint64_t offset, unsigned size, uint64_t *result)
{
    const linked_stage *linked = &run->executable->linked->stages[STAGE_VERTEX];
    const gl_buffer_binding *binding =
        &run->ctx->buffers.uniform[run->executable->block_bindings[linked->blocks[block]]];
    pipe_buffer_range range = gl_buffer_binding_range(binding);
    if (!range.buffer || offset + size > range.size)
        return;
    pipe_context *pipe = run->ctx->st->pipe;
    pipe_mapping mapping = pipe_buffer_mapping(range.buffer, range.offset + offset, size, PIPE_MAP_READ);
    if (pipe->map(pipe, &mapping)) {
        memcpy(result, mapping.data, size);
        pipe->unmap(pipe, &mapping);
    }
}

static void load_constant(const evaluation *run, const nir_instr *instr, uint64_t offset, uint64_t *result)
{
    unsigned buffer = instr->immediates[0];
    unsigned size = instr->results[0].bits / 8;
    if (buffer > 0)
        read_block(run, buffer - 1, offset, size, result);
    else if (offset + size <= run->variant->constant_size)
        memcpy(result, run->constants + offset, size);
}

static void supply(void *data, const nir_instr *instr, const uint64_t *sources, uint64_t *results)
{
    evaluation *run = data;
    if (instr->op == NIR_OP_LOAD_INPUT) {
        nir_io io = instr->io;
        bool is_position = io.slot == ATTRIBUTE_POSITION || io.slot == ATTRIBUTE_GENERIC0;
        results[0] = is_position ? float_to_bits(run->position[io.component])
                                 : run->ctx->legacy.current[io.slot].u[io.component];
    } else if (instr->op == NIR_OP_STORE_OUTPUT) {
        run->outputs[instr->io.slot][instr->io.component] = bits_to_float(sources[0]);
    } else if (instr->op == NIR_OP_LOAD_CONSTANT) {
        load_constant(run, instr, sources[0], results);
    } else if (instr->op == NIR_OP_TEX) {
        results[3] = float_to_bits(1);
    }
}

/* Fills the whole buffer from `source`; or, if that is NULL, reads it into `destination`. */
static bool transfer(gl_context *ctx, pipe_resource *buffer, void *destination, const void *source)
{
    pipe_context *pipe = ctx->st->pipe;
    pipe_mapping mapping = pipe_buffer_mapping(buffer, 0, buffer->desc.width, source ? PIPE_MAP_WRITE : PIPE_MAP_READ);
    if (!pipe->map(pipe, &mapping))
        return false;
    memcpy(source ? mapping.data : destination, source ? source : mapping.data, buffer->desc.width);
    pipe->unmap(pipe, &mapping);
    return true;
}

static pipe_shader *create_recording_shader(evaluation *run)
{
    pipe_stream_layout *layout = ARENA_NEW(&run->pool, pipe_stream_layout);
    layout->strides[0] = RECORD_BYTES / sizeof(float);
    for (unsigned slot = 0; slot < VARYING_GENERIC0; slot++) {
        bits_foreach (component, run->variant->usage.outputs[slot]) {
            layout->outputs[layout->count++] =
                (pipe_stream_output){.offset = slot * 4 + component, .slot = slot, .component = component};
        }
    }
    return run->ctx->screen->create_shader(run->ctx->screen, run->variant->nir, layout);
}

/* GL's own state binds the resources and the current attributes. Then the stages are replaced, for one draw. */
static bool record_point(const evaluation *run, pipe_shader *shader, pipe_resource *position, pipe_resource *record)
{
    static const pipe_vertex_layout_desc layout = {
        .count = 1, .elements = {{.format = FORMAT_R32G32B32A32_FLOAT, .slot = ATTRIBUTE_POSITION}}};
    gl_context *ctx = run->ctx;
    pipe_context *pipe = ctx->st->pipe;
    if (!st_prepare(ctx, PRIMITIVE_POINTS) ||
        !st_bind_vertices(ctx, &layout, &(pipe_vertex_buffer){.buffer = position, .stride = POSITION_BYTES}))
        return false;
    bits_foreach (stage, ctx->st->shaders.stage_mask & ~(BIT(STAGE_VERTEX) | BIT(STAGE_FRAGMENT)))
        pipe->bind_shader(pipe, stage, NULL);
    pipe->bind_shader(pipe, STAGE_VERTEX, shader);
    pipe->set_constants(pipe, STAGE_VERTEX, run->constants, run->variant->constant_size);
    const pipe_draw point = {.mode = PRIMITIVE_POINTS, .count = 1, .instance_count = 1};
    bool is_drawn = st_record_draw(ctx, &point, record, NULL);
    st_forget_shaders(ctx);
    ctx->dirty |= DIRTY_VERTEX_INPUT;
    return is_drawn;
}

static bool run_on_driver(evaluation *run)
{
    gl_context *ctx = run->ctx;
    /* The raster position does not obey conditional rendering. */
    gl_settle_condition(ctx);
    pipe_shader *shader = create_recording_shader(run);
    pipe_resource *position = pipe_buffer_create(ctx->screen, POSITION_BYTES, PIPE_USAGE_VERTEX);
    pipe_resource *record = pipe_buffer_create(ctx->screen, RECORD_BYTES, PIPE_USAGE_VERTEX);
    bool succeeded = shader && position && record && transfer(ctx, position, NULL, run->position) &&
                     transfer(ctx, record, NULL, run->outputs) && record_point(run, shader, position, record) &&
                     transfer(ctx, record, run->outputs, NULL);
    pipe_resource_release(position);
    pipe_resource_release(record);
    if (shader)
        ctx->screen->destroy_shader(ctx->screen, shader);
    return succeeded;
}

static bool should_draw(gl_context *ctx, const nir_usage *usage)
{
    return (usage->texture_units || usage->image_units || usage->storage_buffers || usage->uses_handles) &&
           !gl_transform_feedback_is_recording(&ctx->transform_feedback) &&
           gl_draw_setup(ctx)->status == GL_FRAMEBUFFER_COMPLETE && !gl_find_program_fault(ctx);
}

static void evaluate(void *data)
{
    evaluation *run = data;
    const st_variant *variant = run->variant;
    run->constants = arena_alloc(&run->pool, variant->constant_size);
    if (variant->uniform_size)
        memcpy(run->constants, run->executable->stages[STAGE_VERTEX].constants, variant->uniform_size);
    st_write_state_uniforms(run->ctx, variant, DIRTY_ALL, run->constants);
    if (!should_draw(run->ctx, &variant->usage))
        nir_evaluate(&run->pool, variant->nir, supply, run, STEP_LIMIT);
    else if (!run_on_driver(run))
        arena_fail(ARENA_OUT_OF_MEMORY);
}

bool st_evaluate_vertex(gl_context *ctx, const float position[4], float outputs[VARYING_SLOT_COUNT][4],
                        uint32_t *clip_distances)
{
    st_shader_key key;
    memset(&key, 0, sizeof(key));
    st_make_evaluation_key(ctx, &key);
    gl_executable *executable = st_stage_executable(ctx, STAGE_VERTEX);
    const st_variant *variant = st_get_variant(ctx, executable, STAGE_VERTEX, &key);
    if (!variant)
        return false;
    for (unsigned slot = 0; slot < VARYING_SLOT_COUNT; slot++)
        memcpy(outputs[slot], (float[]){0, 0, 0, 1}, sizeof(outputs[slot]));
    *clip_distances = st_applied_clip_distances(ctx, variant);

    evaluation run = {
        .ctx = ctx, .executable = executable, .variant = variant, .position = position, .outputs = outputs};
    const char *failure = arena_guard(evaluate, &run);
    arena_release(&run.pool);
    return !failure;
}
