/* Storage blocks, shared variables, atomic counters, images and subroutines. */
#include "harness.h"

#define COMPUTE "cs:450:layout(local_size_x = 1) in;"

static void lays_out_and_lists_storage_blocks(void **state UNUSED)
{
    const linked_program *program =
        LINK(COMPUTE "struct S { float a; vec2 b[2]; };"
                     "layout(std430, binding = 3) buffer B { uint n; float f[3]; S s[]; } b;"
                     "void main() { b.n = b.s.length(); b.s[2].b[1].y = b.f[2]; }");
    assert_int_equal(program->storage_blocks.items[0].initial_binding, 3);
    assert_int_equal(program->storage_blocks.items[0].size, 48);
    assert_int_equal(program->buffer_variables.count, 4);
    const linked_uniform *plain = &program->buffer_variables.items[1];
    assert_int_equal(plain->layout.array_stride, 4);
    assert_int_equal(plain->layout.top_level_array_size, 1);
    const linked_uniform *nested = &program->buffer_variables.items[3];
    assert_string_equal(nested->name, "B.s[0].b");
    assert_int_equal(nested->layout.offset, 24);
    assert_int_equal(nested->layout.top_level_array_size, 0);
    assert_int_equal(nested->layout.top_level_array_stride, 24);

    invocation run = {.storage[0][3] = 77};
    run_stage(program, STAGE_COMPUTE, &run);
    assert_int_equal(run.storage[0][0], (sizeof(run.storage[0]) - 16) / 24);
    assert_int_equal(run.storage[0][(16 + 2 * 24 + 8 + 12) / 4], 77);
}

static void indexes_arrays_of_storage_blocks_and_images(void **state UNUSED)
{
    const linked_program *program =
        LINK(COMPUTE "buffer B { float x; } b[3]; layout(r32f, binding = 2) uniform image2D images[3]; uniform int i;"
                     "void main() { b[i].x = imageLoad(images[i], ivec2(0)).x; }");
    const linked_stage *stage = &program->stages[STAGE_COMPUTE];
    assert_int_equal(stage->storage_buffer_count, 3);
    assert_int_equal(stage->image_count, 3);
    assert_int_equal(program->initial_words[uniform_named(program, "images")->first_word + 2], 4);

    invocation run = {0};
    set_word(program, STAGE_COMPUTE, &run, "i", 0, 2);
    run_stage(program, STAGE_COMPUTE, &run);
    assert_int_equal(run.storage[2][0], float_to_bits(2.0f));
}

static void keeps_shared_variables_apart(void **state UNUSED)
{
    const linked_program *program =
        LINK(COMPUTE "shared uint a[3]; shared bool flag; shared double d;"
                     "void main() { a[2] = 5u; flag = true; d = 2.0; atomicAdd(a[2], 1u); }");
    assert_int_equal(program->stages[STAGE_COMPUTE].shader->shared_size, 24);
    invocation run = {0};
    run_stage(program, STAGE_COMPUTE, &run);
    assert_memory_equal(run.storage[TEST_STORAGE_BUFFERS], ((uint32_t[]){0, 0, 6, 1, 0, 0x40000000}), 24);
    ASSERT_LINK_ERROR("1028 bytes", COMPUTE "shared uint a[257]; void main() { a[0] = 1u; }");
}

static void puts_counters_in_storage_buffers(void **state UNUSED)
{
    const linked_program *program =
        LINK(COMPUTE "layout(binding = 2, offset = 8) uniform atomic_uint late[2];"
                     "layout(binding = 1) uniform atomic_uint early; layout(binding = 0) uniform atomic_uint unused;"
                     "void main() { atomicCounterIncrement(late[1]); atomicCounterDecrement(early); }");
    assert_int_equal(program->atomic_buffers.count, 2);
    assert_int_equal(program->atomic_buffers.items[1].binding, 2);
    assert_int_equal(program->atomic_buffers.items[1].size, 16);
    assert_int_equal(uniform_named(program, "late")->atomic_buffer, 1);
    assert_int_equal(uniform_named(program, "late")->location, -1);

    invocation run = {0};
    run_stage(program, STAGE_COMPUTE, &run);
    assert_int_equal(run.storage[0][0], UINT32_MAX);
    assert_int_equal(run.storage[1][3], 1);
    ASSERT_LINK_ERROR("overlap", "vs:450:layout(binding = 0) uniform atomic_uint a[2]; void main() {}",
                      "fs:450:layout(binding = 0, offset = 4) uniform atomic_uint b; void main() {}");
}

static void refuses_what_exceeds_a_limit_or_disagrees(void **state UNUSED)
{
    ASSERT_LINK_ERROR("5 storage blocks", COMPUTE "buffer B { int x; } b[5]; void main() { b[b[0].x].x = 1; }");
    ASSERT_LINK_ERROR("5 images",
                      COMPUTE "writeonly uniform image1D m[5]; void main() { imageStore(m[4], 0, vec4(1)); }");
    ASSERT_LINK_ERROR("formats", "vs:450:layout(r32f) uniform image2D m; void main() {}",
                      "fs:450:layout(rg32f) uniform image2D m; void main() {}");
    ASSERT_LINK_ERROR("local size", "cs:450:void main() {}");
    ASSERT_LINK_ERROR("other stages", COMPUTE "void main() {}", "vs:450:void main() {}");
}

