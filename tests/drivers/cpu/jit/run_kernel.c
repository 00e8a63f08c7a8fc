#include "tests/drivers/cpu/jit/run_kernel.h"

#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

#include "util/float_mode.h"

#define ROW_SIZE (JIT_LANES * sizeof(uint32_t))

const char *const run_mode_names[RUN_MODE_COUNT] = {"compiled", "with few registers", "interpreted"};

typedef struct compilation {
    arena pool;
    kernel_source *source;
    const void *data;
    jit_options options;
    jit_kernel *kernel;
} compilation;

static void build_and_compile(void *data)
{
    compilation *job = data;
    nir_builder b = nir_builder_new_shader(&job->pool, STAGE_FRAGMENT);
    job->source(&b, job->data);
    nir_end_function(&b);
    const char *problem = nir_validate(b.shader);
    if (problem)
        arena_fail(problem);
    job->kernel = jit_compile(b.shader, &job->options);
}

jit_kernel *compile_kernel_with(kernel_source *source, const void *data, run_mode mode, jit_options options)
{
    options.interpret = mode == RUN_INTERPRETED;
    options.register_limit = mode == RUN_WITH_FEW_REGISTERS;
    options.uses_slower_gathers = mode == RUN_WITH_FEW_REGISTERS;
    compilation job = {.source = source, .data = data, .options = options};
    float_mode saved = float_mode_enter();
    const char *problem = arena_guard(build_and_compile, &job);
    float_mode_leave(saved);
    if (problem)
        fail_msg("%s", problem);
    arena_release(&job.pool);
    return job.kernel;
}

jit_kernel *compile_kernel(kernel_source *source, const void *data, run_mode mode)
{
    return compile_kernel_with(source, data, mode, (jit_options){0});
}

jit_workspace *create_workspace(const jit_kernel *kernel)
{
    jit_workspace *workspace = aligned_alloc(JIT_WORKSPACE_ALIGNMENT, sizeof(*workspace) + kernel->workspace_size);
    assert_non_null(workspace);
    atomic_init(&workspace->cancel, 0);
    workspace->resume_point = 0;
    memset(workspace->memory, 0xa5, kernel->workspace_size);
    return workspace;
}

void run_kernel(kernel_source *source, const void *data, run_mode mode, const void *input, void *output)
{
    jit_kernel *kernel = compile_kernel(source, data, mode);
    jit_workspace *workspace = create_workspace(kernel);
    float_mode saved = float_mode_enter();
    do
        jit_run(kernel, workspace, input, output, NULL);
    while (workspace->resume_point);
    float_mode_leave(saved);
    free(workspace);
    jit_kernel_destroy(kernel);
}

nir_value *input_address(nir_builder *b)
{
    return nir_kernel_argument(b, 0);
}

nir_value *output_address(nir_builder *b)
{
    return nir_kernel_argument(b, 1);
}

nir_value *lane_offset(nir_builder *b, unsigned stride)
{
    nir_value *lane = nir_lane_index(b);
    return nir_imul(b, lane, nir_imm_int(b, stride));
}

nir_value *load_row(nir_builder *b, unsigned row)
{
    nir_value *input = input_address(b);
    return nir_load_lanes(b, input, nir_imm_int(b, 0), row * ROW_SIZE, sizeof(uint32_t), true);
}

void store_row(nir_builder *b, unsigned row, nir_value *value)
{
    nir_value *output = output_address(b);
    nir_store_memory(b, output, lane_offset(b, sizeof(uint32_t)), &value, 1, row * ROW_SIZE, sizeof(uint32_t));
}
