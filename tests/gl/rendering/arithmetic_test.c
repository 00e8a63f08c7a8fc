/* Filtering and blending work on integers. These compare them with the specification's equations, in floats. */
#include <math.h>

#include "tests/gl/rendering/canvas.h"

#define TEXTURE_WIDTH 7
#define TEXTURE_HEIGHT 5
#define BORDER 200

static canvas_image image;
static uint8_t texels[TEXTURE_HEIGHT][TEXTURE_WIDTH][4];

/* GL 4.6, table 8.20. The border is -1. */
static int wrap_index(GLenum wrap, int index, int size)
{
    int in_two_periods = (index % (2 * size) + 2 * size) % (2 * size);
    if (wrap == GL_REPEAT)
        return in_two_periods % size;
    if (wrap == GL_MIRRORED_REPEAT)
        return in_two_periods < size ? in_two_periods : 2 * size - 1 - in_two_periods;
    if (wrap == GL_CLAMP_TO_EDGE)
        return CLAMP(index, 0, size - 1);
    return index >= 0 && index < size ? index : -1;
}

static float filter(GLenum wrap, float u, float v, unsigned channel)
{
    float sum = 0;
    for (int tap = 0; tap < 4; tap++) {
        float x = floorf(u - 0.5f) + (float)(tap & 1);
        float y = floorf(v - 0.5f) + (float)(tap >> 1);
        int column = wrap_index(wrap, (int)x, TEXTURE_WIDTH);
        int row = wrap_index(wrap, (int)y, TEXTURE_HEIGHT);
        float value = column < 0 || row < 0 ? BORDER : (float)texels[row][column][channel];
        sum += value * (1 - fabsf(u - 0.5f - x)) * (1 - fabsf(v - 0.5f - y));
    }
    return sum;
}

static void check_filtering(GLenum wrap, unsigned channels)
{
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, (GLint)wrap);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, (GLint)wrap);
    canvas_fill((float[4]){0});
    canvas_read(&image);
    for (int y = 0; y < CANVAS_HEIGHT; y++) {
        for (int x = 0; x < CANVAS_WIDTH; x++) {
            /* Every eighth pixel is at a texel's centre, and must give just that texel. */
            float tolerance = x % 8 == 4 && y % 8 == 4 ? 0 : 1;
            for (unsigned i = 0; i < channels; i++)
                assert_true(fabsf(image.pixels[y][x][i] - filter(wrap, (float)x / 8 - 9, (float)y / 8 - 7, i)) <=
                            tolerance);
        }
    }
}

static void filters_every_wrap_mode_and_texel_size(UNUSED void **state)
{
    static const struct {
        GLint format;
        unsigned channels;
    } formats[] = {{GL_RGBA8, 4}, {GL_LUMINANCE8, 1}, {GL_LUMINANCE8_ALPHA8, 1}, {GL_RGBA16, 4}};
    static const GLenum wraps[] = {GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_BORDER};
    uint32_t seed = 1;
    for (size_t i = 0; i < sizeof(texels); i++)
        ((uint8_t *)texels)[i] = (uint8_t)(canvas_random(&seed) * 256);

    canvas_bind();
    canvas_program("gl_FragColor = texture2D(image, (floor(gl_FragCoord.xy) / 8.0 - vec2(9, 7)) / vec2(7, 5));");
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    const float border = BORDER / 255.0f;
    glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, (float[]){border, border, border, border});
    for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
        glTexImage2D(GL_TEXTURE_2D, 0, formats[i].format, TEXTURE_WIDTH, TEXTURE_HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     texels);
        for (size_t wrap = 0; wrap < ARRAY_SIZE(wraps); wrap++)
            check_filtering(wraps[wrap], formats[i].channels);
    }
}

static const float source[4] = {51 / 255.0f, 230 / 255.0f, 128 / 255.0f, 77 / 255.0f};
static const float target[4] = {190 / 255.0f, 20 / 255.0f, 255 / 255.0f, 160 / 255.0f};
static const float constant[4] = {100 / 255.0f, 0, 210 / 255.0f, 33 / 255.0f};

static const struct {
    const float *operand;
    GLenum factors[2];
    bool is_alpha;
} factor_pairs[] = {
    {(const float[4]){0}, {GL_ZERO, GL_ONE}, false},
    {source, {GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR}, false},
    {source, {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA}, true},
    {target, {GL_DST_COLOR, GL_ONE_MINUS_DST_COLOR}, false},
    {target, {GL_DST_ALPHA, GL_ONE_MINUS_DST_ALPHA}, true},
    {constant, {GL_CONSTANT_COLOR, GL_ONE_MINUS_CONSTANT_COLOR}, false},
    {constant, {GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA}, true},
};

#define FACTOR_COUNT (2 * ARRAY_SIZE(factor_pairs))

static GLenum factor_name(size_t factor)
{
    return factor_pairs[factor / 2].factors[factor % 2];
}

static float factor_value(size_t factor, unsigned channel)
{
    float value = factor_pairs[factor / 2].operand[factor_pairs[factor / 2].is_alpha ? 3 : channel];
    return factor % 2 ? 1 - value : value;
}

static void blends_with_every_pair_of_factors(UNUSED void **state)
{
    canvas_bind();
    canvas_program("gl_FragColor = shade;");
    glEnable(GL_BLEND);
    glBlendColor(constant[0], constant[1], constant[2], constant[3]);
    glClearColor(target[0], target[1], target[2], target[3]);
    for (size_t pair = 0; pair < FACTOR_COUNT * FACTOR_COUNT; pair++) {
        /* Alpha has the two factors the other way round. */
        size_t factors[2] = {pair / FACTOR_COUNT, pair % FACTOR_COUNT};
        glBlendFuncSeparate(factor_name(factors[0]), factor_name(factors[1]), factor_name(factors[1]),
                            factor_name(factors[0]));
        glClear(GL_COLOR_BUFFER_BIT);
        canvas_fill(source);
        uint32_t pixel = fixture_pixel(9, 9);
        for (unsigned i = 0; i < 4; i++) {
            float sum = source[i] * factor_value(factors[i == 3], i) + target[i] * factor_value(factors[i != 3], i);
            assert_float_equal((float)(pixel >> (24 - 8 * i) & 0xff), MIN(sum, 1) * 255, 1);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(filters_every_wrap_mode_and_texel_size, compatibility),
        gl_test(blends_with_every_pair_of_factors, compatibility),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
