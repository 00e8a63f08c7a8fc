/* Maps, copies, blits and mipmaps give what the CPU driver gives. */
#include <math.h>

#include "rig.h"

enum {
    SIZE = 16,
    PIXELS = SIZE * SIZE
};

/* Each of its pixels as floats or integers; or as a depth, then a stencil value. */
typedef struct picture {
    color_value pixels[PIXELS];
} picture;

static pipe_resource *create(pipe_context *pipe, pipe_target target, pixel_format format, unsigned levels,
                             unsigned samples)
{
    const format_info *info = format_describe(format);
    const pipe_resource_desc desc = {
        .target = target,
        .format = format,
        .width = SIZE,
        .height = target == PIPE_TARGET_1D ? 1 : SIZE,
        .depth = target == PIPE_TARGET_3D || target == PIPE_TARGET_2D_ARRAY ? 4 : 1,
        .levels = levels,
        .samples = samples,
        .usage = info->has_depth || info->has_stencil ? PIPE_USAGE_DEPTH_STENCIL_TARGET : PIPE_USAGE_SAMPLED,
    };
    pipe_resource *texture = pipe->screen->create_resource(pipe->screen, &desc);
    assert_non_null(texture);
    return texture;
}

static void pack_pixel(pixel_format format, void *pixel, unsigned number)
{
    const format_info *info = format_describe(format);
    color_value color;
    for (unsigned c = 0; c < 4; c++) {
        color.u[c] = (number * (c * 6 + 7) + c * 31) % 127;
        if (!info->is_integer || info->has_stencil)
            color.f[c] = (float)color.u[c] / 127;
    }
    if (info->has_depth)
        format_pack_depth(format, pixel, color.f, 1);
    if (info->has_stencil)
        format_pack_stencil(format, pixel, &(uint8_t){number}, 1);
    if (!info->has_depth && !info->has_stencil)
        format_pack_colors(format, pixel, &color, 1);
}

static pipe_resource *create_filled(pipe_context *pipe, pipe_target target, pixel_format format, unsigned levels)
{
    pipe_resource *texture = create(pipe, target, format, levels, 1);
    pipe_mapping mapping = {.resource = texture, .box = pipe_level_box(texture, 0), .flags = PIPE_MAP_WRITE};
    assert_true(pipe->map(pipe, &mapping));
    unsigned number = 0;
    for (int32_t z = 0; z < mapping.box.depth; z++) {
        for (int32_t y = 0; y < mapping.box.height; y++) {
            uint8_t *row = (uint8_t *)mapping.data + z * mapping.layer_stride + y * mapping.row_stride;
            for (unsigned x = 0; x < SIZE; x++)
                pack_pixel(format, row + format_row_bytes(format, x), number++);
        }
    }
    pipe->unmap(pipe, &mapping);
    return texture;
}

static pipe_surface surface_of(pipe_resource *texture, unsigned level)
{
    return (pipe_surface){texture, texture->desc.format, level, pipe_level_box(texture, level).depth - 1, 1};
}

/* Reads the last layer of a level, and releases the texture. */
static void take_picture(pipe_context *pipe, pipe_resource *texture, unsigned level, picture *taken)
{
    const format_info *info = format_describe(texture->desc.format);
    pixel_format format = info->is_integer ? FORMAT_R32G32B32A32_UINT : FORMAT_R32G32B32A32_FLOAT;
    if (info->has_depth || info->has_stencil)
        format = FORMAT_Z32_FLOAT_S8X24_UINT;
    *taken = (picture){0};
    const pipe_surface surface = surface_of(texture, level);
    const pixel_rows rows = {format, taken->pixels, SIZE * sizeof(color_value)};
    assert_true(pipe->read_pixels(pipe, &surface, &(pipe_rect){0, 0, SIZE, SIZE}, &rows));
    pipe_resource_release(texture);
}

/* Integers are tiny as floats, so their bits are compared. */
static void expect_alike(const picture pictures[2], float tolerance, const char *what)
{
    for (unsigned i = 0; i < PIXELS * 4; i++) {
        const color_value *got = &pictures[0].pixels[i / 4];
        const color_value *wanted = &pictures[1].pixels[i / 4];
        unsigned c = i % 4;
        bool is_integer = got->u[c] <= UINT8_MAX && wanted->u[c] <= UINT8_MAX;
        if (is_integer ? got->u[c] != wanted->u[c] : !(fabsf(got->f[c] - wanted->f[c]) <= tolerance))
            fail_msg("%s: word %u is %#x, not %#x", what, i, got->u[c], wanted->u[c]);
    }
}

