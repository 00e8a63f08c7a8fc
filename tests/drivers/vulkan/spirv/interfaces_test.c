/* Stages meet by the locations that the later one lays out. */
#include "modules.h"

#define VARYING(slot, component) ((slot)*4 + (component))

static void inputs_share_a_location_only_if_they_are_interpolated_alike(arena *pool)
{
    key.fragment.samples = 4;
    key.fragment.multisample = true;
    const char *body = "%a = load_input slot=32\n"
                       "%b = load_input slot=32 component=1 interpolation=flat\n"
                       "%c = load_input slot=40 component=3 interpolation=smooth\n"
                       "%d = load_input slot=32 component=2 at=centroid\n"
                       "%less = flt %b, %d\n %either = select %less, %a, %c\n"
                       "%moved = interpolate_at_offset %either, 0.25, %b\n"
                       "store_output %moved slot=3";
    const vk_shader_code *code = compile_valid(pool, parse_body(pool, "fragment", body));
    static const vk_interface expected = {
        .interpolated_locations = BIT(0) | BIT(1),
        .varyings = {{VARYING(32, 0), VARYING(40, 3)}, {VARYING(32, 2)}, {VARYING(32, 1)}},
    };
    assert_memory_equal(&code->inputs, &expected, sizeof(expected));
    assert_int_equal(count_decorated(code, SpvDecorationFlat, ANY_OPERAND), 1);
    assert_int_equal(count_decorated(code, SpvDecorationCentroid, ANY_OPERAND), 1);
}

static void plain_loads_come_before_explicit_interpolation(arena *pool)
{
    const char *body = "%a = load_input slot=32\n %moved = interpolate_at_offset %a, 0.25, 0.25\n"
                       "%b = load_input slot=32 component=1\n %sum = fadd %moved, %b\n store_output %sum slot=3";
    const vk_shader_code *code = compile_valid(pool, parse_body(pool, "fragment", body));
    vk_shader_code before = *code;
    while (count_op(&before, SpvOpExtInst))
        before.word_count--;
    assert_int_equal(count_op(&before, SpvOpLoad), 2);
}

static void a_fragment_shader_has_every_built_in(arena *pool)
{
    key.fragment = (vk_fragment_key){.samples = 4, .multisample = true, .point_coord = VK_POINT_COORD_FROM_TOP};
    nir_builder b = nir_builder_new_shader(pool, STAGE_FRAGMENT);
    b.shader->layout.post_depth_coverage = true;
    nir_value *sum = nir_load_input(&b, (nir_io){.slot = VARYING_PRIMITIVE_ID});
    sum = nir_iadd(&b, sum, nir_load_input(&b, (nir_io){.slot = VARYING_POINT_COORD, .component = 1}));
    for (system_value value = SYSTEM_FRAG_COORD; value <= SYSTEM_HELPER_INVOCATION; value++) {
        nir_value *loaded = nir_load_system_value(&b, value, 0);
        sum = nir_iadd(&b, sum, loaded->bits == 1 ? nir_b2i(&b, loaded, 32) : loaded);
    }
    for (unsigned slot = FRAGMENT_RESULT_DEPTH; slot <= FRAGMENT_RESULT_SAMPLE_MASK; slot++)
        nir_store_output(&b, sum, (nir_io){.slot = slot});
    const vk_shader_code *code = compile_valid(pool, b.shader);
    assert_int_equal(count_decorated(code, SpvDecorationBuiltIn, ANY_OPERAND), 11);
    assert_int_equal(count_decorated(code, SpvDecorationLocation, ANY_OPERAND), 0);
}

static void one_colour_reaches_every_target(arena *pool)
{
    key.fragment.targets[2] = FORMAT_R8_SINT;
    key.fragment.targets[5] = FORMAT_R16_UINT;
    nir_shader *shader = parse_body(pool, "fragment", "store_output 1.0 slot=3");
    const vk_shader_code *code = compile_valid(pool, shader);
    assert_int_equal(count_decorated(code, SpvDecorationLocation, ANY_OPERAND), 3);
    assert_int_equal(count_decorated(code, SpvDecorationLocation, 5), 1);

    key.fragment.dual_source = true;
    code = compile_valid(pool, shader);
    assert_int_equal(count_decorated(code, SpvDecorationLocation, 0), 2);
    assert_int_equal(count_decorated(code, SpvDecorationIndex, 1), 1);
}

