/* Every lookup and image access that GLSL has becomes one that Vulkan allows. */
#include "modules.h"

static nir_value *unknown_value(nir_builder *b)
{
    return nir_load_constant(b, nir_imm(b, b->shader->value_count * sizeof(uint32_t), 32), 0, 32);
}

static void keep_values(nir_builder *b, nir_value *const *values, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        nir_store_storage(b, nir_imm_int(b, 0), unknown_value(b), values[i]);
}

static bool has_levels(sampler_dim dim)
{
    return dim <= SAMPLER_DIM_CUBE;
}

static bool glsl_has_lookup(shader_stage stage, nir_tex_op op, sampler_shape shape)
{
    bool is_filtered = shape.dim <= SAMPLER_DIM_RECT;
    bool may_be_array = shape.dim != SAMPLER_DIM_3D && shape.dim != SAMPLER_DIM_RECT && shape.dim != SAMPLER_DIM_BUFFER;
    if ((shape.is_array && !may_be_array) || (shape.is_shadow && (!is_filtered || shape.dim == SAMPLER_DIM_3D)))
        return false;
    switch (op) {
    case NIR_TEX_FETCH:
        return !shape.is_shadow && shape.dim != SAMPLER_DIM_CUBE;
    case NIR_TEX_GATHER:
        return is_filtered && shape.dim != SAMPLER_DIM_1D && shape.dim != SAMPLER_DIM_3D;
    case NIR_TEX_QUERY_SIZE:
        return true;
    case NIR_TEX_QUERY_SAMPLES:
        return shape.dim == SAMPLER_DIM_MULTISAMPLE;
    case NIR_TEX_QUERY_LOD:
        return has_levels(shape.dim) && stage == STAGE_FRAGMENT;
    case NIR_TEX_QUERY_LEVELS:
    case NIR_TEX_SAMPLE_LOD:
        return has_levels(shape.dim);
    default:
        return is_filtered;
    }
}

static void build_lookup(nir_builder *b, nir_tex_info info)
{
    sampler_shape shape = info.shape;
    bool reads = info.op <= NIR_TEX_GATHER;
    nir_tex_args args = {0};
    for (unsigned axis = 0; axis < sampler_axis_count(shape); axis++) {
        args.coord[axis] = reads || info.op == NIR_TEX_QUERY_LOD ? unknown_value(b) : NULL;
        args.ddx[axis] = args.ddy[axis] = info.op == NIR_TEX_SAMPLE_GRADIENT ? unknown_value(b) : NULL;
        if (reads && shape.dim <= SAMPLER_DIM_RECT && shape.dim != SAMPLER_DIM_CUBE)
            args.offset[axis] = info.op == NIR_TEX_GATHER ? unknown_value(b) : nir_imm_int(b, -1);
    }
    args.layer = reads && shape.is_array ? unknown_value(b) : NULL;
    args.comparator = reads && shape.is_shadow ? unknown_value(b) : NULL;
    args.sample = reads && shape.dim == SAMPLER_DIM_MULTISAMPLE ? unknown_value(b) : NULL;
    args.bias = info.op == NIR_TEX_SAMPLE && b->shader->stage == STAGE_FRAGMENT ? unknown_value(b) : NULL;
    args.lod = info.op == NIR_TEX_SAMPLE_LOD ? unknown_value(b) : NULL;
    nir_value *results[4];
    nir_tex(b, info, &args, results);
    keep_values(b, results, 4);
}

static const vk_shader_code *compile_all_lookups(arena *pool, shader_stage stage)
{
    nir_builder b = nir_builder_new_shader(pool, stage);
    for (nir_tex_op op = 0; op <= NIR_TEX_QUERY_LOD; op++) {
        for (unsigned i = 0; i < 4 * SAMPLER_DIM_EXTERNAL; i++) {
            sampler_shape shape = {.dim = i / 4, .is_array = i & 1, .is_shadow = i & 2};
            shape.result = shape.is_array && !shape.is_shadow ? TYPE_INT : TYPE_FLOAT;
            if (glsl_has_lookup(stage, op, shape))
                build_lookup(&b, (nir_tex_info){.op = op, .shape = shape});
        }
    }
    return compile_valid(pool, b.shader);
}

static void every_lookup_under_every_key(arena *pool)
{
    assert_int_equal(compile_all_lookups(pool, STAGE_FRAGMENT)->binding_count, 1);

    key.textures[0] =
        (vk_texture_key){.is_bound = true, .is_multisampled = true, .result = TYPE_FLOAT, .compares = true};
    assert_true(count_op(compile_all_lookups(pool, STAGE_FRAGMENT), SpvOpImageSampleDrefImplicitLod) > 0);

    key.textures[0] = (vk_texture_key){.is_bound = true, .result = TYPE_INT, .clamped_axes = 0x7, .needs_lod = true};
    features.gather_offsets = false;
    for (shader_stage stage = STAGE_VERTEX; stage <= STAGE_FRAGMENT; stage += STAGE_FRAGMENT) {
        const vk_shader_code *code = compile_all_lookups(pool, stage);
        assert_int_equal(count_op(code, SpvOpImageSampleDrefExplicitLod), 0);
        assert_false(has_capability(code, SpvCapabilityImageGatherExtended));
    }
}

