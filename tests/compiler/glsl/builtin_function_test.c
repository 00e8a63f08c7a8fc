/* The built-in functions that reach textures, images and memory: where each argument goes, and where each exists. */
#include "tests/compiler/glsl/harness.h"

static const nir_instr *compile_call(const char *declarations, const char *statement, nir_op op)
{
    const char *source = format_text("#version 460\nout vec4 color; %s void main() { %s; }", declarations, statement);
    return find_instr(assert_compiles(STAGE_FRAGMENT, source), op);
}

static uint32_t run_with_counter(const char *body)
{
    return run_shader(format_text("#version 460\nlayout(binding = 0) uniform atomic_uint c; uint result;\n"
                                  "void main() { atomicCounterExchange(c, 5u); %s }",
                                  body));
}

static uint32_t run_with_buffer(const char *body)
{
    return run_shader(format_text("#version 460\nbuffer B { ivec2 i; uint u; }; int result; void main() { %s }", body));
}

static void only_a_decrement_returns_the_new_count(UNUSED void **state)
{
    assert_int_equal(run_with_counter("result = atomicCounterIncrement(c) * 10u; result += atomicCounter(c);"), 56);
    assert_int_equal(run_with_counter("result = atomicCounterDecrement(c) * 10u; result += atomicCounter(c);"), 44);
    assert_int_equal(run_with_counter("result = atomicCounterSubtract(c, 2u) * 10u; result += atomicCounter(c);"), 53);
    assert_int_equal(run_with_counter("atomicCounterCompSwap(c, 5u, 9u); result = atomicCounter(c);"), 9);
}

static void atomics_follow_the_sign_of_their_memory(UNUSED void **state)
{
    assert_int_equal(run_with_buffer("atomicMax(i.y, -1); result = i.y;"), 0);
    assert_int_equal(run_with_buffer("atomicMax(u, 0xffffffffu); result = int(u);"), UINT32_MAX);
    assert_int_equal(run_with_buffer("i = ivec2(1, 2); result = atomicCompSwap(i.y, 2, 7); result += 10 * i.y;"), 72);
}

static void a_cube_image_counts_faces_in_its_layer(UNUSED void **state)
{
    nir_tex_args args = nir_tex_sources(compile_call("layout(rgba8) uniform imageCubeArray image;",
                                                     "color = imageLoad(image, ivec3(1, 2, 13))", NIR_OP_IMAGE_LOAD));
    assert_int_equal(nir_constant_uint(args.coord[1]), 2);
    assert_null(args.coord[2]);
    assert_int_equal(nir_constant_uint(args.layer), 13);
}

static void an_image_atomic_sorts_its_arguments(UNUSED void **state)
{
    const nir_instr *atomic = compile_call("layout(r32i) uniform iimage2DMS image;",
                                           "imageAtomicCompSwap(image, ivec2(1, 2), 3, 4, 5)", NIR_OP_IMAGE_ATOMIC);
    nir_tex_args args = nir_tex_sources(atomic);
    assert_int_equal(atomic->tex.atomic_op, NIR_ATOMIC_COMPARE_EXCHANGE);
    assert_int_equal(nir_constant_uint(args.sample), 3);
    assert_int_equal(nir_constant_uint(args.data[1]), 4);
    assert_int_equal(nir_constant_uint(args.data[0]), 5);
}

static void a_gather_sorts_its_arguments(UNUSED void **state)
{
    const nir_instr *gather =
        compile_call("uniform sampler2D s;", "color = textureGatherOffset(s, vec2(0), ivec2(1, 2), 3)", NIR_OP_TEX);
    assert_int_equal(gather->tex.gather_component, 3);
    assert_int_equal(nir_constant_uint(nir_tex_sources(gather).offset[1]), 2);

    gather = compile_call("uniform sampler2DShadow s; const ivec2 o[] = {{4, 5}, {0, 0}, {0, 0}, {0, 0}};",
                          "color = textureGatherOffsets(s, vec2(0), 0.5, o)", NIR_OP_TEX);
    assert_true(nir_constant_float(nir_tex_sources(gather).comparator) == 0.5);
    assert_int_equal(nir_constant_uint(nir_tex_sources(gather).offset[1]), 5);
}

static void a_variable_gather_offset_needs_gpu_shader5(UNUSED void **state)
{
    const char *format = "#version %s\nuniform sampler2D s; uniform ivec2 o;\n"
                         "void main() { gl_Position = textureGatherOffset(s, vec2(0), o); }";
    assert_compiles(STAGE_VERTEX, format_text(format, "320 es"));
    assert_compiles(STAGE_VERTEX, format_text(format, "310 es\n#extension GL_EXT_gpu_shader5 : require"));
    assert_rejected(STAGE_VERTEX, format_text(format, "310 es"), "constant expression");
}

static void functions_exist_only_in_their_stages(UNUSED void **state)
{
    assert_compiles(STAGE_COMPUTE, "#version 430\nlayout(local_size_x = 1) in; void main() { barrier(); }");
    assert_rejected(STAGE_VERTEX, "#version 460\nvoid main() { barrier(); }", "barrier");
    assert_rejected(STAGE_VERTEX, "#version 460\nvoid main() { dFdxFine(1.0); }", "dFdxFine");
}

static void infinity_has_no_fraction(UNUSED void **state)
{
    const char *format = "#version 330\nfloat result; void main() { float whole, x = %s; result = modf(x, whole); }";
    assert_true(bits_to_float(run_shader(format_text(format, "uintBitsToFloat(0x7f800000u)"))) == 0);
    assert_true(bits_to_float(run_shader(format_text(format, "-2.25"))) == -0.25);
}

static uint32_t run_narrow(const char *expression)
{
    return run_shader(format_text("#version 460\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
                                  "uint result; void main() { int zero = 0; result = uint(%s); }",
                                  expression));
}

static void narrow_integers_pack_with_the_first_lowest(UNUSED void **state)
{
    assert_int_equal(run_narrow("pack32(i8vec4(1, -2, 3, zero))"), 0x0003fe01);
    assert_int_equal(run_narrow("pack64(u16vec4(1, 2, 3, 4 + zero)) >> 32"), 0x00040003);
    assert_int_equal(run_narrow("unpack16(0x8001000200030004ul + zero).w"), 0x8001);
    assert_int_equal(run_narrow("unpack8(int16_t(-256 + zero)).y"), UINT32_MAX);
}

static void functions_of_halves_round_once(UNUSED void **state)
{
    /* The halves that are nearest to e^10 and to the arc sine of 0.999. */
    assert_int_equal(run_narrow("exp(float16_t(10 + zero))"), 22032);
    assert_int_equal(run_narrow("float16BitsToUint16(asin(0.999hf + float16_t(zero)))"), 0x3e1b);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GLSL_TEST(only_a_decrement_returns_the_new_count),
        GLSL_TEST(atomics_follow_the_sign_of_their_memory),
        GLSL_TEST(a_cube_image_counts_faces_in_its_layer),
        GLSL_TEST(an_image_atomic_sorts_its_arguments),
        GLSL_TEST(a_gather_sorts_its_arguments),
        GLSL_TEST(a_variable_gather_offset_needs_gpu_shader5),
        GLSL_TEST(functions_exist_only_in_their_stages),
        GLSL_TEST(infinity_has_no_fraction),
        GLSL_TEST(narrow_integers_pack_with_the_first_lowest),
        GLSL_TEST(functions_of_halves_round_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
