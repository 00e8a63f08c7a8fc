/* Tessellation, separable programs, explicit locations, and the layout of transform feedback. */
#include "harness.h"

#define EMPTY_VERTEX "vs:450:void main() {}"

static void control_shaders_read_back_and_index_their_outputs(void **state UNUSED)
{
    const linked_program *program =
        LINK(EMPTY_VERTEX,
             "tc:450:layout(vertices = 1) out; out float scratch[], unused[]; patch out vec2 p[3]; uniform int i;"
             "void main() { scratch[gl_InvocationID] = float(2 * i); unused[gl_InvocationID] = 1.0; barrier();"
             "p[i] = vec2(1.0, scratch[0]); gl_TessLevelOuter[i] = 9.0; }",
             "te:450:layout(quads) in; patch in vec2 p[3]; void main() { gl_Position = vec4(p[2].y, p[1].y, 0, 1); }");
    const nir_usage *usage = &program->stages[STAGE_TESS_CONTROL].shader->usage;
    assert_int_equal(usage->outputs[VARYING_GENERIC0], 0x1);
    assert_int_equal(usage->patch_outputs[PATCH_GENERIC0], 0x3);

    invocation run = {0};
    set_word(program, STAGE_TESS_CONTROL, &run, "i", 0, 2);
    run_stage(program, STAGE_TESS_CONTROL, &run);
    assert_true(run.patch[PATCH_TESS_LEVEL_OUTER][2] == 9.0f);
    run_stage(program, STAGE_TESS_EVALUATION, &run);
    assert_true(run.outputs[VARYING_POSITION][0] == 4.0f);
    assert_true(run.outputs[VARYING_POSITION][1] == 0.0f);
}

static void control_shaders_pass_no_constants(void **state UNUSED)
{
    const linked_program *program =
        LINK(EMPTY_VERTEX,
             "tc:450:layout(vertices = 2) out; out float same[], twice[]; patch out float sure, unsure; uniform int i;"
             "void main() { same[gl_InvocationID] = 4.0; twice[gl_InvocationID] = 1.0; sure = 5.0; barrier();"
             "if (i > 0) { twice[gl_InvocationID] = 2.0; unsure = 6.0; } gl_TessLevelOuter[0] = same[i]; }",
             "te:450:layout(quads) in; in float same[], twice[]; patch in float sure, unsure;"
             "void main() { gl_Position = vec4(same[1], sure, twice[0], unsure); }");
    const nir_usage *usage = &program->stages[STAGE_TESS_CONTROL].shader->usage;
    assert_int_equal(__builtin_popcount(usage->outputs[VARYING_GENERIC0]), 1);
    assert_int_equal(__builtin_popcount(usage->patch_outputs[PATCH_GENERIC0]), 1);

    invocation run = {0};
    set_word(program, STAGE_TESS_CONTROL, &run, "i", 0, 1);
    run_stage(program, STAGE_TESS_CONTROL, &run);
    assert_true(run.patch[PATCH_TESS_LEVEL_OUTER][0] == 4.0f);
    pass_on(&run);
    run_stage(program, STAGE_TESS_EVALUATION, &run);
    assert_memory_equal(run.outputs[VARYING_POSITION], ((float[]){4, 5, 2, 6}), 4 * sizeof(float));
}

static void a_control_shaders_loop_over_its_outputs_is_unrolled(void **state UNUSED)
{
    const linked_program *program =
        LINK(EMPTY_VERTEX,
             "tc:450:layout(vertices = 1) out; patch out vec4 p[16]; uniform int n;"
             "void main() { for (int i = 0; i < 16; i++) p[i] = vec4(i * n); }",
             "te:450:layout(quads) in; patch in vec4 p[16]; uniform int i; void main() { gl_Position = p[i]; }");
    assert_false(program->stages[STAGE_TESS_CONTROL].shader->usage.has_loops);
}

static void built_in_varyings_count_where_the_device_says_so(void **state UNUSED)
{
    const char *vertex = "vs:450:uniform int i; out float v[64];"
                         "void main() { v[i] = 1.0; gl_Position = vec4(i); gl_PointSize = 2.0; }";
    const char *writer = "gs:450:layout(points) in; layout(points, max_vertices = 1) out; uniform int i;"
                         "out float v[64]; void main() { v[i] = 1.0; gl_Position = vec4(i); EmitVertex(); }";
    const char *reader =
        "gs:450:layout(points) in; layout(points, max_vertices = 1) out; uniform int i;"
        "in float v[][64]; void main() { gl_Position = gl_in[0].gl_Position * v[0][i]; EmitVertex(); }";
    const char *fragment = "fs:450:uniform int i; in float v[64]; out float color; void main() { color = v[i]; }";
    LINK(EMPTY_VERTEX, writer, fragment);
    LINK(vertex, reader);

    test_options.counts_builtin_varyings = true;
    LINK(vertex, fragment);
    ASSERT_LINK_ERROR("writes 68 components", EMPTY_VERTEX, writer, fragment);
    ASSERT_LINK_ERROR("reads 68 components", vertex, reader);
}

static void refuses_incomplete_tessellation(void **state UNUSED)
{
    ASSERT_LINK_ERROR("no vertex shader", "te:450:layout(quads) in; void main() {}");
    ASSERT_LINK_ERROR("primitive mode", EMPTY_VERTEX, "te:450:void main() {}");
    ASSERT_LINK_ERROR("number of vertices", EMPTY_VERTEX, "tc:450:void main() {}");
    ASSERT_LINK_ERROR("patch", EMPTY_VERTEX, "tc:450:layout(vertices = 1) out; patch out float x; void main() {}",
                      "te:450:layout(quads) in; in float x[]; void main() {}");
}