static void advanced_blending_reads_the_target(arena *pool)
{
    key.fragment.blend.targets[0] = (pipe_target_blend){.enabled = true, .color.op = PIPE_BLEND_HUE};
    const vk_shader_code *code = compile_valid(pool, parse_body(pool, "fragment", "store_output 0.5 slot=5"));
    assert_int_equal(code->binding_count, 1);
    assert_int_equal(code->bindings[0].kind, VK_BINDING_TARGET);
}

static nir_shader *vertex_shader_writing(arena *pool, uint64_t slots)
{
    key.vertex.formats[ATTRIBUTE_GENERIC0] = FORMAT_R16G16_SINT;
    nir_builder b = nir_builder_new_shader(pool, STAGE_VERTEX);
    nir_value *value = nir_iadd(&b, nir_load_input(&b, (nir_io){.slot = ATTRIBUTE_GENERIC0}),
                                nir_load_input(&b, (nir_io){.slot = ATTRIBUTE_POSITION}));
    bits_foreach (slot, slots) {
        for (unsigned component = 0; component < 4; component++)
            nir_store_output(&b, value, (nir_io){.slot = slot, .component = component});
    }
    return b.shader;
}

static void only_the_last_stage_writes_what_the_rasteriser_takes(arena *pool)
{
    nir_shader *shader = vertex_shader_writing(pool, low_bits(VARYING_POINT_COORD));
    key.next.varyings[0][0] = VARYING(VARYING_GENERIC0, 3);
    const vk_shader_code *code = compile_valid(pool, shader);
    assert_int_equal(code->attributes, BIT(ATTRIBUTE_GENERIC0));
    assert_int_equal(count_decorated(code, SpvDecorationBuiltIn, ANY_OPERAND), 0);
    assert_int_equal(count_op(code, SpvOpStore), 1);

    key.raster = (vk_raster_key){.is_last = true, .halves_depth = true, .clip_distances = 0x21};
    key.raster.point_size = VK_POINT_SIZE_PUSHED;
    code = compile_valid(pool, shader);
    assert_int_equal(count_decorated(code, SpvDecorationBuiltIn, ANY_OPERAND), 6);
    assert_true(code->uses_push_constants);
}

static void a_location_that_is_recorded_whole_is_not_written_twice(arena *pool)
{
    pipe_stream_layout *layout = ARENA_NEW(pool, pipe_stream_layout);
    layout->strides[0] = 6;
    for (unsigned i = 0; i < 6; i++) {
        uint8_t slot = i < 4 ? VARYING_GENERIC0 : VARYING_POSITION;
        layout->outputs[layout->count++] = (pipe_stream_output){.offset = i, .slot = slot, .component = i % 4};
        key.next.varyings[0][i % 4] = VARYING(VARYING_GENERIC0, i % 4);
    }
    stream_layout = layout;
    key.raster.is_last = true;
    const vk_shader_code *code = compile_valid(pool, vertex_shader_writing(pool, BIT64(VARYING_GENERIC0) | 1));
    assert_int_equal(count_decorated(code, SpvDecorationXfbStride, 24), 2);
    assert_int_equal(count_decorated(code, SpvDecorationLocation, 1), 1);
    assert_int_equal(count_decorated(code, SpvDecorationLocation, 2), 0);
}

static void a_position_that_is_not_changed_is_recorded_from_the_built_in(arena *pool)
{
    static const pipe_stream_layout layout = {
        .count = 4,
        .strides = {4},
        .outputs = {{0}, {.offset = 1, .component = 1}, {.offset = 2, .component = 2}, {.offset = 3, .component = 3}},
    };
    stream_layout = &layout;
    key.raster.is_last = true;
    nir_shader *shader = vertex_shader_writing(pool, BIT64(VARYING_POSITION));
    const unsigned attributes = 1;
    assert_int_equal(count_decorated(compile_valid(pool, shader), SpvDecorationLocation, ANY_OPERAND), attributes);
    key.raster.halves_depth = true;
    assert_int_equal(count_decorated(compile_valid(pool, shader), SpvDecorationLocation, ANY_OPERAND), attributes + 1);
}

