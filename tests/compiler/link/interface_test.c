#include "harness.h"

#define PLAIN_VERTEX "vs:120:void main() { gl_Position = gl_Vertex; }"

static void merges_functions_and_globals(void **state UNUSED)
{
    const linked_program *program =
        LINK("fs:120:float shared_value = 2.0; float triple(float x); void unused(); void never() { unused(); }"
             "void main() { shared_value += 1.0; gl_FragColor = vec4(triple(5.0)); }",
             "fs:120:float shared_value; float triple(float x) { return x * shared_value; }");
    invocation run = {0};
    run_stage(program, STAGE_FRAGMENT, &run);
    assert_true(run.outputs[FRAGMENT_RESULT_COLOR][0] == 15.0f);
}

static void runs_the_initialisers_of_every_shader(void **state UNUSED)
{
    const linked_program *program =
        LINK("fs:120:float get(); void main() { gl_FragColor = vec4(get()); }",
             "fs:120:uniform float u; float doubled = u * 2.0; float get() { return doubled; }");
    invocation run = {0};
    set_word(program, STAGE_FRAGMENT, &run, "u", 0, float_to_bits(4.0f));
    run_stage(program, STAGE_FRAGMENT, &run);
    assert_true(run.outputs[FRAGMENT_RESULT_COLOR][3] == 8.0f);
}

static void refuses_stages_that_do_not_fit_together(void **state UNUSED)
{
    ASSERT_LINK_ERROR("defines main()", "vs:120:void f() {}");
    ASSERT_LINK_ERROR("defined by two", PLAIN_VERTEX, PLAIN_VERTEX);
    ASSERT_LINK_ERROR("no vertex shader defines it", "vs:120:vec4 f(); void main() { gl_Position = f(); }");
    ASSERT_LINK_ERROR("does not write gl_Position", "vs:120:void main() {}");
    ASSERT_LINK_ERROR("both as float and as int", "fs:120:float x; void main() {}", "fs:120:int x;");
    ASSERT_LINK_ERROR("initialisers", "fs:120:float x = 1.0; void main() {}", "fs:120:float x = 2.0;");
    ASSERT_LINK_ERROR("element 5", "fs:120:float x[2]; void main() {}", "fs:120:float x[]; void f() { x[5] = 1.0; }");
    ASSERT_LINK_ERROR("cannot be linked", PLAIN_VERTEX, "fs:100:void main() {}");
    ASSERT_LINK_ERROR("only one of", "fs:120:void main() { gl_FragColor = vec4(1); }",
                      "fs:120:void f() { gl_FragData[0] = vec4(1); }");
}

static void refuses_varyings_that_do_not_match(void **state UNUSED)
{
    const char *reader = "fs:130:in float v; void main() { gl_FragColor = vec4(v); }";
    ASSERT_LINK_ERROR("no output of the vertex shader", PLAIN_VERTEX, reader);
    ASSERT_LINK_ERROR("is vec2 in the vertex shader", "vs:130:out vec2 v; void main() { gl_Position = v.xyxy; }",
                      reader);
    ASSERT_LINK_ERROR("interpolation", "vs:130:flat out float v; void main() { gl_Position = vec4(v = 1.0); }", reader);
    LINK(PLAIN_VERTEX, "fs:130:in float unread; void main() { gl_FragColor = vec4(1); }");
}

static void passes_only_the_components_that_are_read(void **state UNUSED)
{
    const linked_program *program =
        LINK("vs:120:varying vec4 a, b, c, d; void main() { gl_Position = gl_Vertex; a = gl_Vertex * 2.0;"
             "b = gl_Vertex * 3.0; c = vec4(7.0); d = a; gl_TexCoord[1] = gl_Vertex; gl_BackColor = gl_Vertex; }",
             "fs:120:varying vec4 a, b, c, d; void main() { gl_FragColor = vec4(a.y, b.w, c.x, d.y); }");
    const nir_usage *usage = &program->stages[STAGE_VERTEX].shader->usage;
    assert_int_equal(usage->output_slots, BIT64(VARYING_POSITION) | BIT64(VARYING_GENERIC0));
    /* c is a constant, and d.y is a.y. */
    assert_int_equal(usage->outputs[VARYING_GENERIC0], 0x3);

    invocation vertex = {.inputs[ATTRIBUTE_POSITION] = {1, 2, 3, 4}};
    run_stage(program, STAGE_VERTEX, &vertex);
    invocation fragment = {0};
    memcpy(fragment.inputs, vertex.outputs, sizeof(fragment.inputs));
    run_stage(program, STAGE_FRAGMENT, &fragment);
    assert_memory_equal(fragment.outputs[FRAGMENT_RESULT_COLOR], ((float[]){4, 12, 7, 4}), 4 * sizeof(float));
}

