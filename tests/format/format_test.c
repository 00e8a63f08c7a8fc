#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>

#include "format/format.h"
#include "format/srgb.h"

#define ROW_PIXELS 37
#define MAX_PIXEL_BYTES 32

static bool is_plain_color(const format_info *info)
{
    return info->block_bytes && info->layout == FORMAT_LAYOUT_PLAIN && !info->has_depth && !info->has_stencil;
}

static void fill_randomly(uint8_t *bytes, size_t size)
{
    static uint32_t seed = 1;
    for (size_t i = 0; i < size; i++) {
        seed = seed * 1664525 + 1013904223;
        bytes[i] = seed >> 24;
    }
}

static uint32_t pack_word(pixel_format format, color_value color)
{
    uint32_t word = 0;
    format_pack_colors(format, &word, &color, 1);
    return word;
}

static void names_list_channels_from_the_lowest_bit(UNUSED void **state)
{
    color_value orange = {{1, 0.5f, 0, 1}};
    assert_int_equal(pack_word(FORMAT_R8G8B8A8_UNORM, orange), 0xff0080ff);
    assert_int_equal(pack_word(FORMAT_B8G8R8X8_UNORM, orange), 0xffff8000);
    assert_int_equal(pack_word(FORMAT_B5G6R5_UNORM, orange), 0xfc00);
    assert_int_equal(pack_word(FORMAT_R8A8_SNORM, (color_value){{-1, 0, 0, 1}}), 0x7f81);
    assert_int_equal(format_find_array(CHANNEL_SSCALED, 16, 3), FORMAT_R16G16B16_SSCALED);
    assert_int_equal(format_find_array(CHANNEL_FLOAT, 8, 1), FORMAT_NONE);
}

static void packing_clamps(UNUSED void **state)
{
    assert_int_equal(pack_word(FORMAT_R8G8B8A8_UNORM, (color_value){{-1, 2, NAN, INFINITY}}), 0xff00ff00);
    assert_int_equal(pack_word(FORMAT_R8G8_SINT, (color_value){.i = {-500, 500}}), 0x7f80);
    assert_int_equal(pack_word(FORMAT_R32_UNORM, (color_value){{2}}), UINT32_MAX);
    assert_int_equal(pack_word(FORMAT_R11G11B10_FLOAT, (color_value){{-1, 1e10f, 1}}), 0x7bfu << 11 | 0x1e0u << 22);
}

static void zero_and_one_are_exact_in_every_format(UNUSED void **state)
{
    for (pixel_format format = 1; format < FORMAT_COUNT; format++) {
        const format_info *info = format_describe(format);
        if (info->is_integer || (!is_plain_color(info) && info->layout != FORMAT_LAYOUT_SHARED_EXPONENT))
            continue;
        color_value colors[2] = {{{0, 0, 0, 0}}, {{1, 1, 1, 1}}};
        uint8_t pixels[2 * MAX_PIXEL_BYTES];
        format_pack_colors(format, pixels, colors, 2);
        format_unpack_colors(format, colors, pixels, 2);
        for (unsigned c = 0; c < 4; c++) {
            if (info->swizzle[c] <= SWIZZLE_W && (colors[0].f[c] != 0 || colors[1].f[c] != 1))
                fail_msg("%s gives %a and %a", info->name, colors[0].f[c], colors[1].f[c]);
        }
    }
}

static void every_16_bit_value_survives_floats(UNUSED void **state)
{
    for (uint32_t value = 0; value <= UINT16_MAX; value++) {
        color_value color;
        format_unpack_colors(FORMAT_R16_UNORM, &color, &value, 1);
        assert_int_equal(pack_word(FORMAT_R16_UNORM, color), value);
    }
}

static void srgb_encoding_gives_the_nearest_code(UNUSED void **state)
{
    for (unsigned code = 0; code <= UINT8_MAX; code++)
        assert_int_equal(srgb_encode(srgb_decode_table[code]), code);
    for (uint32_t bits = 0; bits <= float_to_bits(1); bits += 4099) {
        double linear = bits_to_float(bits);
        double exact = 255 * (linear < 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055);
        assert_true(fabs(srgb_encode((float)linear) - exact) < 0.5001);
    }
    assert_int_equal(srgb_encode(NAN), 0);
    assert_int_equal(srgb_encode(INFINITY), UINT8_MAX);
}

static void check_conversion(pixel_format to, pixel_format from, const uint8_t swizzles[4])
{
    uint8_t source[ROW_PIXELS * MAX_PIXEL_BYTES];
    uint8_t converted[sizeof(source)] = {0};
    uint8_t expected[sizeof(source)] = {0};
    color_value colors[ROW_PIXELS];
    fill_randomly(source, sizeof(source));
    format_unpack_colors(from, colors, source, ROW_PIXELS);
    format_swizzle_colors(colors, ROW_PIXELS, swizzles, format_describe(from)->is_integer);
    format_pack_colors(to, expected, colors, ROW_PIXELS);
    format_convert_swizzled(&(pixel_rows){to, converted, 0}, &(pixel_rows){from, source, 0}, ROW_PIXELS, 1, swizzles);
    if (memcmp(converted, expected, sizeof(expected)) != 0)
        fail_msg("%s to %s differs", format_describe(from)->name, format_describe(to)->name);
}

/* Floats would round the wider ones, and signed formats have two spellings of -1. */
static bool survives_unpacking(const format_info *info)
{
    const format_channel *channel = &info->channels[0];
    return is_plain_color(info) &&
           (channel->type == CHANNEL_UINT || (channel->type == CHANNEL_UNORM && channel->bits < 32));
}

