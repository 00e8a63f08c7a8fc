#include "modules.h"

#include <stdio.h>
#include <stdlib.h>

#define HEADER_WORDS 5

vk_shader_features features;
vk_shader_key key;
const pipe_stream_layout *stream_layout;
const char *validator;

typedef struct test_run {
    module_test *test;
    arena pool;
} test_run;

static void run_guarded(void *data)
{
    test_run *run = data;
    run->test(&run->pool);
}

void run_module_test(void **state)
{
    features = (vk_shader_features){
        .subgroups = {.stages = low_bits(STAGE_COUNT), .size = 8, .device_size = 8},
        .patch_components = 120,
        .recorded_buffer_bytes = 512,
        .recorded_stream_bytes = 512,
        .min_interpolation_offset = -0.5f,
        .max_interpolation_offset = 0.4375f,
        .int64 = true,
        .int16 = true,
        .special_float_sizes = 16 + 32 + 64,
        .image_float_exchange = true,
        .image_float_add = true,
        .gather_offsets = true,
        .clock = true,
        .stencil_export = true,
        .post_depth_coverage = true,
        .transform_feedback = true,
        .vertex_layer = true,
        .geometry = true,
    };
    for (shader_stage stage = 0; stage < STAGE_COMPUTE; stage++)
        features.stage_limits[stage] = (vk_stage_limits){128, 128, stage == STAGE_GEOMETRY ? 1024 : 4096};
    key = (vk_shader_key){
        .constant_buffers = UINT16_MAX,
        .storage_buffers = UINT32_MAX,
        .fragment = {.targets = {FORMAT_R8G8B8A8_UNORM}, .samples = 1},
    };
    stream_layout = NULL;
    validator = "spirv-val";
    test_run run = {.test = (module_test *)*state};
    const char *failure = arena_guard(run_guarded, &run);
    if (failure)
        fail_msg("%s", failure);
    arena_release(&run.pool);
}

nir_shader *parse_body(arena *pool, const char *stage, const char *body)
{
    return nir_parse(pool, arena_printf(pool, "shader %s\nentry \"main\" {\n%s\nreturn\n}\n", stage, body));
}

const vk_shader_code *compile_valid(arena *pool, nir_shader *shader)
{
    if (shader)
        nir_gather_usage(shader);
    vk_shader_code *code = vk_compile_shader(&features, shader, stream_layout, &key);
    assert_non_null(code);
    vk_shader_code *kept = arena_copy(pool, code, sizeof(*code));
    kept->words = arena_copy(pool, code->words, code->word_count * sizeof(uint32_t));
    kept->bindings = arena_copy(pool, code->bindings, code->binding_count * sizeof(vk_binding));
    free(code);

    if (!validator)
        return kept;
    /* NOLINTNEXTLINE(cert-env33-c): the test wrote the whole command. */
    FILE *input = popen(arena_printf(pool, "%s --target-env vulkan1.3 -", validator), "w");
    assert_non_null(input);
    fwrite(kept->words, sizeof(uint32_t), kept->word_count, input);
    assert_int_equal(pclose(input), 0);
    return kept;
}

/* Counts the instructions whose operands from `first` on are `wanted`. */
static unsigned count_matches(const vk_shader_code *code, SpvOp op, unsigned first, const uint32_t *wanted,
                              unsigned wanted_count)
{
    unsigned count = 0;
    for (uint32_t at = HEADER_WORDS; at < code->word_count; at += code->words[at] >> SpvWordCountShift) {
        bool matches = (code->words[at] & SpvOpCodeMask) == op;
        for (unsigned i = 0; matches && i < wanted_count; i++)
            matches = wanted[i] == ANY_OPERAND || code->words[at + 1 + first + i] == wanted[i];
        count += matches;
    }
    return count;
}

unsigned count_op(const vk_shader_code *code, SpvOp op)
{
    return count_matches(code, op, 0, NULL, 0);
}

bool has_capability(const vk_shader_code *code, SpvCapability capability)
{
    return count_matches(code, SpvOpCapability, 0, (uint32_t[]){capability}, 1);
}

unsigned count_decorated(const vk_shader_code *code, SpvDecoration decoration, uint32_t operand)
{
    return count_matches(code, SpvOpDecorate, 1, (uint32_t[]){decoration, operand}, 2);
}

bool has_mode(const vk_shader_code *code, SpvExecutionMode mode, uint32_t operand)
{
    return count_matches(code, SpvOpExecutionMode, 1, (uint32_t[]){mode, operand}, 2);
}

bool is_refused(nir_shader *shader)
{
    nir_gather_usage(shader);
    vk_shader_code *code = vk_compile_shader(&features, shader, stream_layout, &key);
    bool has_failed = !code;
    free(code);
    return has_failed;
}

unsigned count_volatile_loads(const vk_shader_code *code)
{
    return count_matches(code, SpvOpLoad, 3, (uint32_t[]){SpvMemoryAccessVolatileMask}, 1);
}
