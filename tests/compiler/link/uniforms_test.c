#include "harness.h"

#define LIGHTS "struct Light { vec3 color; float range; sampler2D mask; }; uniform Light lights[4];"

static void lays_out_only_what_a_stage_reads(void **state UNUSED)
{
    const linked_program *program =
        LINK("vs:120:uniform vec3 a; uniform float w[8]; void main() { gl_Position = vec4(a, w[1]); }",
             "fs:120:uniform vec3 a; uniform float w[8]; void main() { gl_FragColor = vec4(w[4]); }");
    assert_int_equal(program->stages[STAGE_VERTEX].uniform_size, (3 + 2) * 4);
    assert_int_equal(program->stages[STAGE_FRAGMENT].uniform_size, 5 * 4);
    assert_int_equal(uniform_named(program, "a")->stage_mask, BIT(STAGE_VERTEX));

    const linked_uniform *weights = uniform_named(program, "w");
    assert_int_equal(weights->element_count, 5);
    assert_int_equal(weights->associations[0].offset, 12);
    assert_int_equal(weights->associations[0].element_count, 2);
    assert_int_equal(weights->associations[1].offset, 0);
    assert_int_equal(program->locations.items[weights->location + 4].element, 4);
}

static void keeps_unread_members_active_without_storage(void **state UNUSED)
{
    const linked_program *program = LINK("fs:120:" LIGHTS "void main() { gl_FragColor = vec4(lights[1].range); }");
    assert_int_equal(program->uniforms.count, 6);
    assert_int_equal(uniform_named(program, "lights[0].range")->association_count, 0);
    assert_int_equal(uniform_named(program, "lights[1].range")->association_count, 1);
    assert_int_equal(program->stages[STAGE_FRAGMENT].uniform_size, 4);
    assert_int_equal(program->stages[STAGE_FRAGMENT].sampler_count, 0);
}

static void indexes_members_with_variables(void **state UNUSED)
{
    const linked_program *program =
        LINK("fs:120:" LIGHTS "uniform int i, j; uniform mat3 m[2]; void main() {"
             "gl_FragColor = vec4(lights[i].color[j], m[j][i].y, texture2D(lights[i].mask, vec2(0)).x, 1); }");
    invocation run = {0};
    set_word(program, STAGE_FRAGMENT, &run, "i", 0, 2);
    set_word(program, STAGE_FRAGMENT, &run, "j", 0, 1);
    set_word(program, STAGE_FRAGMENT, &run, "lights[2].color", 1, float_to_bits(5.0f));
    set_word(program, STAGE_FRAGMENT, &run, "m", 9 + 6 + 1, float_to_bits(6.0f));
    run_stage(program, STAGE_FRAGMENT, &run);

    uint32_t unit = uniform_named(program, "lights[2].mask")->associations[0].offset;
    assert_memory_equal(run.outputs[FRAGMENT_RESULT_COLOR], ((float[]){5, 6, unit, 1}), 4 * sizeof(float));
    uint32_t owner = program->stages[STAGE_FRAGMENT].samplers[unit].uniform;
    assert_string_equal(program->uniforms.items[owner].name, "lights[2].mask");
}

static void a_variable_index_keeps_only_what_it_can_reach(void **state UNUSED)
{
    const linked_program *program =
        LINK("fs:120:struct S { float w[3]; }; uniform S s[2]; uniform mat2 m[3]; uniform int i;"
             "void main() { gl_FragColor = vec4(m[1][i], s[i].w[0], 0); }");
    assert_int_equal(uniform_named(program, "m")->element_count, 2);

    invocation run = {0};
    set_word(program, STAGE_FRAGMENT, &run, "i", 0, 1);
    set_word(program, STAGE_FRAGMENT, &run, "m", 7, float_to_bits(5.0f));
    set_word(program, STAGE_FRAGMENT, &run, "s[1].w", 0, float_to_bits(6.0f));
    run_stage(program, STAGE_FRAGMENT, &run);
    assert_memory_equal(run.outputs[FRAGMENT_RESULT_COLOR], ((float[]){0, 5, 6, 0}), 4 * sizeof(float));
}

static void lists_only_the_state_that_is_read(void **state UNUSED)
{
    const linked_program *program = LINK("vs:120:uniform float own; void main() {"
                                         "gl_Position = gl_TextureMatrix[3] * gl_LightSource[2].diffuse * own; }");
    const linked_stage *stage = &program->stages[STAGE_VERTEX];
    assert_int_equal(stage->uniform_size, 4);
    assert_int_equal(stage->constant_size, 4 + 64 + 16);
    assert_int_equal(stage->state_uniform_count, 2);
    for (uint32_t i = 0; i < 2; i++) {
        const linked_state_uniform *listed = &stage->state_uniforms[i];
        assert_string_equal(listed->name,
                            listed->type->columns == 4 ? "gl_TextureMatrix[3]" : "gl_LightSource[2].diffuse");
        assert_in_range(listed->offset, stage->uniform_size, stage->constant_size - 16);
    }
    assert_int_equal(uniform_named(program, "gl_TextureMatrix")->location, -1);
}

static void takes_initial_values_from_any_stage(void **state UNUSED)
{
    const linked_program *program =
        LINK("vs:120:struct S { bool b; vec2 v; }; uniform S s; void main() { gl_Position = s.v.xyxy; }",
             "fs:120:struct S { bool b; vec2 v; }; uniform S s = S(true, vec2(3, 4)); void main() {}");
    assert_int_equal(program->initial_words[uniform_named(program, "s.b")->first_word], 1);
    assert_int_equal(program->initial_words[uniform_named(program, "s.v")->first_word + 1], float_to_bits(4.0f));
}

