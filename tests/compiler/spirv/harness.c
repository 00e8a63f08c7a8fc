#include "tests/compiler/spirv/harness.h"

#include "compiler/nir/nir_builder.h"
#include "compiler/nir/nir_evaluate.h"
#include "tests/spirv_tools.h"

#define STEP_LIMIT 1000000

arena test_pool;

int release_modules(UNUSED void **state)
{
    arena_release(&test_pool);
    return 0;
}

static spirv_request run_tool(shader_stage stage, const char *command, const char *text)
{
    text_buffer binary = make_spirv_module(&test_pool, command, text);
    return (spirv_request){
        .binary = binary.data, .size = binary.length, .stage = stage, .entry_point = "main", .subgroup_size = 8};
}

spirv_request module_from_glsl(shader_stage stage, const char *source, bool optimized)
{
    static const char *const stage_names[STAGE_COUNT] = {"vert", "tesc", "tese", "geom", "frag", "comp"};
    const char *optimizer = "&& spirv-opt --merge-return --inline-entry-points-exhaustive --ssa-rewrite "
                            "--eliminate-dead-branches --merge-blocks $f -o $f";
    const char *command =
        arena_printf(&test_pool, GLSLANG_COMMAND " -S %s %s", stage_names[stage], optimized ? optimizer : "");
    return run_tool(stage, command, arena_printf(&test_pool, "#version 450\n%s\n", source));
}

spirv_request module_from_assembly(shader_stage stage, const char *text)
{
    return run_tool(stage, ASSEMBLER_COMMAND, text);
}

spirv_request module_from_body(const char *decorations, const char *declarations, const char *body)
{
    const char *text = arena_printf(&test_pool,
                                    "OpCapability Shader\n"
                                    "%%glsl = OpExtInstImport \"GLSL.std.450\"\n"
                                    "OpMemoryModel Logical GLSL450\n"
                                    "OpEntryPoint Vertex %%main \"main\" %%x %%result\n"
                                    "OpName %%x \"x\"\n"
                                    "OpName %%result \"result\"\n"
                                    "OpDecorate %%x Location 0\n"
                                    "OpDecorate %%result Location 0\n"
                                    "%s\n"
                                    "%%void = OpTypeVoid\n"
                                    "%%procedure = OpTypeFunction %%void\n"
                                    "%%int = OpTypeInt 32 1\n"
                                    "%%bool = OpTypeBool\n"
                                    "%%float = OpTypeFloat 32\n"
                                    "%%c0 = OpConstant %%int 0\n"
                                    "%%c1 = OpConstant %%int 1\n"
                                    "%%c2 = OpConstant %%int 2\n"
                                    "%%c3 = OpConstant %%int 3\n"
                                    "%%input = OpTypePointer Input %%int\n"
                                    "%%output = OpTypePointer Output %%int\n"
                                    "%%x = OpVariable %%input Input\n"
                                    "%%result = OpVariable %%output Output\n"
                                    "%s\n"
                                    "%%main = OpFunction %%void None %%procedure\n"
                                    "%%entry = OpLabel\n"
                                    "%%v = OpLoad %%int %%x\n"
                                    "%s\n"
                                    "OpFunctionEnd\n",
                                    decorations, declarations, body);
    return module_from_assembly(STAGE_VERTEX, text);
}

nir_shader *assert_read(const spirv_request *request)
{
    spirv_result result = spirv_compile(&test_pool, request);
    if (!result.shader)
        fail_msg("%s", result.log);
    assert_int_equal(result.status, SPIRV_COMPILED);
    return result.shader;
}

void assert_refused(const spirv_request *request, spirv_status status, const char *part_of_log)
{
    spirv_result result = spirv_compile(&test_pool, request);
    if (result.shader || result.status != status || !strstr(result.log, part_of_log))
        fail_msg("it should fail with \"%s\", and has status %d and the log \"%s\"", part_of_log, result.status,
                 result.log);
}

nir_variable *variable_named(const nir_shader *shader, const char *name)
{
    nir_foreach_variable (variable, &shader->variables) {
        if (variable->name && strcmp(variable->name, name) == 0)
            return variable;
    }
    fail_msg("there is no variable %s", name);
    return NULL;
}

static void record_output(void *data, const nir_instr *instr, const uint64_t *sources, UNUSED uint64_t *results)
{
    if (instr->op == NIR_OP_STORE_OUTPUT)
        *(int32_t *)data = (int32_t)sources[0];
}

int32_t run_with(const nir_shader *original, int32_t x)
{
    nir_shader *shader = nir_shader_clone(&test_pool, original);
    nir_function *main_function = shader->entry;
    shader->entry = nir_function_create(shader, "test", 0);
    nir_function_define(shader, shader->entry);

    nir_builder b = nir_builder_at_end(shader, shader->entry);
    nir_store_local(&b, variable_named(shader, "x"), nir_imm_int(&b, x));
    nir_call(&b, main_function, NULL);
    nir_store_output(&b, nir_load_local(&b, variable_named(shader, "result")), (nir_io){0});
    int32_t result = 0;
    assert_true(nir_evaluate(&test_pool, shader, record_output, &result, STEP_LIMIT));
    return result;
}
