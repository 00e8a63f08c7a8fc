/* A device that is short of samplers, descriptors or layers is never asked for more than it has. */
#include "rig.h"

#include "drivers/vulkan/caps.h"
#include "drivers/vulkan/context.h"
#include "drivers/vulkan/draw/descriptor_limits.h"

#define SAMPLER_COUNT 3

/* Binds one texture with samplers that differ in their borders. Returns a bit for each that the shader must filter. */
static uint32_t bind_samplers(const rig *r)
{
    pipe_screen *screen = &r->screen->base;
    pipe_resource_desc texture_desc = {
        .target = PIPE_TARGET_2D,
        .format = FORMAT_R8G8B8A8_UNORM,
        .width = 1,
        .height = 1,
        .depth = 1,
        .levels = 1,
        .samples = 1,
        .usage = PIPE_USAGE_SAMPLED,
    };
    pipe_view_desc view_desc = {
        .target = PIPE_TARGET_2D,
        .format = texture_desc.format,
        .layer_count = 1,
        .level_count = 1,
        .swizzle = {SWIZZLE_X, SWIZZLE_Y, SWIZZLE_Z, SWIZZLE_W},
    };
    pipe_resource *texture = screen->create_resource(screen, &texture_desc);
    pipe_view *view = screen->create_view(screen, texture, &view_desc);
    uint32_t filtered = 0;
    for (unsigned unit = 0; unit < SAMPLER_COUNT; unit++) {
        pipe_sampler_desc desc = {.wrap = {PIPE_WRAP_CLAMP_TO_BORDER}, .border.f = {0.25f * (float)unit}};
        pipe_sampler *sampler = screen->create_sampler(screen, &desc);
        r->vulkan->bind_texture(r->vulkan, STAGE_FRAGMENT, unit, view, sampler);
        screen->destroy_sampler(screen, sampler);
        filtered |= vulkan_context_of(r->vulkan)->resources[STAGE_FRAGMENT].textures[unit].key.filters_in_shader
                    << unit;
    }
    for (unsigned unit = 0; unit < SAMPLER_COUNT; unit++)
        r->vulkan->bind_texture(r->vulkan, STAGE_FRAGMENT, unit, NULL, NULL);
    screen->destroy_view(screen, view);
    pipe_resource_release(texture);
    return filtered;
}

static void shaders_filter_once_samplers_run_out(void **state)
{
    const rig *r = *state;
    vulkan_properties *properties = &r->screen->properties;
    assert_int_equal(bind_samplers(r), 0);
    properties->custom_border.maxCustomBorderColorSamplers = 1;
    assert_int_equal(bind_samplers(r), BIT(2));
    properties->core.limits.maxSamplerAllocationCount = 1;
    assert_int_equal(bind_samplers(r), BIT(1) | BIT(2));
}

static void descriptors_are_counted_by_stage_and_by_program(void **state)
{
    VkPhysicalDeviceLimits limits = ((const rig *)*state)->screen->properties.core.limits;
    static const vk_binding bindings[] = {{.kind = VK_BINDING_STORAGE}, {.kind = VK_BINDING_TABLE}};
    vulkan_variant variant = {.code = &(vk_shader_code){.bindings = bindings, .binding_count = ARRAY_SIZE(bindings)}};
    vulkan_variant *stages[STAGE_COUNT] = {[STAGE_VERTEX] = &variant, [STAGE_FRAGMENT] = &variant};
    limits.maxPerStageDescriptorStorageBuffers = 2;
    limits.maxDescriptorSetStorageBuffers = 4;
    limits.maxPerStageResources = 2;
    assert_true(vulkan_descriptors_fit(&limits, stages));

    uint32_t *each[] = {&limits.maxPerStageDescriptorStorageBuffers, &limits.maxDescriptorSetStorageBuffers,
                        &limits.maxPerStageResources};
    for (size_t i = 0; i < ARRAY_SIZE(each); i++) {
        --*each[i];
        assert_false(vulkan_descriptors_fit(&limits, stages));
        ++*each[i];
    }
}

static void all_slices_of_a_3d_texture_fit_a_framebuffer(void **state)
{
    vulkan_screen *screen = ((const rig *)*state)->screen;
    screen->properties.core.limits.maxFramebufferLayers = 256;
    vulkan_init_caps(screen);
    assert_int_equal(screen->base.caps.max_3d_texture_size, 256);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shaders_filter_once_samplers_run_out),
        cmocka_unit_test(descriptors_are_counted_by_stage_and_by_program),
        cmocka_unit_test(all_slices_of_a_3d_texture_fit_a_framebuffer),
    };
    return cmocka_run_group_tests(tests, rig_open, rig_close);
}