static void chooses_formats_by_the_caps(void **state UNUSED)
{
    const char *fragment =
        "fs:100:uniform mediump vec3 narrow; uniform highp float wide; uniform mediump int count;"
        "uniform bool flag; void main() { gl_FragColor = vec4(narrow, flag ? wide : float(count)); }";
    nir_abilities *caps = &test_options.stages[STAGE_FRAGMENT].abilities;
    const linked_program *program = LINK(fragment);
    assert_int_equal(uniform_named(program, "narrow")->associations->format, UNIFORM_FORMAT_NATIVE);
    assert_int_equal(uniform_named(program, "flag")->associations->format, UNIFORM_FORMAT_BOOLEAN);

    caps->fp16 = caps->int16 = caps->constant_buffers_16bit = true;
    program = LINK(fragment);
    assert_int_equal(uniform_named(program, "narrow")->associations->element_stride, 6);
    assert_int_equal(uniform_named(program, "wide")->associations->offset, 8);
    assert_int_equal(uniform_named(program, "count")->associations->format, UNIFORM_FORMAT_PACKED_16);

    caps->native_integers = caps->int16 = false;
    program = LINK(fragment);
    assert_int_equal(uniform_named(program, "count")->associations->format, UNIFORM_FORMAT_INT_AS_FLOAT);
    assert_int_equal(uniform_named(program, "flag")->associations->format, UNIFORM_FORMAT_INT_AS_FLOAT);
}

static void says_why_a_uniform_was_removed(void **state UNUSED)
{
    test_options.traces_dead_outputs = true;
    const linked_program *program =
        LINK("vs:120:uniform float unread, uncalled, dead, lost, tail[4]; varying float v;"
             "float f() { return uncalled; } void main() { float x = dead; v = lost; gl_Position = vec4(tail[1]); }",
             "fs:120:void main() { gl_FragColor = vec4(1); }");
    static const removal_reason expected[] = {REMOVED_NEVER_READ, REMOVED_IN_UNCALLED_FUNCTION, REMOVED_WITHOUT_EFFECT,
                                              REMOVED_WITH_VARYING, REMOVED_ARRAY_END};
    assert_int_equal(program->removed_uniforms.count, ARRAY_SIZE(expected));
    for (size_t i = 0; i < ARRAY_SIZE(expected); i++)
        assert_int_equal(program->removed_uniforms.items[i].reason, expected[i]);
    assert_int_equal(program->removed_uniforms.items[4].first_element, 2);
}

static void refuses_uniforms_that_disagree_or_do_not_fit(void **state UNUSED)
{
    ASSERT_LINK_ERROR("both as float and as vec2", "vs:150:uniform float u; void main() {}",
                      "fs:150:uniform vec2 u; void main() {}");
    ASSERT_LINK_ERROR("precision", "vs:100:uniform highp vec4 u; void main() { gl_Position = u; }",
                      "fs:100:uniform lowp vec4 u; void main() { gl_FragColor = u; }");
    ASSERT_LINK_ERROR("260 components", "fs:120:uniform vec4 u[65]; void main() { gl_FragColor = u[64]; }");
    ASSERT_LINK_ERROR("17 samplers",
                      "fs:120:uniform sampler2D s[17]; void main() { gl_FragColor = texture2D(s[16], vec2(0)); }");
    ASSERT_LINK_ERROR("matrix layout", "vs:150:uniform B { mat2 m; }; void main() {}",
                      "fs:150:layout(row_major) uniform B { mat2 m; }; void main() {}");
}

static void lays_out_blocks_as_std140(void **state UNUSED)
{
    const linked_program *program =
        LINK("fs:150:layout(std140) uniform B { float a; vec3 b; layout(row_major) mat2x3 m; bool flags[2]; } block[2];"
             "uniform int i; out vec4 color; void main() { color = vec4(block[1].m[1], block[1].flags[i]); }");
    assert_int_equal(uniform_named(program, "B.b")->layout.offset, 16);
    assert_int_equal(uniform_named(program, "B.m")->layout.matrix_stride, 16);
    assert_int_equal(uniform_named(program, "B.flags")->layout.offset, 80);
    assert_int_equal(program->blocks.items[1].size, 112);
    assert_string_equal(program->blocks.items[program->stages[STAGE_FRAGMENT].blocks[0]].name, "B[1]");

    invocation run = {0};
    for (unsigned row = 0; row < 3; row++)
        run.constants[1][8 + row * 4 + 1] = float_to_bits(row + 2.0f);
    run.constants[1][24] = 77;
    set_word(program, STAGE_FRAGMENT, &run, "i", 0, 1);
    run_stage(program, STAGE_FRAGMENT, &run);
    assert_memory_equal(run.outputs[FRAGMENT_RESULT_DATA0], ((float[]){2, 3, 4, 1}), 4 * sizeof(float));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LINK_TEST(lays_out_only_what_a_stage_reads),
        LINK_TEST(keeps_unread_members_active_without_storage),
        LINK_TEST(indexes_members_with_variables),
        LINK_TEST(a_variable_index_keeps_only_what_it_can_reach),
        LINK_TEST(lists_only_the_state_that_is_read),
        LINK_TEST(takes_initial_values_from_any_stage),
        LINK_TEST(chooses_formats_by_the_caps),
        LINK_TEST(says_why_a_uniform_was_removed),
        LINK_TEST(refuses_uniforms_that_disagree_or_do_not_fit),
        LINK_TEST(lays_out_blocks_as_std140),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