static void indexes_varyings_with_variables(void **state UNUSED)
{
    const linked_program *program =
        LINK("vs:120:uniform int i; varying vec2 v[3]; void main() { gl_Position = gl_Vertex; v[i] = gl_Vertex.zw; }",
             "fs:120:uniform int j; varying vec2 v[3]; void main() { gl_FragColor = vec4(v[j].y); }");
    for (uint32_t read = 0; read < 3; read++) {
        invocation vertex = {.inputs[ATTRIBUTE_POSITION] = {1, 2, 3, 4}};
        set_word(program, STAGE_VERTEX, &vertex, "i", 0, 2);
        run_stage(program, STAGE_VERTEX, &vertex);
        invocation fragment = {0};
        memcpy(fragment.inputs, vertex.outputs, sizeof(fragment.inputs));
        set_word(program, STAGE_FRAGMENT, &fragment, "j", 0, read);
        run_stage(program, STAGE_FRAGMENT, &fragment);
        assert_true(fragment.outputs[FRAGMENT_RESULT_COLOR][0] == (read == 2 ? 4.0f : 0.0f));
    }
}

static void keeps_legacy_outputs_for_fixed_function(void **state UNUSED)
{
    const char *vertex =
        "vs:120:void main() { gl_Position = gl_FrontColor = gl_BackColor = gl_TexCoord[2] = gl_Vertex; }";
    uint64_t colors = BIT64(VARYING_POSITION) | BIT64(VARYING_COLOR0) | BIT64(VARYING_BACK_COLOR0);
    assert_int_equal(LINK(vertex)->stages[STAGE_VERTEX].shader->usage.output_slots,
                     colors | BIT64(VARYING_TEXCOORD0 + 2));
    const linked_program *both = LINK(vertex, "fs:120:void main() { gl_FragColor = gl_Color; }");
    assert_int_equal(both->stages[STAGE_VERTEX].shader->usage.output_slots, colors);
}

static void counts_varyings_against_the_limit(void **state UNUSED)
{
    const char *vertex =
        "vs:120:uniform int i; varying float v[65]; void main() { gl_Position = gl_Vertex; v[i] = 1.0; }";
    ASSERT_LINK_ERROR("65 components", vertex,
                      "fs:120:uniform int i; varying float v[65]; void main() { gl_FragColor = vec4(v[i]); }");
    LINK(vertex, "fs:120:varying float v[65]; void main() { gl_FragColor = vec4(v[64]); }");
}

static void places_attributes_around_bound_ones(void **state UNUSED)
{
    test_request.attribute_bindings = (link_binding[]){{"bound", 2, 0}, {"absent", 1, 0}};
    test_request.attribute_binding_count = 2;
    const char *vertex = "vs:120:attribute vec4 single, bound, unused; attribute mat2 matrix;"
                         "void main() { gl_Position = gl_Vertex + single + bound + matrix[1].xyxy; }";
    const linked_program *program = LINK(vertex);
    assert_int_equal(program->inputs.count, 4);
    array_foreach (attribute, &program->inputs) {
        int expected = attribute->name[0] == 's'   ? 1
                       : attribute->name[0] == 'b' ? 2
                       : attribute->name[0] == 'm' ? 3
                                                   : -1;
        assert_int_equal(attribute->location, expected);
    }
    test_options.max_attributes = 4;
    ASSERT_LINK_ERROR("no room for attribute `matrix'", vertex);
}