static void a_geometry_shader_of_no_points_writes_their_size(arena *pool)
{
    key.raster = (vk_raster_key){.is_last = true, .point_size = VK_POINT_SIZE_PUSHED};
    nir_shader *shader = parse_body(pool, "geometry", "end_primitive");
    shader->layout.input_primitive = PRIMITIVE_POINTS;
    shader->layout.output_primitive = PRIMITIVE_POINTS;
    shader->layout.max_vertices = 1;
    assert_int_equal(count_decorated(compile_valid(pool, shader), SpvDecorationBuiltIn, SpvBuiltInPointSize), 1);
}

static void each_stream_has_its_own_locations(arena *pool)
{
    static const pipe_stream_layout layout = {
        .count = 2,
        .strides = {1, 1},
        .outputs = {{.slot = 32}, {.slot = 33, .target = 1, .stream = 2}},
    };
    stream_layout = &layout;
    key.raster = (vk_raster_key){.is_last = true, .point_size = VK_POINT_SIZE_FROM_SHADER};
    nir_shader *shader = parse_body(pool, "geometry",
                                    "%i = load_system_value slot=3\n %p = load_vertex_input %i\n"
                                    "store_output %p slot=32\n emit_vertex\n"
                                    "store_output %p slot=33\n emit_vertex stream=2\n end_primitive stream=2");
    shader->layout.input_primitive = PRIMITIVE_TRIANGLES;
    shader->layout.output_primitive = PRIMITIVE_POINTS;
    shader->layout.max_vertices = 2;
    const vk_shader_code *code = compile_valid(pool, shader);
    assert_true(code->inputs.reads_position);
    assert_int_equal(count_op(code, SpvOpEmitStreamVertex), 2);
    assert_int_equal(count_decorated(code, SpvDecorationStream, 2), 1);
    assert_int_equal(count_decorated(code, SpvDecorationLocation, 1), 1);
}

static void what_is_not_interpolated_is_never_a_float(arena *pool)
{
    key.fragment.targets[0] = FORMAT_R32_UINT;
    key.fragment.samples = 1;
    const char *body = "%a = load_input slot=32 interpolation=flat\n store_output %a slot=3";
    const vk_shader_code *code = compile_valid(pool, parse_body(pool, "fragment", body));
    assert_int_equal(count_op(code, SpvOpTypeFloat), 0);

    key = (vk_shader_key){.next = code->inputs};
    code = compile_valid(pool, parse_body(pool, "vertex", "store_output 1 slot=32"));
    assert_int_equal(count_op(code, SpvOpTypeFloat), 0);
}

static void built_ins_count_against_the_devices_limits(arena *pool)
{
    nir_shader *shader = parse_body(pool, "vertex", "store_output 1.0 slot=32\n store_output 2.0 slot=33");
    key.next.varyings[0][0] = VARYING(32, 0);
    key.next.varyings[1][0] = VARYING(33, 0);
    key.raster = (vk_raster_key){.is_last = true, .clip_distances = 0x3};
    features.stage_limits[STAGE_VERTEX].output_components = 8;
    assert_int_equal(count_decorated(compile_valid(pool, shader), SpvDecorationLocation, 1), 1);
    key.raster.point_size = VK_POINT_SIZE_PUSHED;
    assert_false(is_refused(shader));
    key.raster.clip_distances = 0x7;
    assert_true(is_refused(shader));
}

static void a_control_shader_is_held_to_each_of_its_limits(arena *pool)
{
    nir_shader *shader = parse_body(pool, "tess_control", "");
    shader->layout.tess_vertices = 10;
    key.next = (vk_interface){.patch_slots = 0x3, .varyings = {{VARYING(32, 0)}}, .reads_position = true};
    features.patch_components = 8;
    features.stage_limits[STAGE_TESS_CONTROL] =
        (vk_stage_limits){.output_components = 5, .total_output_components = 58};
    assert_false(is_refused(shader));
    vk_stage_limits *limits = &features.stage_limits[STAGE_TESS_CONTROL];
    uint32_t *each[] = {&features.patch_components, &limits->output_components, &limits->total_output_components};
    for (size_t i = 0; i < ARRAY_SIZE(each); i++) {
        --*each[i];
        assert_true(is_refused(shader));
        ++*each[i];
    }
}

