#include "harness.h"

#include <stdio.h>

#include "compiler/glsl/glsl.h"
#include "compiler/nir/nir_evaluate.h"

#define MAX_SOURCES 8
#define STEP_LIMIT 100000

link_options test_options;
link_request test_request;
static arena pool;

int reset_link(void **state UNUSED)
{
    arena_release(&pool);
    test_options = (link_options){
        .true_bits = 1,
        .max_attributes = 16,
        .max_draw_buffers = 8,
        .max_dual_source_draw_buffers = 1,
        .max_clip_distances = 8,
        .max_cull_distances = 8,
        .max_combined_clip_and_cull_distances = 8,
        .max_combined_samplers = 32,
        .max_combined_images = 8,
        .max_combined_storage_blocks = 8,
        .max_combined_atomic_counters = 8,
        .max_combined_atomic_buffers = 4,
        .max_combined_output_resources = 16,
        .max_storage_block_size = 1 << 24,
        .max_shared_size = 1024,
        .max_patch_vertices = 32,
        .max_patch_components = 120,
        .max_tess_control_total_output_components = 4096,
        .max_combined_uniform_blocks = 24,
        .max_uniform_block_size = 16384,
        .max_uniform_locations = 1024,
        .max_geometry_total_output_components = 1024,
        .max_interleaved_feedback_components = 64,
        .max_separate_feedback_components = 4,
        .max_geometry_output_vertices = 256,
        .max_geometry_invocations = 32,
        .max_workgroup_sides = {1024, 1024, 64},
        .max_workgroup_invocations = 1024,
        .texture_units = 32,
        .image_units = 8,
        .uniform_buffer_bindings = 24,
        .storage_buffer_bindings = 8,
        .atomic_buffer_bindings = 8,
    };
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
        test_options.stages[stage] = (link_stage_options){
            .abilities.native_integers = true,
            .max_uniform_components = 256,
            .max_input_components = 64,
            .max_output_components = 64,
            .max_samplers = 16,
            .max_images = 4,
            .max_uniform_blocks = 12,
            .max_storage_blocks = 4,
            .max_atomic_counters = 8,
            .max_atomic_buffers = 2,
        };
    }
    test_request = (link_request){.options = &test_options};
    return 0;
}

static shader_stage stage_of(const char *source)
{
    static const char *const prefixes[STAGE_COUNT] = {"vs:", "tc:", "te:", "gs:", "fs:", "cs:"};
    shader_stage stage = 0;
    while (strncmp(source, prefixes[stage], strlen(prefixes[stage])) != 0)
        stage++;
    return stage;
}

static const nir_shader *compile(const char *source)
{
    const char *version = source + strlen("vs:");
    const char *body = strchr(version, ':');
    char text[2048];
    int length = snprintf(text, sizeof(text), "#version %.*s\n%s", (int)(body - version), version, body + 1);
    shader_stage stage = stage_of(source);

    glsl_options options = glsl_default_options(GLSL_API_COMPATIBILITY);
    glsl_result result = glsl_compile(&pool, stage, text, length, &options);
    if (!result.shader)
        fail_msg("%s\n%s", text, result.log);
    return result.shader;
}

link_result try_link_sources(const char *const *sources)
{
    const nir_shader *shaders[MAX_SOURCES];
    link_request request = test_request;
    request.shaders = shaders;
    for (; *sources; sources++)
        shaders[request.shader_count++] = compile(*sources);
    return link_program(&pool, &request);
}

const linked_program *link_sources(const char *const *sources)
{
    link_result result = try_link_sources(sources);
    if (!result.program)
        fail_msg("%s", result.log);
    bits_foreach (stage, result.program->stage_mask) {
        const char *fault = nir_validate(result.program->stages[stage].shader);
        if (fault)
            fail_msg("%s", fault);
    }
    return result.program;
}

void expect_link_error(const char *expected, const char *const *sources)
{
    link_result result = try_link_sources(sources);
    assert_null(result.program);
    if (!strstr(result.log, expected))
        fail_msg("the log lacks \"%s\": %s", expected, result.log);
}

const linked_program *reload(const linked_program *program)
{
    size_t size;
    const void *bytes = link_serialize(&pool, program, &size);
    assert_non_null(bytes);
    assert_null(link_deserialize(&pool, bytes, size - 1, &test_options));
    const linked_program *copy = link_deserialize(&pool, bytes, size, &test_options);
    assert_non_null(copy);
    return copy;
}

const linked_uniform *uniform_named(const linked_program *program, const char *name)
{
    const linked_uniform *uniform = map_find_string(&program->uniforms_by_name, name);
    if (!uniform)
        fail_msg("%s is not active", name);
    return uniform;
}