static void every_format_keeps_what_is_written_and_copied(void **state)
{
    rig *r = *state;
    pipe_context *pipes[] = {r->vulkan, r->cpu};
    for (pixel_format format = FORMAT_NONE + 1; format < FORMAT_COUNT; format++) {
        if (!r->vulkan->screen->supports_format(r->vulkan->screen, format, PIPE_USAGE_SAMPLED, 1) ||
            !r->cpu->screen->supports_format(r->cpu->screen, format, PIPE_USAGE_SAMPLED, 1))
            continue;
        picture pictures[2];
        for (unsigned i = 0; i < 2; i++) {
            pipe_resource *source = create_filled(pipes[i], PIPE_TARGET_2D_ARRAY, format, 1);
            pipe_resource *destination = create(pipes[i], PIPE_TARGET_2D_ARRAY, format, 1, 1);
            assert_true(pipes[i]->copy(pipes[i], destination, 0, (int32_t[]){1, 2, 2}, source, 0,
                                       &(pipe_box){3, 1, 1, 9, 7, 2}));
            pipe_resource_release(source);
            take_picture(pipes[i], destination, 0, &pictures[i]);
        }
        expect_alike(pictures, format_describe(format)->has_depth ? 1e-7f : 0, format_describe(format)->name);
    }
}

static void depths_of_24_bits_survive_being_stored_as_floats(void **state)
{
    rig *r = *state;
    pipe_context *pipe = r->vulkan;
    r->screen->formats[FORMAT_Z24_UNORM_S8_UINT] = r->screen->formats[FORMAT_Z32_FLOAT_S8X24_UINT];
    pipe_resource *texture = create(pipe, PIPE_TARGET_2D, FORMAT_Z24_UNORM_S8_UINT, 1, 1);
    uint32_t pixels[PIXELS];
    for (uint32_t i = 0; i < PIXELS; i++)
        pixels[i] = i * 0x9e3779b9u - 1;

    pipe_mapping mapping = {.resource = texture, .box = pipe_level_box(texture, 0), .flags = PIPE_MAP_WRITE};
    assert_true(pipe->map(pipe, &mapping));
    memcpy(mapping.data, pixels, sizeof(pixels));
    pipe->unmap(pipe, &mapping);
    mapping.flags = PIPE_MAP_READ;
    assert_true(pipe->map(pipe, &mapping));
    assert_memory_equal(mapping.data, pixels, sizeof(pixels));
    pipe->unmap(pipe, &mapping);
    pipe_resource_release(texture);
}

static void mipmaps_are_averages(void **state)
{
    rig *r = *state;
    pipe_context *pipes[] = {r->vulkan, r->cpu};
    const struct {
        pixel_format format;
        pipe_target target;
        float tolerance;
    } cases[] = {
        {FORMAT_R8G8B8A8_SRGB, PIPE_TARGET_2D_ARRAY, 0.02f}, {FORMAT_R8A8_UNORM, PIPE_TARGET_1D, 0.02f},
        {FORMAT_R9G9B9E5_FLOAT, PIPE_TARGET_3D, 0.02f},      {FORMAT_Z32_FLOAT, PIPE_TARGET_2D_ARRAY, 0.02f},
        {FORMAT_R32G32_FLOAT, PIPE_TARGET_1D, 1e-6f},        {FORMAT_R32G32_FLOAT, PIPE_TARGET_2D, 1e-6f},
        {FORMAT_R32G32_FLOAT, PIPE_TARGET_3D, 1e-6f},        {FORMAT_R16_SNORM, PIPE_TARGET_3D, 7e-5f},
    };
    /* As on phones. */
    vulkan_format *formats = r->screen->formats;
    formats[FORMAT_R32G32_FLOAT].image_features &= ~VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
    formats[FORMAT_R32G32B32A32_FLOAT].image_features &= ~VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
    formats[FORMAT_R16_SNORM].image_features &=
        ~(VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT | VK_FORMAT_FEATURE_BLIT_DST_BIT);
    for (unsigned row = 0; row < ARRAY_SIZE(cases); row++) {
        picture pictures[2];
        for (unsigned i = 0; i < 2; i++) {
            pipe_resource *texture = create_filled(pipes[i], cases[row].target, cases[row].format, 3);
            const pipe_surface base = {texture, cases[row].format, 0, 0, texture->desc.depth};
            assert_true(pipes[i]->generate_mipmaps(pipes[i], &base, 2));
            take_picture(pipes[i], texture, 2, &pictures[i]);
        }
        expect_alike(pictures, cases[row].tolerance, format_describe(cases[row].format)->name);
    }
}