static void places_fragment_outputs(void **state UNUSED)
{
    const linked_program *program =
        LINK("fs:330:layout(location = 0) out vec4 a; out vec4 b[2]; void main() { a = vec4(1); b[1] = vec4(2); }");
    assert_int_equal(program->stages[STAGE_FRAGMENT].shader->usage.output_slots,
                     BIT64(FRAGMENT_RESULT_DATA0) | BIT64(FRAGMENT_RESULT_DATA0 + 2));
    test_options.max_dual_source_draw_buffers = 0;
    ASSERT_LINK_ERROR("needs a location",
                      "fs:300 es:out lowp vec4 a; layout(location = 1) out lowp vec4 b; void main() {}");
}

static void lays_out_transform_feedback(void **state UNUSED)
{
    const char *vertex = "vs:150:out vec2 pair[2]; out Block { float member; } instance;"
                         "void main() { pair[1] = vec2(5, 6); instance.member = 7.0; }";
    test_request.feedback_names = (const char *[]){"Block.member", "pair[1]", "pair"};
    test_request.feedback_count = 2;
    const linked_program *program = LINK(vertex);
    assert_int_equal(program->feedback.byte_strides[0], 12);

    invocation run = {0};
    run_stage(program, STAGE_VERTEX, &run);
    static const float expected[] = {7, 5, 6};
    array_foreach (output, &program->feedback.outputs)
        assert_true(run.outputs[output->slot][output->component] == expected[output->byte_offset / 4]);

    test_request.feedback_count = 3;
    ASSERT_LINK_ERROR("more than once", vertex);
}

static void sizes_geometry_inputs_by_the_primitive(void **state UNUSED)
{
    const char *reader = "gs:150:void main() { gl_Position = gl_in[2].gl_Position; EmitVertex(); }";
    const linked_program *program =
        LINK(PLAIN_VERTEX, reader, "gs:150:layout(triangles) in; layout(points, max_vertices = 1) out;");
    assert_int_equal(program->stages[STAGE_GEOMETRY].shader->layout.input_primitive, PRIMITIVE_TRIANGLES);
    ASSERT_LINK_ERROR("has only 2", PLAIN_VERTEX, reader,
                      "gs:150:layout(lines) in; layout(points, max_vertices = 1) out;");
    ASSERT_LINK_ERROR("input primitive", PLAIN_VERTEX, reader);
}

static void merges_the_sizes_of_block_members(void **state UNUSED)
{
    const char *reader = "fs:150:in B { float w[3]; }; out vec4 color; void main() { color = vec4(w[2]); }";
    const char *first = "vs:150:out B { float w[]; }; void f(); void main() { f(); w[0] = 1.0; }";
    LINK(first, "vs:150:out B { float w[]; }; void f() { w[2] = 1.0; }", reader);
    ASSERT_LINK_ERROR("members", "vs:150:out B { float w[2]; }; void main() {}",
                      "vs:150:out B { float w[]; }; void f() { w[2] = 1.0; }");
}

static void wants_one_declaration_of_the_built_in_block(void **state UNUSED)
{
    const char *declarer = "vs:150:out gl_PerVertex { vec4 gl_Position; }; void main() { gl_Position = vec4(1); }";
    LINK(declarer, "vs:150:void f() {}");
    ASSERT_LINK_ERROR("gl_PerVertex", declarer, "vs:150:void f() { gl_Position = vec4(0); }");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LINK_TEST(merges_functions_and_globals),
        LINK_TEST(runs_the_initialisers_of_every_shader),
        LINK_TEST(refuses_stages_that_do_not_fit_together),
        LINK_TEST(refuses_varyings_that_do_not_match),
        LINK_TEST(passes_only_the_components_that_are_read),
        LINK_TEST(indexes_varyings_with_variables),
        LINK_TEST(keeps_legacy_outputs_for_fixed_function),
        LINK_TEST(counts_varyings_against_the_limit),
        LINK_TEST(places_attributes_around_bound_ones),
        LINK_TEST(places_fragment_outputs),
        LINK_TEST(lays_out_transform_feedback),
        LINK_TEST(merges_the_sizes_of_block_members),
        LINK_TEST(wants_one_declaration_of_the_built_in_block),
        LINK_TEST(sizes_geometry_inputs_by_the_primitive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
