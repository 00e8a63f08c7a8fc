/* Layouts and other qualifiers: what they tell the linker, and where they are refused. */
#include "tests/compiler/glsl/harness.h"

#define DESKTOP "#version 460\n"
#define ES "#version 320 es\n"

static void offset_and_align_move_only_their_members(UNUSED void **state)
{
    nir_shader *shader = assert_compiles(STAGE_VERTEX, DESKTOP "layout(std430) readonly buffer B {\n"
                                                               "vec3 a; float b[3]; layout(align = 16) int c, d;\n"
                                                               "layout(offset = 56, align = 32) coherent vec2 e;\n"
                                                               "int rest[]; } block;");
    const type_field *fields = find_variable(shader, "block")->type->fields;
    const int32_t offsets[] = {-1, -1, 32, 48, 64, -1};
    for (size_t i = 0; i < ARRAY_SIZE(offsets); i++)
        assert_int_equal(fields[i].offset, offsets[i]);
    assert_int_equal(fields[4].access, ACCESS_READONLY | ACCESS_COHERENT);
    assert_int_equal(fields[5].type->length, 0);
}

static void members_inherit_locations_and_captures(UNUSED void **state)
{
    nir_shader *shader =
        assert_compiles(STAGE_GEOMETRY, DESKTOP "layout(stream = 2, xfb_buffer = 1) out;\n"
                                                "layout(location = 3, xfb_offset = 8) out B {\n"
                                                "float a; dvec3 b; layout(location = 0) mat2 c;\n"
                                                "layout(xfb_offset = 80, component = 2) vec2 d; } block;\n"
                                                "layout(xfb_stride = 96) out float plain;");
    const type_field *fields = find_variable(shader, "block")->type->fields;
    const int32_t locations[] = {3, 4, 0, 2};
    const int32_t offsets[] = {8, 16, 40, 80};
    for (size_t i = 0; i < ARRAY_SIZE(offsets); i++) {
        assert_int_equal(fields[i].location, locations[i]);
        assert_int_equal(fields[i].xfb_offset, offsets[i]);
        assert_int_equal(fields[i].xfb_buffer, 1);
        assert_int_equal(fields[i].stream, 2);
    }
    assert_int_equal(fields[3].component, 2);
    assert_int_equal(find_variable(shader, "plain")->stream, 2);
    assert_int_equal(find_variable(shader, "plain")->xfb_offset, -1);
    assert_int_equal(shader->layout.xfb_stride[1], 96);
}

static void counters_follow_each_other_in_their_binding(UNUSED void **state)
{
    nir_shader *shader =
        assert_compiles(STAGE_FRAGMENT, ES "layout(binding = 1, offset = 8) uniform atomic_uint;\n"
                                           "layout(binding = 0, offset = 4) uniform atomic_uint a[2], b;\n"
                                           "layout(binding = 1) uniform atomic_uint c;");
    assert_int_equal(find_variable(shader, "a")->offset, 4);
    assert_int_equal(find_variable(shader, "b")->offset, 12);
    assert_int_equal(find_variable(shader, "c")->offset, 8);
}

static void layouts_size_per_vertex_arrays(UNUSED void **state)
{
    nir_shader *shader =
        assert_compiles(STAGE_TESS_CONTROL, DESKTOP "in float given[]; out float made[]; patch out float once;\n"
                                                    "void main() { gl_out[gl_InvocationID].gl_ClipDistance[2] = 1; }\n"
                                                    "layout(vertices = 5) out;");
    assert_string_equal(find_variable(shader, "given")->type->name, "float[32]");
    assert_string_equal(find_variable(shader, "made")->type->name, "float[5]");
    assert_string_equal(find_variable(shader, "gl_ClipDistance")->type->name, "float[5][3]");
    assert_true(find_variable(shader, "once")->is_patch);
    assert_int_equal(shader->layout.tess_vertices, 5);
}

static void the_local_size_is_a_constant(UNUSED void **state)
{
    nir_shader *shader = assert_compiles(STAGE_COMPUTE, ES "layout(local_size_y = 6) in;\n"
                                                           "shared int tile[gl_WorkGroupSize.x][gl_WorkGroupSize.y];");
    assert_string_equal(find_variable(shader, "tile")->type->name, "int[1][6]");
    assert_int_equal(find_variable(shader, "tile")->mode, NIR_MODE_SHARED);
}

static void a_shared_vector_is_not_read_to_write_one_component(UNUSED void **state)
{
    nir_shader *shader = assert_compiles(STAGE_COMPUTE, DESKTOP "shared ivec4 v;\n"
                                                                "void main() { v[gl_LocalInvocationIndex] = 1; }");
    nir_foreach_instr (instr, shader->entry->body) {
        if (instr->op == NIR_OP_LOAD_DEREF)
            assert_int_not_equal(instr->sources[0]->instr->deref.variable->mode, NIR_MODE_SHARED);
    }
    assert_non_null(find_instr(shader, NIR_OP_IF));
}

static void precise_makes_operations_exact(UNUSED void **state)
{
    nir_shader *shader =
        assert_compiles(STAGE_VERTEX, DESKTOP "in float x; out float y, z;\n"
                                              "void main() { precise float t = x * x; y = t; z = x + x; }");
    assert_true(find_instr(shader, NIR_OP_FMUL)->exact);
    assert_false(find_instr(shader, NIR_OP_FADD)->exact);
}