static void mipmaps_take_the_format_of_a_view(void **state)
{
    rig *r = *state;
    pipe_context *pipes[] = {r->vulkan, r->cpu};
    const pipe_target targets[] = {PIPE_TARGET_2D_ARRAY, PIPE_TARGET_3D};
    for (unsigned row = 0; row < ARRAY_SIZE(targets); row++) {
        picture pictures[2];
        for (unsigned i = 0; i < 2; i++) {
            pipe_resource *texture = create_filled(pipes[i], targets[row], FORMAT_R8G8B8A8_UNORM, 2);
            uint32_t first_layer = targets[row] == PIPE_TARGET_2D_ARRAY;
            const pipe_surface base = {texture, FORMAT_R8G8B8A8_SRGB, 0, first_layer,
                                       texture->desc.depth - first_layer};
            assert_true(pipes[i]->generate_mipmaps(pipes[i], &base, 1));
            take_picture(pipes[i], texture, 1, &pictures[i]);
        }
        expect_alike(pictures, 0.02f, "sRGB view");
    }
}

typedef struct blit_case {
    const char *name;
    pipe_target source_target;
    pixel_format source_format;
    /* FORMAT_NONE blits within the source. */
    pixel_format destination_format;
    unsigned destination_samples;
    pipe_rect from;
    pipe_rect to;
    pipe_filter filter;
} blit_case;

static const blit_case blit_cases[] = {
    {"a shift", PIPE_TARGET_2D, FORMAT_R8G8B8A8_UNORM, FORMAT_R8G8B8A8_UNORM, 1, {-2, 3, 9, 20}, {1, 0, 12, 17}, 0},
    {"a scroll", PIPE_TARGET_2D, FORMAT_R8G8B8A8_UNORM, FORMAT_NONE, 1, {0, 0, 16, 14}, {0, 2, 16, 16}, 0},
    {"a mirror", PIPE_TARGET_2D_ARRAY, FORMAT_R8G8B8X8_UNORM, FORMAT_R8A8_UNORM, 1, {16, 0, 0, 16}, {0, 16, 16, 0}, 0},
    {"a filter", PIPE_TARGET_3D, FORMAT_R8G8B8A8_UNORM, FORMAT_R9G9B9E5_FLOAT, 1, {0, 0, 8, 8}, {0, 0, 16, 16}, 1},
    {"integers", PIPE_TARGET_1D, FORMAT_R8G8_SINT, FORMAT_R32_SINT, 1, {0, 0, 8, 1}, {0, 0, 16, 5}, 0},
    {"samples", PIPE_TARGET_2D, FORMAT_R8G8B8A8_UNORM, FORMAT_R8G8B8A8_UNORM, 4, {0, 0, 16, 16}, {0, 0, 16, 16}, 0},
    {"depth", PIPE_TARGET_2D, FORMAT_Z24_UNORM_S8_UINT, FORMAT_Z24_UNORM_S8_UINT, 4, {0, 8, 16, 16}, {0, 16, 16, 0}, 0},
};

static void run_blit(pipe_context *pipe, const blit_case *row, picture *result)
{
    pipe_resource *source = create_filled(pipe, row->source_target, row->source_format, 1);
    pipe_resource *destination = NULL;
    if (row->destination_format == FORMAT_NONE)
        pipe_resource_assign(&destination, source);
    else
        destination = create(pipe, PIPE_TARGET_2D, row->destination_format, 1, row->destination_samples);
    bool is_depth = format_describe(row->source_format)->has_depth;
    const pipe_blit blit = {
        .source = surface_of(source, 0),
        .destination = surface_of(destination, 0),
        .source_rect = row->from,
        .destination_rect = row->to,
        .scissor = {1, 1, 100, 15},
        .aspects = is_depth ? PIPE_ASPECT_DEPTH | PIPE_ASPECT_STENCIL : PIPE_ASPECT_COLOR,
        .filter = row->filter,
    };
    assert_true(pipe->blit(pipe, &blit));
    pipe_resource_release(source);
    take_picture(pipe, destination, 0, result);
}

static void blits_clip_scale_convert_and_resolve(void **state)
{
    rig *r = *state;
    for (const blit_case *row = blit_cases; row < blit_cases + ARRAY_SIZE(blit_cases); row++) {
        picture pictures[2];
        run_blit(r->vulkan, row, &pictures[0]);
        run_blit(r->cpu, row, &pictures[1]);
        expect_alike(pictures, row->filter == PIPE_FILTER_LINEAR ? 0.01f : 1e-6f, row->name);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(every_format_keeps_what_is_written_and_copied, rig_open, rig_close),
        cmocka_unit_test_setup_teardown(depths_of_24_bits_survive_being_stored_as_floats, rig_open, rig_close),
        cmocka_unit_test_setup_teardown(mipmaps_are_averages, rig_open, rig_close),
        cmocka_unit_test_setup_teardown(mipmaps_take_the_format_of_a_view, rig_open, rig_close),
        ON_BOTH_DEVICES(blits_clip_scale_convert_and_resolve),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