#define SUBROUTINES                                                                                                    \
    "fs:450:subroutine float F(float x); subroutine void G(); out float color; uniform float u;"                       \
    "subroutine(F) float twice(float x) { return 2.0 * x; } subroutine(G) void nothing() {}"                           \
    "layout(index = 0) subroutine(F) float square(float x) { return x * x; }"                                          \
    "subroutine uniform F f[2]; layout(location = 1) subroutine uniform G g;"                                          \
    "void main() { g(); color = f[1](f[0](u)); }"

static void check_subroutines(const linked_program *program)
{
    const linked_stage *stage = &program->stages[STAGE_FRAGMENT];
    assert_string_equal(stage->subroutines.items[0].name, "square");
    assert_string_equal(stage->subroutines.items[1].name, "twice");
    assert_int_equal(stage->subroutine_locations.count, 4);
    assert_int_equal(stage->subroutine_locations.items[0], -1);
    const linked_subroutine_uniform *f = &stage->subroutine_uniforms.items[stage->subroutine_locations.items[3]];
    assert_int_equal(f->location, 2);
    assert_int_equal(f->compatible.count, 2);

    invocation run = {0};
    set_word(program, STAGE_FRAGMENT, &run, "u", 0, float_to_bits(3.0f));
    run.constants[0][stage->subroutine_offset / 4 + 2] = 1;
    run_stage(program, STAGE_FRAGMENT, &run);
    assert_true(run.outputs[FRAGMENT_RESULT_DATA0][0] == 36.0f);
}

static void calls_the_chosen_subroutine(void **state UNUSED)
{
    check_subroutines(LINK(SUBROUTINES));
    ASSERT_LINK_ERROR("no subroutine of type", "fs:450:subroutine void F(); subroutine uniform F f; void main() {}");
}

static void survives_a_round_trip_through_bytes(void **state UNUSED)
{
    const linked_program *program = reload(LINK(SUBROUTINES));
    check_subroutines(program);
    assert_ptr_equal(program->locations.items[0].uniform, uniform_named(program, "u"));
    assert_string_equal(program->outputs.items[0].name, "color");
}

/* The GLSL compiler has wider limits here, and so lets through what a SPIR-V module could say. */
static void refuses_bindings_that_do_not_exist(void **state UNUSED)
{
    test_options.texture_units = 2;
    test_options.image_units = 3;
    test_options.uniform_buffer_bindings = 4;
    test_options.storage_buffer_bindings = 5;
    test_options.atomic_buffer_bindings = 6;
    ASSERT_LINK_ERROR("has binding 2, but there are 2 units", "vs:450:layout(binding = 1) uniform sampler2D s[2];"
                                                              "void main() { gl_Position = texture(s[1], vec2(0)); }");
    ASSERT_LINK_ERROR("has binding 3, but there are 3 units", "vs:450:layout(binding = 3, r32f) uniform image1D i;"
                                                              "void main() { gl_Position = imageLoad(i, 0); }");
    ASSERT_LINK_ERROR("has binding 4, but there are 4",
                      "vs:450:layout(binding = 3) uniform U { vec4 v; } u[2]; void main() {}");
    ASSERT_LINK_ERROR("has binding 5, but there are 5",
                      "vs:450:layout(binding = 5) buffer B { vec4 v; }; void main() {}");
    ASSERT_LINK_ERROR("has binding 6, but there are 6",
                      "vs:450:layout(binding = 6) uniform atomic_uint c; void main() { atomicCounterIncrement(c); }");
    LINK("vs:450:layout(binding = 3) buffer B { vec4 v; } b[2]; void main() {}");
}

static void refuses_more_invocations_or_vertices_than_the_device_has(void **state UNUSED)
{
    test_options.max_workgroup_sides[2] = 2;
    test_options.max_workgroup_invocations = 16;
    ASSERT_LINK_ERROR("3 invocations along one side", "cs:450:layout(local_size_z = 3) in; void main() {}");
    ASSERT_LINK_ERROR("18 invocations in a workgroup",
                      "cs:450:layout(local_size_x = 9, local_size_z = 2) in; void main() {}");
    LINK("cs:450:layout(local_size_x = 8, local_size_z = 2) in; void main() {}");

    const char *vertex = "vs:450:void main() {}";
    const char *geometry =
        "gs:450:layout(points, invocations = 3) in; layout(points, max_vertices = 5) out; void main() {}";
    test_options.max_geometry_invocations = 2;
    ASSERT_LINK_ERROR("3 invocations", vertex, geometry);
    test_options.max_geometry_output_vertices = 4;
    ASSERT_LINK_ERROR("5 output vertices", vertex, geometry);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LINK_TEST(lays_out_and_lists_storage_blocks),
        LINK_TEST(indexes_arrays_of_storage_blocks_and_images),
        LINK_TEST(keeps_shared_variables_apart),
        LINK_TEST(puts_counters_in_storage_buffers),
        LINK_TEST(refuses_what_exceeds_a_limit_or_disagrees),
        LINK_TEST(refuses_bindings_that_do_not_exist),
        LINK_TEST(refuses_more_invocations_or_vertices_than_the_device_has),
        LINK_TEST(calls_the_chosen_subroutine),
        LINK_TEST(survives_a_round_trip_through_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