static void a_geometry_shader_declares_only_the_vertices_that_fit(arena *pool)
{
    nir_shader *shader = parse_body(pool, "geometry", "store_output 1.0 slot=32\n emit_vertex");
    shader->layout.input_primitive = shader->layout.output_primitive = PRIMITIVE_POINTS;
    shader->layout.max_vertices = 256;
    key.raster.is_last = true;
    assert_true(has_mode(compile_valid(pool, shader), SpvExecutionModeOutputVertices, 256));
    key.next.varyings[0][0] = VARYING(32, 0);
    assert_true(has_mode(compile_valid(pool, shader), SpvExecutionModeOutputVertices, 1024 / 5));
}

static void a_control_shader_writes_all_that_is_evaluated(arena *pool)
{
    nir_shader *evaluation = parse_body(pool, "tess_evaluation",
                                        "%a = load_vertex_input 1 slot=35\n %b = load_vertex_input 2\n"
                                        "%c = load_vertex_input %a slot=36\n"
                                        "%d = load_patch_input slot=40\n %e = load_patch_input slot=1\n"
                                        "%x = ffma %b, %c, %d\n %y = fadd %x, %e\n store_output %y");
    evaluation->layout.tess_primitive = PRIMITIVE_QUADS;
    evaluation->layout.tess_spacing = TESS_SPACING_EQUAL;
    evaluation->layout.tess_clockwise = false;
    key.raster.is_last = true;
    vk_interface inputs = compile_valid(pool, evaluation)->inputs;
    assert_int_equal(inputs.patch_slots, BIT(40 - PATCH_GENERIC0));

    key = (vk_shader_key){.next = inputs, .patch_vertices = 3};
    const vk_shader_code *code = compile_valid(pool, NULL);
    assert_memory_equal(code->inputs.varyings, inputs.varyings, sizeof(inputs.varyings));
    assert_true(code->uses_push_constants);

    nir_shader *control = parse_body(pool, "tess_control",
                                     "%i = load_system_value slot=3\n store_vertex_output 1.0, %i slot=50\n"
                                     "store_vertex_output 2.0, %i slot=51\n control_barrier\n"
                                     "%x = load_vertex_output 0 slot=50\n store_patch_output %x");
    control->layout.tess_vertices = 3;
    code = compile_valid(pool, control);
    assert_int_equal(count_decorated(code, SpvDecorationLocation, ANY_OPERAND), 3);
    assert_int_equal(count_decorated(code, SpvDecorationPatch, ANY_OPERAND), 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        MODULE_TEST(inputs_share_a_location_only_if_they_are_interpolated_alike),
        MODULE_TEST(plain_loads_come_before_explicit_interpolation),
        MODULE_TEST(a_fragment_shader_has_every_built_in),
        MODULE_TEST(one_colour_reaches_every_target),
        MODULE_TEST(advanced_blending_reads_the_target),
        MODULE_TEST(only_the_last_stage_writes_what_the_rasteriser_takes),
        MODULE_TEST(a_location_that_is_recorded_whole_is_not_written_twice),
        MODULE_TEST(a_position_that_is_not_changed_is_recorded_from_the_built_in),
        MODULE_TEST(a_geometry_shader_of_no_points_writes_their_size),
        MODULE_TEST(each_stream_has_its_own_locations),
        MODULE_TEST(what_is_not_interpolated_is_never_a_float),
        MODULE_TEST(built_ins_count_against_the_devices_limits),
        MODULE_TEST(a_control_shader_is_held_to_each_of_its_limits),
        MODULE_TEST(a_geometry_shader_declares_only_the_vertices_that_fit),
        MODULE_TEST(a_control_shader_writes_all_that_is_evaluated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