static void fast_paths_give_the_bits_of_the_slow_one(UNUSED void **state)
{
    static const uint8_t luminance[] = {SWIZZLE_X, SWIZZLE_X, SWIZZLE_X, SWIZZLE_ONE};
    for (pixel_format to = 1; to < FORMAT_COUNT; to++) {
        for (pixel_format from = 1; from < FORMAT_COUNT; from++) {
            if (!survives_unpacking(format_describe(to)) || !survives_unpacking(format_describe(from)) ||
                format_describe(to)->is_integer != format_describe(from)->is_integer)
                continue;
            check_conversion(to, from, luminance);
            if (to != from)
                check_conversion(to, from, SWIZZLES_IDENTITY);
        }
    }
}

static void integers_clamp_across_signs(UNUSED void **state)
{
    int32_t negative = -5;
    uint32_t huge = UINT32_MAX;
    uint8_t result = 1;
    format_convert(&(pixel_rows){FORMAT_R8_UINT, &result, 0}, &(pixel_rows){FORMAT_R32_SINT, &negative, 0}, 1, 1);
    assert_int_equal(result, 0);
    format_convert(&(pixel_rows){FORMAT_R8_SINT, &result, 0}, &(pixel_rows){FORMAT_R32_UINT, &huge, 0}, 1, 1);
    assert_int_equal(result, INT8_MAX);
}

static void depth_keeps_every_bit_and_the_stencil(UNUSED void **state)
{
    uint32_t client = 0xfffffe12;
    uint32_t stored = 0;
    pixel_rows rows = {FORMAT_Z24_UNORM_S8_UINT, &stored, 0};
    format_convert(&rows, &(pixel_rows){FORMAT_S8_UINT_Z24_UNORM, &client, 0}, 1, 1);
    assert_int_equal(stored, 0x12fffffe);
    format_pack_depth(rows.format, &stored, &(float){0.25f}, 1);
    assert_int_equal(stored, 0x12400000);
}

static void decode_block(pixel_format format, const uint8_t *block, uint32_t texels[16])
{
    format_convert(&(pixel_rows){FORMAT_R8G8B8A8_UNORM, texels, 16}, &(pixel_rows){format, (void *)block, 0}, 4, 4);
}

static void s3tc_blocks_decode(UNUSED void **state)
{
    uint32_t texels[16];
    decode_block(FORMAT_BC1_RGBA_UNORM, (const uint8_t[8]){0x00, 0xf8, 0x1f, 0x00, 0xe4}, texels);
    assert_memory_equal(texels, ((uint32_t[]){0xff0000ff, 0xffff0000, 0xff5500aa, 0xffaa0055}), 16);
    decode_block(FORMAT_BC1_RGBA_UNORM, (const uint8_t[8]){0x1f, 0x00, 0x00, 0xf8, 0xe4}, texels);
    assert_memory_equal(texels, ((uint32_t[]){0xffff0000, 0xff0000ff, 0xff7f007f, 0}), 16);
}

static void etc_blocks_decode(UNUSED void **state)
{
    /* Red 0x88 on the left and 0x44 on the right, with table 0: the first texel adds 8, and the rest add 2. */
    uint32_t texels[16];
    decode_block(FORMAT_ETC2_RGB_UNORM, (const uint8_t[8]){0x84, 0, 0, 0, 0, 0, 0, 1}, texels);
    assert_memory_equal(texels, ((uint32_t[]){0xff080890, 0xff02028a, 0xff020246, 0xff020246}), 16);
}

static void encoders_keep_a_ramp_of_any_size(UNUSED void **state)
{
    enum {
        WIDTH = 7,
        HEIGHT = 5
    };
    uint8_t image[HEIGHT][WIDTH][4];
    for (unsigned i = 0; i < WIDTH * HEIGHT; i++)
        memcpy(image[i / WIDTH][i % WIDTH], (uint8_t[]){i % WIDTH * 30, 250 - i % WIDTH * 30, 64, 255}, 4);
    for (pixel_format format = 1; format < FORMAT_COUNT; format++) {
        /* BC6H's steps are logarithmic. */
        const format_info *info = format_describe(format);
        if (!format_can_encode(format) || info->is_srgb || info->channels[0].type == CHANNEL_FLOAT)
            continue;
        uint8_t blocks[2][2][16];
        uint8_t decoded[HEIGHT][WIDTH][4];
        pixel_rows compressed = {format, blocks, sizeof(blocks[0])};
        format_convert(&compressed, &(pixel_rows){FORMAT_R8G8B8A8_UNORM, image, sizeof(image[0])}, WIDTH, HEIGHT);
        format_convert(&(pixel_rows){FORMAT_R8G8B8A8_UNORM, decoded, sizeof(image[0])}, &compressed, WIDTH, HEIGHT);
        for (unsigned i = 0; i < WIDTH * HEIGHT; i++)
            assert_in_range(decoded[i / WIDTH][i % WIDTH][0] + 8, i % WIDTH * 30, i % WIDTH * 30 + 16);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_list_channels_from_the_lowest_bit),
        cmocka_unit_test(packing_clamps),
        cmocka_unit_test(zero_and_one_are_exact_in_every_format),
        cmocka_unit_test(every_16_bit_value_survives_floats),
        cmocka_unit_test(srgb_encoding_gives_the_nearest_code),
        cmocka_unit_test(fast_paths_give_the_bits_of_the_slow_one),
        cmocka_unit_test(integers_clamp_across_signs),
        cmocka_unit_test(depth_keeps_every_bit_and_the_stencil),
        cmocka_unit_test(s3tc_blocks_decode),
        cmocka_unit_test(etc_blocks_decode),
        cmocka_unit_test(encoders_keep_a_ramp_of_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
