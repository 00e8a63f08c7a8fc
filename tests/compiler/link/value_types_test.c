/* Types of 8 and 16 bits, and samplers as handles. Each program also makes a round trip through its bytes. */
#include "harness.h"

#define SMALL "450:#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
#define BINDLESS "450:#extension GL_ARB_bindless_texture : require\n"

#define HALF_ONE_AND_A_HALF 0x3e00

static void small_types_pass_through_uniforms_and_varyings(void **state UNUSED)
{
    const linked_program *program = reload(LINK(
        "vs:" SMALL "uniform float16_t h = float16_t(1.5); uniform int8_t i[2]; out float16_t a; flat out int8_t b;"
        "void main() { a = h; b = i[1]; }",
        "fs:" SMALL "in float16_t a; flat in int8_t b; out vec2 color;"
        "void main() { color = vec2(float(a), float(b)); }"));
    assert_int_equal(program->initial_words[uniform_named(program, "h")->first_word], HALF_ONE_AND_A_HALF);

    invocation run = {0};
    set_word(program, STAGE_VERTEX, &run, "h", 0, HALF_ONE_AND_A_HALF);
    set_word(program, STAGE_VERTEX, &run, "i", 1, 0xfd);
    run_stage(program, STAGE_VERTEX, &run);
    pass_on(&run);
    run_stage(program, STAGE_FRAGMENT, &run);
    assert_memory_equal(run.outputs[FRAGMENT_RESULT_DATA0], ((float[]){1.5f, -3.0f}), 2 * sizeof(float));
}

static void small_types_keep_their_size_in_blocks(void **state UNUSED)
{
    const linked_program *program =
        reload(LINK("cs:" SMALL "layout(local_size_x = 1) in; layout(std140) uniform U { uint8_t pad; u16vec2 v; };"
                    "layout(std430) buffer B { uint8_t bytes[3]; layout(row_major) f16mat3x2 m; uint16_t last; };"
                    "void main() { bytes[1] = bytes[2]; m[2][1] = float16_t(1.5); last = v.y; }"));
    const linked_uniform *matrix = &program->buffer_variables.items[1];
    assert_ptr_equal(matrix->type, type_matrix(TYPE_FLOAT16, 3, 2));
    assert_int_equal(matrix->layout.offset, 8);
    assert_int_equal(matrix->layout.matrix_stride, 8);

    invocation run = {.constants[1][1] = 0x12345678, .storage[0][0] = 0xaabbccdd};
    run_stage(program, STAGE_COMPUTE, &run);
    assert_int_equal(run.storage[0][0], 0xaabbbbdd);
    assert_int_equal(run.storage[0][5], HALF_ONE_AND_A_HALF);
    assert_int_equal(run.storage[0][6], 0x1234);
}

static void small_types_keep_their_size_in_transform_feedback(void **state UNUSED)
{
    test_request.feedback_names = (const char *[]){"a", "b"};
    test_request.feedback_count = 2;
    const linked_feedback *feedback = &LINK("vs:" SMALL "out f16vec2 a; out int16_t b; void main() {}")->feedback;
    assert_int_equal(feedback->byte_strides[0], 6);
    assert_true(feedback->outputs.items[1].is_half);
    assert_int_equal(feedback->outputs.items[2].byte_offset, 4);
    assert_int_equal(feedback->outputs.items[2].size, 2);
}

static void handles_pass_through_structures_varyings_and_blocks(void **state UNUSED)
{
    const linked_program *program =
        reload(LINK("vs:" BINDLESS "struct S { float f; sampler2D s; }; uniform S u[2]; flat out sampler2D passed;"
                    "void main() { S copy = u[1]; passed = copy.s; }",
                    "fs:" BINDLESS "flat in sampler2D passed; layout(std140) uniform U { float pad; sampler2D held; };"
                    "uniform sampler2D bound; out vec3 color; void main() { color = vec3(texture(passed, vec2(0)).x,"
                    "texture(held, vec2(0)).x, texture(bound, vec2(0)).x); }"));
    assert_true(uniform_named(program, "u[1].s")->is_bindless);
    assert_int_equal(uniform_named(program, "u[1].s")->words_per_element, 2);
    assert_false(uniform_named(program, "bound")->is_bindless);
    assert_int_equal(uniform_named(program, "held")->layout.offset, 8);
    assert_int_equal(program->stages[STAGE_VERTEX].sampler_count, 0);
    assert_int_equal(program->stages[STAGE_FRAGMENT].sampler_count, 1);

    invocation run = {.constants[1][2] = 9};
    set_word(program, STAGE_VERTEX, &run, "u[1].s", 0, 7);
    run_stage(program, STAGE_VERTEX, &run);
    pass_on(&run);
    run_stage(program, STAGE_FRAGMENT, &run);
    assert_memory_equal(run.outputs[FRAGMENT_RESULT_DATA0], ((float[]){7, 9, 0}), 3 * sizeof(float));
}

static void refuses_two_defaults_for_samplers(void **state UNUSED)
{
    ASSERT_LINK_ERROR("both bindless and bound", "fs:" BINDLESS "layout(bindless_sampler) uniform; void main() {}",
                      "fs:" BINDLESS "layout(bound_sampler) uniform;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LINK_TEST(small_types_pass_through_uniforms_and_varyings),
        LINK_TEST(small_types_keep_their_size_in_blocks),
        LINK_TEST(small_types_keep_their_size_in_transform_feedback),
        LINK_TEST(handles_pass_through_structures_varyings_and_blocks),
        LINK_TEST(refuses_two_defaults_for_samplers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
