/* Runs the vertex stage for a single vertex, with NIR's evaluator. */
#include "compiler/nir/nir_evaluate.h"
#include "gl/state_tracker/capture.h"
#include "gl/state_tracker/state_tracker.h"
#include "gl/state_tracker/variant.h"

/* A shader that runs longer is taken not to end, and leaves its outputs as they are. */
#define STEP_LIMIT 100000000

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

static void evaluate(void *data)
{
    evaluation *run = data;
    const st_variant *variant = run->variant;
    run->constants = arena_alloc(&run->pool, variant->constant_size);
    if (variant->uniform_size)
        memcpy(run->constants, run->executable->stages[STAGE_VERTEX].constants, variant->uniform_size);
    st_write_state_uniforms(run->ctx, variant, DIRTY_ALL, run->constants);
    nir_evaluate(&run->pool, variant->nir, supply, run, STEP_LIMIT);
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