static void a_filter_in_the_shader_only_fetches(arena *pool)
{
    pipe_resource_desc resource = {.samples = 1};
    pipe_view_desc view = {.target = PIPE_TARGET_3D, .format = FORMAT_R8_UNORM, .swizzle = {0, 1, 2, 3}};
    pipe_sampler_desc sampler = {
        .wrap = {PIPE_WRAP_MIRROR_CLAMP, PIPE_WRAP_REPEAT, PIPE_WRAP_MIRRORED_REPEAT},
        .min_filter = PIPE_FILTER_LINEAR,
        .max_lod = 4,
    };
    key.textures[0] = vk_texture_key_of(&resource, &view, &sampler);
    key.textures[0].compares = true;
    const vk_shader_code *code = compile_all_lookups(pool, STAGE_FRAGMENT);
    assert_int_equal(count_op(code, SpvOpTypeSampledImage), 0);
    assert_true(count_op(code, SpvOpImageFetch) > 0);
}

static void an_array_of_samplers_is_a_descriptor_for_each(arena *pool)
{
    key.textures[2] = key.textures[4] = (vk_texture_key){.is_bound = true, .result = TYPE_FLOAT};
    const char *body = "%i = load_constant 0\n"
                       "%r, %g, %b, %a = tex unit_offset: %i, s: 0.5, t: 0.5 dim=d2 result=float unit=2 units=3\n"
                       "store_output %a slot=3";
    const vk_shader_code *code = compile_valid(pool, parse_body(pool, "fragment", body));
    assert_int_equal(code->binding_count, 2);
    assert_int_equal(code->bindings[0].unit, 2);
    assert_int_equal(code->bindings[1].unit, 4);
}

static void a_clamp_mixes_in_the_border_only_if_it_is_filtered(UNUSED arena *pool)
{
    pipe_resource_desc resource = {.samples = 1};
    pipe_view_desc view = {.target = PIPE_TARGET_2D, .format = FORMAT_R8_UNORM};
    pipe_sampler_desc sampler = {.wrap = {PIPE_WRAP_CLAMP, PIPE_WRAP_REPEAT, PIPE_WRAP_REPEAT}};
    assert_int_equal(vk_native_wrap(&sampler, 0), PIPE_WRAP_CLAMP_TO_EDGE);
    assert_int_equal(vk_texture_key_of(&resource, &view, &sampler).clamped_axes, 0);
    sampler.mag_filter = PIPE_FILTER_LINEAR;
    assert_int_equal(vk_native_wrap(&sampler, 0), PIPE_WRAP_CLAMP_TO_BORDER);
    vk_texture_key unit = vk_texture_key_of(&resource, &view, &sampler);
    assert_int_equal(unit.clamped_axes, BIT(0));
    assert_false(vk_texture_key_for_lookups(&unit, false).filters_in_shader);
    assert_true(vk_texture_key_for_lookups(&unit, true).filters_in_shader);
}

static void build_image_accesses(nir_builder *b, unsigned unit)
{
    nir_tex_info info = {.op = NIR_TEX_FETCH, .shape = {.dim = SAMPLER_DIM_2D, .result = TYPE_UINT}, .unit = unit};
    nir_tex_args args = {.coord = {unknown_value(b), unknown_value(b)}, .layer = unknown_value(b)};
    nir_image(b, NIR_OP_IMAGE_LOAD, info, &args, args.data);
    nir_image(b, NIR_OP_IMAGE_STORE, info, &args, NULL);
    nir_value *results[4];
    for (info.atomic_op = 0; info.atomic_op <= NIR_ATOMIC_FADD; info.atomic_op++)
        nir_image(b, NIR_OP_IMAGE_ATOMIC, info, &args, results);
    info.op = unit % 2 ? NIR_TEX_QUERY_SIZE : NIR_TEX_QUERY_SAMPLES;
    nir_image(b, NIR_OP_IMAGE_QUERY, info, &(nir_tex_args){0}, results);
    keep_values(b, results, 4);
}

static void an_image_is_declared_as_its_view_is(arena *pool)
{
    static const pixel_format formats[] = {FORMAT_R32_SINT, FORMAT_R32_FLOAT, FORMAT_R10G10B10A2_UINT};
    nir_builder b = nir_builder_new_shader(pool, STAGE_FRAGMENT);
    unsigned unit = 0;
    for (pipe_target target = 0; target <= PIPE_TARGET_CUBE_ARRAY; target++) {
        for (size_t i = 0; i < ARRAY_SIZE(formats); i++, unit++) {
            bool is_multisampled = i == 0 && (target == PIPE_TARGET_2D || target == PIPE_TARGET_2D_ARRAY);
            key.images[unit] =
                (vk_image_key){.format = formats[i], .target = target, .is_multisampled = is_multisampled};
            build_image_accesses(&b, unit);
        }
    }
    build_image_accesses(&b, unit);
    const vk_shader_code *code = compile_valid(pool, b.shader);
    assert_int_equal(code->binding_count, unit + 1);
    assert_int_equal(count_op(code, SpvOpAtomicFAddEXT), PIPE_TARGET_CUBE_ARRAY + 1);
    assert_true(has_capability(code, SpvCapabilityStorageImageExtendedFormats));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        MODULE_TEST(every_lookup_under_every_key),
        MODULE_TEST(a_filter_in_the_shader_only_fetches),
        MODULE_TEST(an_array_of_samplers_is_a_descriptor_for_each),
        MODULE_TEST(a_clamp_mixes_in_the_border_only_if_it_is_filtered),
        MODULE_TEST(an_image_is_declared_as_its_view_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
