#include "gl/object.h"
#include "tests/gl/fixture.h"

static gl_name_table table;

static int set_up(UNUSED void **state)
{
    gl_names_init(&table);
    return 0;
}

static int tear_down(UNUSED void **state)
{
    gl_names_free(&table);
    return 0;
}

static void reserving_avoids_chosen_names(UNUSED void **state)
{
    gl_object object;
    assert_ptr_equal(gl_names_insert(&table, 3, &object), &object);
    assert_int_equal(gl_names_reserve(&table, 4), 4);
    assert_true(gl_names_in_use(&table, 7));
    assert_null(gl_names_find(&table, 7));
    assert_false(gl_names_in_use(&table, 8));
    assert_int_equal(gl_names_reserve(&table, INT32_MAX), 0);
}

static void freed_names_return_unless_taken(UNUSED void **state)
{
    gl_object object;
    assert_int_equal(gl_names_reserve(&table, 3), 1);
    gl_names_remove(&table, 1);
    gl_names_remove(&table, 2);
    gl_names_insert(&table, 2, &object);
    assert_int_equal(gl_names_reserve(&table, 1), 1);
    assert_int_equal(gl_names_reserve(&table, 1), 4);
}

static void the_first_object_keeps_a_name(UNUSED void **state)
{
    gl_object objects[2];
    gl_names_insert(&table, 9, &objects[0]);
    assert_ptr_equal(gl_names_insert(&table, 9, &objects[1]), &objects[0]);
    assert_ptr_equal(gl_names_remove(&table, 9), &objects[0]);
    assert_null(gl_names_find(&table, 9));
}

static void walks_sparse_names_in_order(UNUSED void **state)
{
    static const GLuint names[] = {5, 255, 256, 0x10000, 0x80000001, UINT32_MAX};
    gl_object objects[ARRAY_SIZE(names)];
    gl_names_reserve(&table, 3);
    for (size_t i = 0; i < ARRAY_SIZE(names); i++)
        gl_names_insert(&table, names[i], &objects[i]);

    GLuint name = 0;
    for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
        assert_ptr_equal(gl_names_next(&table, &name), &objects[i]);
        assert_int_equal(name, names[i]);
    }
    assert_null(gl_names_next(&table, &name));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(reserving_avoids_chosen_names, set_up, tear_down),
        cmocka_unit_test_setup_teardown(freed_names_return_unless_taken, set_up, tear_down),
        cmocka_unit_test_setup_teardown(the_first_object_keeps_a_name, set_up, tear_down),
        cmocka_unit_test_setup_teardown(walks_sparse_names_in_order, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
