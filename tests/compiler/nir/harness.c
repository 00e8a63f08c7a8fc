#include "harness.h"

#include "compiler/nir/nir_evaluate.h"
#include "util/float_mode.h"

#define STEP_LIMIT 10000000

typedef struct running_test {
    guarded_test *function;
    arena pool;
} running_test;

static void call_test(void *data)
{
    running_test *test = data;
    test->function(&test->pool);
}

void run_guarded_test(void **state)
{
    running_test test = {.function = (guarded_test *)*state};
    float_mode saved = float_mode_enter();
    const char *failure = arena_guard(call_test, &test);
    float_mode_leave(saved);
    if (failure)
        fail_msg("%s", failure);
    arena_release(&test.pool);
}

const char *print_shader(arena *pool, const nir_shader *shader)
{
    text_buffer text = {.pool = pool};
    nir_print(shader, &text);
    return text_string(&text);
}

nir_shader *parse_shader(arena *pool, const char *text)
{
    if (strncmp(text, "shader", strlen("shader")) == 0)
        return nir_parse(pool, text);
    const char *body = text;
    while (strncmp(body, "local", strlen("local")) == 0)
        body = strchr(body, '\n') + 1;
    static const char inputs[] = "%a = load_input\n%b = load_input slot=1\n%c = load_input slot=2\n";
    return nir_parse(pool, arena_printf(pool, "shader fragment\nentry \"main\" {\n%.*s%s%s\n}", (int)(body - text),
                                        text, inputs, body));
}

static const char *print_live_code(arena *pool, nir_shader *shader)
{
    assert_null(nir_validate(shader));
    nir_remove_dead_code(shader);
    return print_shader(pool, shader);
}

void assert_pass_gives(arena *pool, shader_pass *pass, const char *before, const char *after)
{
    nir_shader *shader = parse_shader(pool, before);
    pass(shader);
    const char *actual = print_live_code(pool, shader);
    assert_string_equal(actual, print_live_code(pool, parse_shader(pool, after)));
}

void assert_pass_keeps(arena *pool, shader_pass *pass, const char *text)
{
    assert_pass_gives(pool, pass, text, text);
}

typedef struct attempt {
    arena *pool;
    shader_pass *pass;
    const char *text;
} attempt;

static void run_attempt(void *data)
{
    const attempt *a = data;
    nir_shader *shader = parse_shader(a->pool, a->text);
    if (a->pass)
        a->pass(shader);
}

const char *failure_of(arena *pool, shader_pass *pass, const char *text)
{
    return arena_guard(run_attempt, &(attempt){pool, pass, text});
}

typedef struct run {
    const uint32_t *inputs;
    run_result result;
} run;

static void serve(void *data, const nir_instr *instr, const uint64_t *sources, uint64_t *results)
{
    run *r = data;
    if (instr->op == NIR_OP_LOAD_INPUT)
        results[0] = r->inputs[instr->io.slot];
    else if (instr->op == NIR_OP_LOAD_CONSTANT)
        results[0] = sources[0] / 4 < RUN_INPUTS ? r->inputs[sources[0] / 4] : 0;
    else if (instr->op == NIR_OP_STORE_OUTPUT)
        r->result.outputs[instr->io.slot] = sources[0];
    else if (instr->op == NIR_OP_DISCARD_IF)
        r->result.discarded |= sources[0];
    else
        fail_msg("the test cannot run %s", nir_op_infos[instr->op].name);
}

run_result run_shader(const nir_shader *shader, const uint32_t inputs[RUN_INPUTS])
{
    arena pool = {0};
    run r = {.inputs = inputs};
    assert_true(nir_evaluate(&pool, shader, serve, &r, STEP_LIMIT));
    arena_release(&pool);
    return r.result;
}
