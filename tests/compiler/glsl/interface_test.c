/* What the linker and the later passes are told: see glsl.h. */
#include "tests/compiler/glsl/harness.h"

static void globals_record_their_use(UNUSED void **state)
{
    nir_shader *shader = assert_compiles(STAGE_VERTEX, "#version 120\nuniform vec2 idle = vec2(1, 2) * 2.0;\n"
                                                       "invariant varying float v[];\n"
                                                       "void main() { if (false) v[2] = gl_Normal.x; }");
    const nir_variable *idle = find_variable(shader, "idle");
    assert_false(idle->is_read);
    assert_int_equal(idle->initializer[1], float_to_bits(4));
    assert_int_equal(idle->position.line, 2);

    const nir_variable *varying = find_variable(shader, "v");
    assert_true(varying->is_written && !varying->is_read && varying->invariant);
    assert_int_equal(varying->type->length, 0);
    assert_int_equal(varying->highest_index, 2);

    assert_int_equal(find_variable(shader, "gl_Normal")->location, ATTRIBUTE_NORMAL);
    assert_null(find_variable(shader, "gl_Position"));
}

static void a_prototype_has_no_body(UNUSED void **state)
{
    nir_shader *shader = assert_compiles(STAGE_VERTEX, "float elsewhere(vec2 a, int b[2]);");
    const nir_function *function = CONTAINER_OF(shader->functions.next, nir_function, link);
    assert_string_equal(function->name, "elsewhere(vec2,int[2])");
    assert_int_equal(function->parameter_count, 3);
    assert_null(function->body);
    assert_null(shader->entry);
}

static void operations_take_the_highest_precision_of_their_operands(UNUSED void **state)
{
    nir_shader *shader =
        assert_compiles(STAGE_FRAGMENT, "#version 100\nprecision mediump float;\n"
                                        "uniform sampler2D s; varying highp vec2 uv; uniform float m;\n"
                                        "void main() { gl_FragColor = texture2D(s, uv - m) * 2.0 + m; }");
    assert_int_equal(find_instr(shader, NIR_OP_FSUB)->precision, PRECISION_HIGH);
    assert_int_equal(find_instr(shader, NIR_OP_TEX)->precision, PRECISION_LOW);
    assert_int_equal(find_instr(shader, NIR_OP_FMUL)->precision, PRECISION_LOW);
    assert_int_equal(find_instr(shader, NIR_OP_FADD)->precision, PRECISION_MEDIUM);
    assert_int_equal(find_instr(shader, NIR_OP_FADD)->position.column, 57);
}

static void texture_arguments_reach_their_sources(UNUSED void **state)
{
    nir_shader *shader = assert_compiles(STAGE_FRAGMENT, "#version 130\nuniform sampler1DArrayShadow s;\n"
                                                         "void main() { textureOffset(s, vec3(1, 2, 3), 4, 5.0); }");
    nir_tex_args args = nir_tex_sources(find_instr(shader, NIR_OP_TEX));
    assert_true(nir_constant_float(args.coord[0]) == 1 && !args.coord[1]);
    assert_true(nir_constant_float(args.layer) == 2);
    assert_true(nir_constant_float(args.comparator) == 3);
    assert_int_equal(nir_constant_int(args.offset[0]), 4);
    assert_true(nir_constant_float(args.bias) == 5);
}

static void members_of_gl_in_are_arrays(UNUSED void **state)
{
    nir_shader *shader = assert_compiles(STAGE_GEOMETRY, "#version 150\nin vec3 early[]; layout(lines) in;\n"
                                                         "void main() { gl_Position.x = gl_in[1].gl_PointSize; }");
    assert_string_equal(find_variable(shader, "early")->type->name, "vec3[2]");
    assert_string_equal(find_variable(shader, "gl_PointSize")->type->name, "float[2]");
    assert_int_equal(shader->layout.input_primitive, PRIMITIVE_LINES);
}

static void blocks_resolve_their_layouts(UNUSED void **state)
{
    nir_shader *shader = assert_compiles(STAGE_VERTEX, "#version 150\nlayout(std140, row_major) uniform;\n"
                                                       "uniform B { mat2 a; layout(column_major) mat2 b; } block;");
    const shader_type *type = find_variable(shader, "block")->type;
    assert_int_equal(type->packing, PACKING_STD140);
    assert_true(type->fields[0].row_major && !type->fields[1].row_major);
}

static void a_block_without_an_instance_name_has_no_name(UNUSED void **state)
{
    nir_shader *shader = assert_compiles(STAGE_FRAGMENT, "#version 150\nuniform B { vec4 member; };");
    const nir_variable *block = CONTAINER_OF(shader->variables.next, nir_variable, link);
    assert_null(block->name);
    assert_int_equal(block->mode, NIR_MODE_UNIFORM_BLOCK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GLSL_TEST(globals_record_their_use),
        GLSL_TEST(a_prototype_has_no_body),
        GLSL_TEST(operations_take_the_highest_precision_of_their_operands),
        GLSL_TEST(texture_arguments_reach_their_sources),
        GLSL_TEST(members_of_gl_in_are_arrays),
        GLSL_TEST(blocks_resolve_their_layouts),
        GLSL_TEST(a_block_without_an_instance_name_has_no_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
