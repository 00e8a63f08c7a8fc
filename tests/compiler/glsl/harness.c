#include "tests/compiler/glsl/harness.h"

#include "compiler/nir/nir_builder.h"
#include "compiler/nir/nir_evaluate.h"

#define STEP_LIMIT 1000000

static arena pool;

int release_shaders(UNUSED void **state)
{
    arena_release(&pool);
    return 0;
}

const char *format_text(const char *format, ...)
{
    text_buffer text = {.pool = &pool};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    return text_string(&text);
}

const char *repeat_text(const char *text, size_t count)
{
    text_buffer result = {.pool = &pool};
    for (size_t i = 0; i < count; i++)
        text_append(&result, text, strlen(text));
    return text_string(&result);
}

glsl_result compile_with(shader_stage stage, const char *source, const glsl_options *options)
{
    return glsl_compile(&pool, stage, source, strlen(source), options);
}

nir_shader *assert_compiles(shader_stage stage, const char *source)
{
    glsl_options options = glsl_default_options(GLSL_API_COMPATIBILITY);
    glsl_result result = compile_with(stage, source, &options);
    const char *problem = result.shader ? nir_validate(result.shader) : result.log;
    if (problem)
        fail_msg("%.2000s\ngives: %s", source, problem);
    return result.shader;
}

void assert_rejected(shader_stage stage, const char *source, const char *part_of_log)
{
    glsl_options options = glsl_default_options(GLSL_API_COMPATIBILITY);
    glsl_result result = compile_with(stage, source, &options);
    if (result.shader || !strstr(result.log, part_of_log))
        fail_msg("%.2000s\nshould fail with \"%s\", and its log is \"%s\"", source, part_of_log, result.log);
}

nir_variable *find_variable(const nir_shader *shader, const char *name)
{
    nir_foreach_variable (variable, &shader->variables) {
        if (variable->name && strcmp(variable->name, name) == 0)
            return variable;
    }
    return NULL;
}

nir_instr *find_instr(const nir_shader *shader, nir_op op)
{
    nir_foreach_instr (instr, shader->entry->body) {
        if (instr->op == op)
            return instr;
    }
    fail_msg("the shader has no %s", nir_op_infos[op].name);
    return NULL;
}

static void record_output(void *data, const nir_instr *instr, const uint64_t *sources, UNUSED uint64_t *results)
{
    if (instr->op == NIR_OP_STORE_OUTPUT)
        *(uint32_t *)data = (uint32_t)sources[0];
}

uint32_t run_shader(const char *source)
{
    nir_shader *shader = assert_compiles(STAGE_VERTEX, source);
    nir_function *main_function = shader->entry;
    shader->entry = nir_function_create(shader, "test", 0);
    nir_function_define(shader, shader->entry);

    nir_builder b = nir_builder_at_end(shader, shader->entry);
    nir_foreach_function (function, shader) {
        if (strcmp(function->name, GLSL_INITIALIZER_FUNCTION) == 0)
            nir_call(&b, function, NULL);
    }
    nir_call(&b, main_function, NULL);
    nir_store_output(&b, nir_load_local(&b, find_variable(shader, "result")), (nir_io){0});

    uint32_t result = 0;
    assert_true(nir_evaluate(&pool, shader, record_output, &result, STEP_LIMIT));
    return result;
}
