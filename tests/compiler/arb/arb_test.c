#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "compiler/arb/arb.h"
#include "compiler/nir/nir_evaluate.h"

#define STEP_LIMIT 10000

typedef struct run {
    const arb_program *program;
    float input[4];
    float color[4];
} run;

static arb_program compile(arena *pool, const char *text)
{
    return arb_compile(pool, strstr(text, "!!ARBfp") ? STAGE_FRAGMENT : STAGE_VERTEX, text, strlen(text));
}

static void serve(void *data, const nir_instr *instr, const uint64_t *sources, uint64_t *results)
{
    run *r = data;
    if (instr->op == NIR_OP_LOAD_INPUT)
        results[0] = float_to_bits(r->input[instr->io.component]);
    else if (instr->op == NIR_OP_LOAD_CONSTANT && sources[0] / 4 < r->program->constants.count)
        results[0] = float_to_bits(r->program->constants.items[sources[0] / 4]);
    else if (instr->op == NIR_OP_STORE_OUTPUT)
        r->color[instr->io.component] = bits_to_float(sources[0]);
}

static void instructions_compute_what_the_specifications_say(UNUSED void **state)
{
    static const struct {
        const char *text;
        float color[4];
    } cases[] = {
        {"!!ARBvp1.0 LOG result.color, -vertex.color.w; END", {3, 1, 3, 1}},
        {"!!ARBvp1.0 EXP result.color, vertex.color.z; END", {0.125f, 0, 0.125f, 1}},
        {"!!ARBvp1.0 LIT result.color, vertex.color.xyzy; END", {1, 1, 4, 1}},
        {"!!ARBvp1.0 SWZ result.color, vertex.normal, -1, w, -y, 0; END", {-1, 1, -2, 0}},
        {"!!ARBvp1.0 TEMP t; MOV t, vertex.color; XPD t.xyz, t, {0, 0, 1}; MOV result.color, t; END", {2, -1, 0, 8}},
        {"!!ARBvp1.0 PARAM a[] = {1, {2, 3}, -.5e1}; ADDRESS i; ARL i.x, vertex.color.y;"
         "MOV result.color, a[i.x - 1]; END",
         {2, 3, 0, 1}},
        {"!!ARBfp1.0 CMP_SAT result.color.rgb, fragment.color, 0.5, 7; END", {1, 1, 0.5f, 1}},
        {"\xef\xbb\xbf!!ARBfp1.0\r\n# caf\xc3\xa9\r\nMOV result.color, fragment.fogcoord;\r\nEND @", {1, 0, 0, 1}},
    };
    for (unsigned i = 0; i < ARRAY_SIZE(cases); i++) {
        arena pool = {0};
        arb_program program = compile(&pool, cases[i].text);
        assert_null(program.error);
        run r = {.program = &program, .input = {1, 2, -3, 8}};
        assert_true(nir_evaluate(&pool, program.shader, serve, &r, STEP_LIMIT));
        for (unsigned component = 0; component < 4; component++)
            assert_float_equal(r.color[component], cases[i].color[component], 0);
        arena_release(&pool);
    }
}

static void state_is_bound_once_by_name(UNUSED void **state)
{
    arena pool = {0};
    arb_program program = compile(&pool, "!!ARBfp1.0 TEMP t; TEX t, state.light[2].attenuation, texture[5], RECT;"
                                         "TEX t, t, texture[5], RECT;"
                                         "MAD result.color, t, program.local[7], program.local[7].x; END");
    assert_int_equal(program.state.count, 3);
    assert_string_equal(program.state.items[1].name, "gl_LightSource[2].spotExponent");
    assert_int_equal(program.state.items[1].offset, 12);
    assert_string_equal(program.state.items[2].name, "eka_FragmentLocal[7]");
    assert_int_equal(program.samplers.count, 1);
    assert_int_equal(program.samplers.items[0].texture_unit, 5);
    assert_int_equal(program.counts[ARB_TEX_INDIRECTIONS], 2);
    assert_int_equal(program.counts[ARB_PARAMETERS], 2);
    arena_release(&pool);
}

/* A caret stands where the error is, and is taken out before compiling. */
static void errors_have_a_position_and_a_cause(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"^!!ARBvp2.0 END", "must begin with !!ARBvp1.0"},
        {"!!ARBvp1.0\nMOV result.color, ^missing; END", "line 2, column 19: `missing' is not declared"},
        {"!!ARBvp1.0 TEMP t;^", "but the text ends"},
        {"!!ARBvp1.0 TEMP ^MOV; END", "reserved"},
        {"!!ARBvp1.0 MOV result.color.^yx, 1; END", "in order"},
        {"!!ARBvp1.0 MOV result.color, state.light[^8].half; END", "the highest here is 7"},
        {"!!ARBvp1.0 MOV result.color, state.light[0].^glow; END", "found `glow'"},
        {"!!ARBvp1.0 ADD result.color, vertex.normal, ^vertex.attrib[2]; END", "both bound"},
        {"!!ARBvp1.0 ADDRESS a, b; END^", "limit of 1 address registers"},
        {"!!ARBfp1.0 MOV result.color, fragment.color.^rgzw; END", "expected components"},
        {"!!ARBfp1.0 TEMP t; TEX t, t, texture, 1D; TEX t, t, texture, ^2D; END", "another target"},
    };
    for (unsigned i = 0; i < ARRAY_SIZE(cases); i++) {
        arena pool = {0};
        int position = (int)strcspn(cases[i][0], "^");
        arb_program program =
            compile(&pool, arena_printf(&pool, "%.*s%s", position, cases[i][0], cases[i][0] + position + 1));
        assert_null(program.shader);
        if (!strstr(program.error, cases[i][1]))
            fail_msg("%s gave: %s", cases[i][0], program.error);
        assert_int_equal(program.error_position, position);
        arena_release(&pool);
    }
}

static void a_text_that_is_cut_short_is_an_error(UNUSED void **state)
{
    const char *text = "!!ARBvp1.0 OPTION ARB_position_invariant; ADDRESS a; ATTRIB n = vertex.texcoord[1];"
                       "PARAM m[5] = {state.matrix.texture[1].invtrans.row[0..2], program.env[3..4]};"
                       "OUTPUT o = result.color.back.secondary; ALIAS p = o; ARL a.x, n.x;"
                       "DP4 p.xw, -m[a.x + 1].wzyx, {1.5e-1, -2}; END";
    for (size_t length = 0; length <= strlen(text); length++) {
        arena pool = {0};
        arb_program program = arb_compile(&pool, STAGE_VERTEX, text, length);
        assert_int_equal(program.shader != NULL, length == strlen(text));
        assert_true(program.error_position <= length);
        arena_release(&pool);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instructions_compute_what_the_specifications_say),
        cmocka_unit_test(state_is_bound_once_by_name),
        cmocka_unit_test(errors_have_a_position_and_a_cause),
        cmocka_unit_test(a_text_that_is_cut_short_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