static void separate_programs_meet_by_name_and_by_location(void **state UNUSED)
{
    test_request.is_separable = true;
    const linked_program *vertex =
        LINK("vs:450:out vec2 b; layout(location = 0, component = 1) out float x; out float a; flat out double unread;"
             "void main() { a = 1.0; b = vec2(2.0, 3.0); x = 4.0; }");
    const linked_program *fragment =
        LINK("fs:450:flat in double unread; in float a; in vec2 b; layout(location = 0, component = 1) in float y;"
             "out vec4 color; void main() { color = vec4(a, b, y); }");
    assert_null(link_find_mismatch(vertex, fragment).name);

    invocation run = {0};
    run_stage(vertex, STAGE_VERTEX, &run);
    pass_on(&run);
    run_stage(fragment, STAGE_FRAGMENT, &run);
    assert_memory_equal(run.outputs[FRAGMENT_RESULT_DATA0], ((float[]){1, 2, 3, 4}), 4 * sizeof(float));

    assert_string_equal(link_find_mismatch(vertex, LINK("fs:450:in vec3 b; void main() {}")).name, "b");
}

static void refuses_locations_that_clash(void **state UNUSED)
{
    ASSERT_LINK_ERROR("overlap", "vs:450:layout(location = 0) out dvec3 a; layout(location = 1) out double b;"
                                 "void main() {}");
    ASSERT_LINK_ERROR("different types", "fs:450:layout(location = 0) out float a;"
                                         "layout(location = 0, component = 1) out int b; void main() {}");
    ASSERT_LINK_ERROR("only 16", "vs:450:layout(location = 15) out mat2 a; void main() {}");
}

static void gives_long_attributes_a_second_slot(void **state UNUSED)
{
    const linked_program *program = LINK("vs:450:layout(location = 1) in dvec4 a[2]; layout(location = 15) in dvec4 b;"
                                         "void main() { gl_Position = vec4(a[1].w, b.y, 0, 1); }");
    assert_int_equal(program->wide_attributes, BIT(2) | BIT(15));
    assert_int_equal(program->wide_attribute_slots[15], 0);
    assert_int_equal(program->wide_attribute_slots[2], ATTRIBUTE_GENERIC0 + 14);
    assert_int_equal(program->stages[STAGE_VERTEX].shader->usage.inputs[ATTRIBUTE_GENERIC0 + 14], 0xc);
    assert_int_equal(program->inputs.items[0].location_stride, 1);
}

static void records_what_the_qualifiers_say(void **state UNUSED)
{
    const linked_feedback *feedback =
        &LINK("vs:450:struct S { float f; double d; }; layout(xfb_offset = 8) out S s;"
              "layout(xfb_buffer = 2, xfb_stride = 32) out B { float skipped; layout(xfb_offset = 4) vec2 v; } b[2];"
              "void main() {}")
             ->feedback;
    assert_int_equal(feedback->buffer_mask, BIT(0) | BIT(2) | BIT(3));
    assert_int_equal(feedback->byte_strides[0], 24);
    assert_int_equal(feedback->byte_strides[2], 32);
    assert_int_equal(feedback->varyings.items[1].offset, 16);
    assert_string_equal(feedback->varyings.items[3].name, "B[1].v");
    assert_int_equal(feedback->varyings.items[3].buffer, 3);

    ASSERT_LINK_ERROR("overlaps", "vs:450:layout(xfb_offset = 0) out vec2 a; layout(xfb_offset = 4) out float b;"
                                  "void main() {}");
    ASSERT_LINK_ERROR("xfb_stride", "vs:450:layout(xfb_stride = 4) out; void main() {}",
                      "vs:450:layout(xfb_offset = 0) out vec2 a;");
}

static void records_each_stream_in_its_own_buffer(void **state UNUSED)
{
    const char *geometry = "gs:450:layout(points) in; layout(points, max_vertices = 1) out; out float a;"
                           "layout(stream = 2) out vec2 b; void main() { b = vec2(1); EmitStreamVertex(2); }";
    test_request.feedback_names = (const char *[]){"a", "gl_NextBuffer", "gl_SkipComponents3", "b"};
    test_request.feedback_count = 4;
    const linked_feedback *feedback = &LINK(EMPTY_VERTEX, geometry)->feedback;
    assert_int_equal(feedback->streams[1], 2);
    assert_int_equal(feedback->byte_strides[1], 20);
    assert_int_equal(feedback->varyings.items[2].size, 3);
    assert_int_equal(feedback->varyings.items[3].offset, 12);

    test_request.feedback_names = (const char *[]){"a", "b"};
    test_request.feedback_count = 2;
    ASSERT_LINK_ERROR("is in stream 2", EMPTY_VERTEX, geometry);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LINK_TEST(control_shaders_read_back_and_index_their_outputs),
        LINK_TEST(control_shaders_pass_no_constants),
        LINK_TEST(a_control_shaders_loop_over_its_outputs_is_unrolled),
        LINK_TEST(built_in_varyings_count_where_the_device_says_so),
        LINK_TEST(refuses_incomplete_tessellation),
        LINK_TEST(separate_programs_meet_by_name_and_by_location),
        LINK_TEST(refuses_locations_that_clash),
        LINK_TEST(gives_long_attributes_a_second_slot),
        LINK_TEST(records_what_the_qualifiers_say),
        LINK_TEST(records_each_stream_in_its_own_buffer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
