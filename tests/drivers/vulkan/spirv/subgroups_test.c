/* Subgroups and cooperative matrices on devices like those that GPUs are, which no test can run on. */
#include "modules.h"

#include <stdlib.h>

#include "compiler/nir/nir_library.h"
#include "drivers/vulkan/subgroups.h"

#define OP_MATRIX_MULTIPLY_ADD ((SpvOp)4459)
#define MAX_SEGMENTS 32

/* Its subgroups are of 64, and a compute shader may require `smallest`. */
static void describe_wide_device(uint32_t smallest)
{
    const vulkan_features has = {.v13.subgroupSizeControl = true};
    const vulkan_properties properties = {
        .v11 = {.subgroupSize = 64,
                .subgroupSupportedStages = VK_SHADER_STAGE_ALL,
                .subgroupSupportedOperations = 0xff},
        .v13 = {.minSubgroupSize = smallest,
                .maxSubgroupSize = 64,
                .maxComputeWorkgroupSubgroups = 16,
                .requiredSubgroupSizeStages = VK_SHADER_STAGE_COMPUTE_BIT},
    };
    features.subgroups = vulkan_choose_subgroups(&has, &properties);
    features.matrix_products = (matrix_products){1, {{16, 16, 16, 16, 32}}};
    features.max_shared_size = 16384;
    assert_int_equal(features.subgroups.size, 32);
    assert_int_equal(features.subgroups.stages, low_bits(STAGE_COUNT));
}

static nir_shader *with_workgroup(nir_shader *shader, uint32_t width, uint32_t height)
{
    memcpy(shader->layout.local_size, (uint32_t[]){width, height, 1}, sizeof(shader->layout.local_size));
    return shader;
}

static const vk_shader_code *compile_ballot(arena *pool, const char *stage, uint32_t width, uint32_t height)
{
    const char *body = "%x = load_storage 0, 0\n %p = ine %x, 0\n %b = ballot %p\n store_storage 0, 4, %b";
    return compile_valid(pool, with_workgroup(parse_body(pool, stage, body), width, height));
}

static bool splits_ballots(const vk_shader_code *code)
{
    return count_op(code, SpvOpVectorExtractDynamic);
}

static void wide_subgroups_are_narrowed_or_else_split(arena *pool)
{
    describe_wide_device(32);
    const vk_shader_code *code = compile_ballot(pool, "compute", 96, 1);
    assert_true(code->subgroups.size == 32 && code->subgroups.are_full && !splits_ballots(code));
    code = compile_ballot(pool, "compute", 8, 8);
    assert_true(code->subgroups.size == 32 && !code->subgroups.are_full && !splits_ballots(code));
    code = compile_ballot(pool, "compute", 1024, 1);
    assert_true(code->subgroups.size == 0 && code->subgroups.are_full && splits_ballots(code));
    code = compile_ballot(pool, "fragment", 0, 0);
    assert_true(code->subgroups.size == 0 && !code->subgroups.are_full && splits_ballots(code));

    describe_wide_device(64);
    code = compile_ballot(pool, "compute", 96, 1);
    assert_true(code->subgroups.size == 0 && !code->subgroups.are_full && splits_ballots(code));
}

/* 32x16 times 16x16, between a read of an image and a barrier. */
static nir_shader *build_product(arena *pool)
{
    nir_builder b = nir_builder_new_shader(pool, STAGE_COMPUTE);
    nir_value *zero = nir_imm_int(&b, 0);
    nir_value *texel[NIR_MAX_COMPONENTS];
    key.images[0] = (vk_image_key){.format = FORMAT_R32_FLOAT, .target = PIPE_TARGET_2D};
    nir_tex_info image = {.op = NIR_TEX_FETCH, .shape = {.dim = SAMPLER_DIM_2D, .result = TYPE_FLOAT}};
    nir_image(&b, NIR_OP_IMAGE_LOAD, image, &(nir_tex_args){.coord = {zero, zero}}, texel);

    nir_value *operands[3][MAX_SEGMENTS];
    nir_value *result[MAX_SEGMENTS];
    nir_library_call call = {.b = &b, .result = result};
    for (cooperative_use use = 0; use < ARRAY_SIZE(operands); use++) {
        type_base element = use == COOPERATIVE_USE_ACCUMULATOR ? TYPE_FLOAT : TYPE_FLOAT16;
        uint32_t rows = use == COOPERATIVE_USE_B ? 16 : 32;
        call.type = type_cooperative_matrix(&b.shader->types, element, SCOPE_SUBGROUP, rows, 16, use, 32);
        for (uint32_t i = 0; i < call.type->length; i++)
            operands[use][i] = nir_resize_float(&b, texel[0], type_bits(call.type->element));
        call.argument_types[use] = call.type;
        call.arguments[use] = operands[use];
    }
    nir_build_cooperative_multiply_add(&call);
    nir_store_storage(&b, zero, zero, result[0]);
    nir_memory_barrier(&b);
    nir_control_barrier(&b);
    return b.shader;
}