static void a_subroutine_call_goes_through_a_dispatcher(UNUSED void **state)
{
    nir_shader *shader =
        assert_compiles(STAGE_VERTEX, DESKTOP "subroutine void T(float x); subroutine uniform T chosen[2];\n"
                                              "layout(index = 7) subroutine(T) void one(float x) {}\n"
                                              "void main() { chosen[gl_VertexID](1); }");
    const nir_function *dispatcher = find_instr(shader, NIR_OP_CALL)->callee;
    const nir_function *one = CONTAINER_OF(dispatcher->link.next, nir_function, link);
    assert_ptr_equal(dispatcher->dispatches, find_variable(shader, "chosen")->type->element);
    assert_ptr_equal(dispatcher->dispatches, one->subroutine_types[0]);
    assert_int_equal(dispatcher->parameter_count, 2);
    assert_int_equal(one->subroutine_index, 7);
}

static void an_extension_enables_those_that_it_implies(UNUSED void **state)
{
    assert_compiles(STAGE_GEOMETRY, "#version 310 es\n#extension GL_EXT_geometry_shader : enable\n"
                                    "layout(points) in; out B { float x; };");
    assert_rejected(STAGE_VERTEX,
                    "#version 310 es\n#extension GL_EXT_geometry_shader : enable\n"
                    "#extension GL_EXT_geometry_shader : disable\nout B { float x; };",
                    "GL_OES_shader_io_blocks");
}

static const struct {
    shader_stage stage;
    const char *source;
    const char *log;
} errors[] = {
    {STAGE_VERTEX, DESKTOP "layout(std430) uniform B { int x; };", "only a buffer block can be std430"},
    {STAGE_VERTEX, DESKTOP "uniform B { layout(offset = 0) int x; };", "need a block that is std140 or std430"},
    {STAGE_VERTEX, DESKTOP "layout(std140) uniform B { int x[1]; layout(offset = 4) int y; };", "before the end"},
    {STAGE_VERTEX, DESKTOP "layout(location = 0, component = 1) out double d;", "cannot start at component 1"},
    {STAGE_VERTEX, DESKTOP "out B { layout(location = 0) float a; float b; };", "all members need one, or none"},
    {STAGE_VERTEX, DESKTOP "layout(xfb_offset = 4) out double d;", "must be a multiple of 8"},
    {STAGE_VERTEX, DESKTOP "layout(xfb_buffer = 3, xfb_offset = 0) out B { float a; } b[2];",
     "no transform feedback buffer 4"},
    {STAGE_VERTEX, DESKTOP "buffer struct { int x; };", "must be in a block"},
    {STAGE_VERTEX, DESKTOP "out float gl_ClipDistance[5], gl_CullDistance[4];", "at most 8 elements together"},
    {STAGE_VERTEX, DESKTOP "patch out float x;", "between the tessellation stages"},
    {STAGE_VERTEX, DESKTOP "writeonly buffer B { vec2 v[]; }; void main() { v[1].x++; }", "`v' is writeonly"},
    {STAGE_VERTEX, DESKTOP "buffer B { readonly int i; }; void main() { atomicAdd(i, 1); }", "is readonly"},
    {STAGE_VERTEX, DESKTOP "int i; void main() { atomicAdd(i, 1); }", "needs a buffer or shared variable"},
    {STAGE_VERTEX, DESKTOP "layout(r32i) uniform image2D i;", "image2D cannot have the format r32i"},
    {STAGE_VERTEX, DESKTOP "writeonly uniform image2D i; void f(image2D p); void main() { f(i); }",
     "lacks a memory qualifier"},
    {STAGE_VERTEX,
     DESKTOP "layout(binding = 0) uniform atomic_uint a[2]; layout(binding = 0, offset = 4) uniform atomic_uint b;",
     "overlap"},
    {STAGE_VERTEX, DESKTOP "subroutine void T(); subroutine uniform T u; subroutine(T) void f() { u(); }", "recursive"},
    {STAGE_VERTEX, ES "layout(rgba8) uniform highp image2D i;", "must be `readonly' or `writeonly'"},
    {STAGE_VERTEX, ES "buffer B { int i; } b[2]; void main() { b[gl_VertexID].i = 1; }", "a variable index"},
    {STAGE_TESS_CONTROL, DESKTOP "out float x[]; void main() { x[0] = 1; }", "only at the index gl_InvocationID"},
    {STAGE_TESS_CONTROL, DESKTOP "void main() { if (true) barrier(); }", "outside control flow"},
    {STAGE_TESS_EVALUATION, DESKTOP "layout(cw) in; layout(ccw) in;", "contradicts an earlier one"},
    {STAGE_FRAGMENT, DESKTOP "void main() { float x = 1; interpolateAtCentroid(x); }", "needs an input"},
    {STAGE_COMPUTE, DESKTOP "layout(local_size_x = 64, local_size_y = 64) in;", "at most 1024 invocations"},
    {STAGE_COMPUTE, "#version 330\nvoid main() {}", "needs GLSL 4.30"},
};

static void misplaced_qualifiers_are_refused(UNUSED void **state)
{
    for (size_t i = 0; i < ARRAY_SIZE(errors); i++)
        assert_rejected(errors[i].stage, errors[i].source, errors[i].log);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GLSL_TEST(offset_and_align_move_only_their_members),
        GLSL_TEST(members_inherit_locations_and_captures),
        GLSL_TEST(counters_follow_each_other_in_their_binding),
        GLSL_TEST(layouts_size_per_vertex_arrays),
        GLSL_TEST(the_local_size_is_a_constant),
        GLSL_TEST(a_shared_vector_is_not_read_to_write_one_component),
        GLSL_TEST(precise_makes_operations_exact),
        GLSL_TEST(a_subroutine_call_goes_through_a_dispatcher),
        GLSL_TEST(an_extension_enables_those_that_it_implies),
        GLSL_TEST(misplaced_qualifiers_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
