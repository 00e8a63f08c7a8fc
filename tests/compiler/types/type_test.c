#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "compiler/types/type.h"

#define FIELD(field_name, field_type)                                                                                  \
    {                                                                                                                  \
        .name = (field_name), .type = (field_type), .offset = -1                                                       \
    }

static const shader_type *named(const char *name)
{
    const shader_type *type = type_find_builtin(name);
    assert_non_null(type);
    return type;
}

static void builtin_types_have_glsl_names(UNUSED void **state)
{
    assert_ptr_equal(named("mat2x3"), type_matrix(TYPE_FLOAT, 2, 3));
    assert_ptr_equal(named("u16vec3"), type_vector(TYPE_UINT16, 3));
    assert_ptr_equal(named("sampler2DArrayShadow"),
                     type_sampler((sampler_shape){SAMPLER_DIM_2D, TYPE_FLOAT, true, true}));
    assert_null(type_sampler((sampler_shape){SAMPLER_DIM_3D, TYPE_FLOAT, false, true}));
    assert_null(type_matrix(TYPE_INT, 2, 2));
    assert_null(type_vector(TYPE_FLOAT, 5));
    assert_int_equal(type_slot_count(named("dmat3")), 6);
}

static const shader_type *make_light(type_table *table)
{
    const type_field fields[] = {FIELD("color", named("vec3")),
                                 FIELD("maps", type_array(table, named("sampler2D"), 2))};
    return type_array(table, type_struct(table, "Light", fields, ARRAY_SIZE(fields)), 4);
}

static void equal_types_are_interned(UNUSED void **state)
{
    arena pool = {0};
    type_table one = {.interned.pool = &pool};
    type_table other = {.interned.pool = &pool};
    const shader_type *lights = make_light(&one);
    assert_ptr_equal(lights, make_light(&one));
    assert_ptr_not_equal(lights, make_light(&other));
    assert_true(type_equal(lights, make_light(&other)));
    assert_ptr_equal(type_import(&other, lights), make_light(&other));
    assert_false(type_equal(lights, type_array(&one, lights->element, 3)));

    assert_string_equal(type_array(&one, lights, 0)->name, "Light[][4]");
    assert_int_equal(lights->scalar_count, 20);
    assert_int_equal(type_base_of_scalar(lights, 13), TYPE_SAMPLER);
    assert_true(type_contains_kind(lights, TYPE_KIND_OPAQUE));
    assert_false(type_contains_kind(lights, TYPE_KIND_BOOL));
    assert_int_equal(type_array(&one, lights, UINT32_MAX)->scalar_count, UINT32_MAX);
    arena_release(&pool);
}

static void assert_offsets(const shader_type *type, const int32_t *offsets)
{
    for (uint32_t i = 0; i < type->length; i++)
        assert_int_equal(type->fields[i].offset, offsets[i]);
}

/* The example in the specification of ARB_uniform_buffer_object. */
static const shader_type *make_example(type_table *table)
{
    const type_field inner[] = {FIELD("d", named("int")), FIELD("e", named("bvec2"))};
    const type_field outer[] = {
        FIELD("j", named("uvec3")),
        FIELD("k", named("vec2")),
        FIELD("l", type_array(table, named("float"), 2)),
        FIELD("m", named("vec2")),
        FIELD("n", type_array(table, named("mat3"), 2)),
    };
    const type_field fields[] = {
        FIELD("a", named("float")),
        FIELD("b", named("vec2")),
        FIELD("c", named("vec3")),
        FIELD("f", type_struct(table, "F", inner, ARRAY_SIZE(inner))),
        FIELD("g", named("float")),
        FIELD("h", type_array(table, named("float"), 2)),
        FIELD("i", named("mat2x3")),
        FIELD("o", type_array(table, type_struct(table, "O", outer, ARRAY_SIZE(outer)), 2)),
    };
    return type_block(table, "Example", fields, ARRAY_SIZE(fields), PACKING_STD140);
}

static void layouts_follow_the_specification(UNUSED void **state)
{
    arena pool = {0};
    type_table table = {.interned.pool = &pool};
    const shader_type *std140 = type_with_layout(&table, make_example(&table), PACKING_STD140, false);
    assert_offsets(std140, (int32_t[]){0, 8, 16, 32, 48, 64, 96, 128});
    assert_offsets(std140->fields[7].type->element, (int32_t[]){0, 16, 32, 64, 80});
    assert_int_equal(std140->fields[7].type->explicit_stride, 176);
    assert_int_equal(type_explicit_size(std140), 476);

    const shader_type *std430 = type_with_layout(&table, make_example(&table), PACKING_STD430, false);
    assert_offsets(std430, (int32_t[]){0, 8, 16, 32, 48, 52, 64, 96});

    const shader_type *by_rows = type_with_layout(&table, named("mat2x3"), PACKING_STD430, true);
    assert_int_equal(type_explicit_size(by_rows), 24);
    assert_int_equal(type_indexed(&table, by_rows)->explicit_stride, 8);
    arena_release(&pool);
}

static void nest_arrays(void *table)
{
    const shader_type *type = named("float");
    for (unsigned i = 0; i <= TYPE_MAX_DEPTH; i++)
        type = type_array(table, type, 1);
}

static void nesting_is_bounded(UNUSED void **state)
{
    arena pool = {0};
    assert_string_equal(arena_guard(nest_arrays, &(type_table){.interned.pool = &pool}), "a type is nested too deeply");
    arena_release(&pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(builtin_types_have_glsl_names),
        cmocka_unit_test(equal_types_are_interned),
        cmocka_unit_test(layouts_follow_the_specification),
        cmocka_unit_test(nesting_is_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