static void the_device_multiplies_tile_by_tile(arena *pool)
{
    describe_wide_device(32);
    /* Debian 12's spirv-val knows no cooperative matrices. A newer glslang comes with one that does. */
    validator = getenv("GLSLANG") ? "\"${GLSLANG%glslangValidator}spirv-val\"" : NULL;
    const vk_shader_code *code = compile_valid(pool, with_workgroup(build_product(pool), 32, 2));
    assert_int_equal(count_op(code, OP_MATRIX_MULTIPLY_ADD), 2);
    assert_int_equal(count_op(code, SpvOpGroupNonUniformShuffle), 0);
    assert_true(has_capability(code, SpvCapabilityVulkanMemoryModel));
    assert_int_equal(count_decorated(code, SpvDecorationCoherent, ANY_OPERAND), 0);
    assert_true(code->subgroups.size == 32 && code->subgroups.are_full);
}

static void assert_lowered(arena *pool, nir_shader *shader)
{
    const vk_shader_code *code = compile_valid(pool, shader);
    assert_int_equal(count_op(code, OP_MATRIX_MULTIPLY_ADD), 0);
    assert_int_not_equal(count_op(code, SpvOpGroupNonUniformShuffle), 0);
    assert_false(has_capability(code, SpvCapabilityVulkanMemoryModel));
}

static void products_need_full_subgroups_and_room(arena *pool)
{
    describe_wide_device(32);
    assert_lowered(pool, with_workgroup(build_product(pool), 16, 4));
    assert_lowered(pool, with_workgroup(build_product(pool), 32, 5));

    nir_shader *crowded = with_workgroup(build_product(pool), 32, 1);
    crowded->shared_size = features.max_shared_size - 3584;
    assert_lowered(pool, crowded);

    describe_wide_device(64);
    assert_lowered(pool, with_workgroup(build_product(pool), 64, 1));
}

static void only_products_that_gl_has_are_listed(UNUSED arena *pool)
{
    const VkCooperativeMatrixPropertiesKHR usable = {
        .MSize = 16,
        .NSize = 8,
        .KSize = 32,
        .AType = VK_COMPONENT_TYPE_FLOAT16_NV,
        .BType = VK_COMPONENT_TYPE_FLOAT16_NV,
        .CType = VK_COMPONENT_TYPE_FLOAT32_NV,
        .ResultType = VK_COMPONENT_TYPE_FLOAT32_NV,
        .scope = VK_SCOPE_SUBGROUP_NV,
    };
    VkCooperativeMatrixPropertiesKHR listed[] = {usable, usable, usable, usable, usable};
    listed[0].AType = listed[0].BType = VK_COMPONENT_TYPE_SINT8_NV;
    listed[1].ResultType = VK_COMPONENT_TYPE_FLOAT16_NV;
    listed[2].MSize = 64;
    listed[3].scope = VK_SCOPE_WORKGROUP_NV;
    matrix_products products = {0};
    for (size_t i = 0; i < ARRAY_SIZE(listed); i++)
        vulkan_add_matrix_product(&products, &listed[i]);
    assert_memory_equal(&products, (&(matrix_products){1, {{16, 8, 32, 16, 32}}}), sizeof(products));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        MODULE_TEST(wide_subgroups_are_narrowed_or_else_split),
        MODULE_TEST(the_device_multiplies_tile_by_tile),
        MODULE_TEST(products_need_full_subgroups_and_room),
        MODULE_TEST(only_products_that_gl_has_are_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