static uint32_t *storage_word(invocation *run, const uint64_t *sources)
{
    assert_true(sources[0] < TEST_STORAGE_BUFFERS || sources[0] == NIR_SHARED_MEMORY);
    assert_in_range(sources[1], 0, sizeof(run->storage[0]) - 1);
    return &run->storage[MIN(sources[0], TEST_STORAGE_BUFFERS)][sources[1] / 4];
}

static void serve_storage(invocation *run, const nir_instr *instr, const uint64_t *sources, uint64_t *results)
{
    if (instr->op == NIR_OP_STORAGE_SIZE) {
        results[0] = sizeof(run->storage[0]);
    } else if (instr->op == NIR_OP_LOAD_STORAGE) {
        results[0] = *storage_word(run, sources);
    } else if (instr->op == NIR_OP_STORE_STORAGE) {
        *storage_word(run, sources) = sources[2];
    } else if (instr->op == NIR_OP_LOAD_NARROW_STORAGE) {
        results[0] = *storage_word(run, sources) >> sources[1] % 4 * 8 & low_bits(instr->results[0].bits);
    } else if (instr->op == NIR_OP_STORE_NARROW_STORAGE) {
        memcpy((char *)storage_word(run, sources) + sources[1] % 4, &sources[2], instr->sources[2]->bits / 8);
    } else if (instr->op == NIR_OP_STORAGE_ATOMIC) {
        results[0] = *storage_word(run, sources);
        *storage_word(run, sources) = nir_atomic_result(instr->immediates[0], results[0], sources[2], sources[3]);
    }
}

static void serve(void *data, const nir_instr *instr, const uint64_t *sources, uint64_t *results)
{
    invocation *run = data;
    nir_op op = instr->op;
    if (op == NIR_OP_LOAD_INPUT || op == NIR_OP_LOAD_VERTEX_INPUT) {
        results[0] = float_to_bits(run->inputs[instr->io.slot][instr->io.component]);
    } else if (op == NIR_OP_LOAD_VERTEX_OUTPUT) {
        results[0] = float_to_bits(run->outputs[instr->io.slot][instr->io.component]);
    } else if (op == NIR_OP_STORE_OUTPUT || op == NIR_OP_STORE_VERTEX_OUTPUT) {
        run->outputs[instr->io.slot][instr->io.component] = bits_to_float(sources[0]);
    } else if (op == NIR_OP_LOAD_PATCH_INPUT || op == NIR_OP_LOAD_PATCH_OUTPUT) {
        results[0] = float_to_bits(run->patch[instr->io.slot][instr->io.component]);
    } else if (op == NIR_OP_STORE_PATCH_OUTPUT) {
        run->patch[instr->io.slot][instr->io.component] = bits_to_float(sources[0]);
    } else if (op == NIR_OP_LOAD_SYSTEM_VALUE) {
        results[0] = 0;
    } else if (op == NIR_OP_LOAD_CONSTANT) {
        assert_in_range(sources[0], 0, sizeof(run->constants[0]) - 1);
        memcpy(results, (char *)run->constants[instr->immediates[0]] + sources[0], instr->results[0].bits / 8);
    } else if (nir_has_tex_info(instr) && nir_tex_sources(instr).handle) {
        /* The handle is the last source. */
        for (unsigned i = 0; i < instr->result_count; i++)
            results[i] = float_to_bits(sources[instr->source_count - 1]);
    } else if (nir_has_tex_info(instr)) {
        /* The unit's offset is the first source of a linked instruction. */
        for (unsigned i = 0; i < instr->result_count; i++)
            results[i] = float_to_bits(instr->tex.unit + (instr->tex.unit_count ? sources[0] : 0));
    } else {
        serve_storage(run, instr, sources, results);
    }
}

typedef struct evaluation {
    const nir_shader *shader;
    invocation *data;
} evaluation;

static void evaluate(void *data)
{
    const evaluation *job = data;
    assert_true(nir_evaluate(&pool, job->shader, serve, job->data, STEP_LIMIT));
}

void run_stage(const linked_program *program, shader_stage stage, invocation *data)
{
    assert_null(arena_guard(evaluate, &(evaluation){program->stages[stage].shader, data}));
}

void pass_on(invocation *run)
{
    memcpy(run->inputs, run->outputs, sizeof(run->inputs));
    memset(run->outputs, 0, sizeof(run->outputs));
}

void set_word(const linked_program *program, shader_stage stage, invocation *data, const char *name, uint32_t scalar,
              uint32_t word)
{
    const linked_uniform *uniform = uniform_named(program, name);
    for (uint32_t i = 0; i < uniform->association_count; i++) {
        if (uniform->associations[i].stage == stage) {
            data->constants[0][uniform->associations[i].offset / 4 + scalar] = word;
            return;
        }
    }
    fail_msg("the stage does not read %s", name);
}
