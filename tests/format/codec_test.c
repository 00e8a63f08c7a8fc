#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "format/block_bits.h"
#include "format/format.h"

#define MAX_SIDE 12
#define MAGENTA 0xffff00ff

/* Rows are MAX_SIDE apart, and a texel is 0xAABBGGRR. */
static void decode(pixel_format format, block_bits bits, uint32_t texels[MAX_SIDE][MAX_SIDE])
{
    const format_info *info = format_describe(format);
    format_convert(&(pixel_rows){FORMAT_R8G8B8A8_UNORM, texels, sizeof(texels[0])}, &(pixel_rows){format, &bits, 0},
                   info->block_width, info->block_height);
}

static void astc_interpolates_its_weight_grid(UNUSED void **state)
{
    /* 4x4 weights of two bits, and one partition of luminance from 0 to 255. Only the last weight is not 0. */
    block_writer writer = {0};
    block_put(&writer, 0x42, 11);
    block_put(&writer, 0, 2 + 4 + 8);
    block_put(&writer, UINT8_MAX, 8);
    writer.bits |= (block_bits)3 << (BLOCK_BITS - 32);
    uint32_t texels[MAX_SIDE][MAX_SIDE];
    decode(FORMAT_ASTC_4X4_UNORM, writer.bits, texels);
    assert_int_equal(texels[3][2], 0xff000000);
    assert_int_equal(texels[3][3], 0xffffffff);
    /* The next to last of 8 texels is 9 sixteenths of the way to the last weight. */
    decode(FORMAT_ASTC_8X8_UNORM, writer.bits, texels);
    assert_int_equal(texels[7][6], 0xff8f8f8f);
}

static void astc_marks_illegal_blocks(UNUSED void **state)
{
    const block_bits constant = (block_bits)0x4000300020001000 << 64 | 0xfffffffffffffdfc;
    uint32_t texels[MAX_SIDE][MAX_SIDE];
    decode(FORMAT_ASTC_12X10_UNORM, constant, texels);
    assert_int_equal(texels[9][11], 0x40302010);
    decode(FORMAT_ASTC_12X10_UNORM, constant | BIT(9), texels);
    assert_int_equal(texels[9][11], MAGENTA);
    decode(FORMAT_ASTC_5X4_UNORM, 0, texels);
    assert_int_equal(texels[3][4], MAGENTA);
}

static void bc7_rotates_alpha_into_a_colour(UNUSED void **state)
{
    /* Mode 5, with red and alpha exchanged. All indices take the first endpoint: red 0x7f of 7 bits, and alpha 0x20. */
    block_writer writer = {0};
    block_put(&writer, BIT(5), 6);
    block_put(&writer, 1, 2);
    block_put(&writer, 0x7f, 7);
    writer.length += 5 * 7;
    block_put(&writer, 0x20, 8);
    uint32_t texels[MAX_SIDE][MAX_SIDE];
    decode(FORMAT_BC7_UNORM, writer.bits, texels);
    assert_int_equal(texels[2][1], 0xff000020);
}

static void bc6h_keeps_range_and_sign(UNUSED void **state)
{
    float image[16][3];
    for (unsigned i = 0; i < 16; i++)
        memcpy(image[i], (float[]){1000 + (float)i, -0.01f, 1}, sizeof(image[i]));
    pixel_rows plain = {FORMAT_R32G32B32_FLOAT, image, 4 * sizeof(image[0])};
    pixel_rows compressed = {FORMAT_BC6H_SFLOAT, (uint8_t[16]){0}, 0};
    format_convert(&compressed, &plain, 4, 4);
    format_convert(&plain, &compressed, 4, 4);
    assert_float_equal(image[8][0], 1008, 20);
    assert_float_equal(image[8][1], -0.01f, 0.0004f);
    assert_float_equal(image[8][2], 1, 0.04f);
}

static void any_bits_decode_within_their_block(UNUSED void **state)
{
    block_bits bits = 1;
    for (pixel_format format = 1; format < FORMAT_COUNT; format++) {
        const format_info *info = format_describe(format);
        for (unsigned round = 0; info->decoded && round < 500; round++) {
            uint32_t texels[MAX_SIDE + 1][MAX_SIDE] = {0};
            bits = (bits ^ bits >> 67) * 0xda942042e4dd58b5 + 1;
            decode(format, bits, texels);
            assert_memory_equal(texels[info->block_height], (uint32_t[MAX_SIDE]){0}, sizeof(texels[0]));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(astc_interpolates_its_weight_grid),  cmocka_unit_test(astc_marks_illegal_blocks),
        cmocka_unit_test(bc7_rotates_alpha_into_a_colour),    cmocka_unit_test(bc6h_keeps_range_and_sign),
        cmocka_unit_test(any_bits_decode_within_their_block),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
