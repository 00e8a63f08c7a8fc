#include <stdio.h>

#include "tests/gl/fixture.h"

/* Binds a texture of one red byte for each texel. */
static void bind_reds(GLsizei width, GLsizei height, const uint8_t *reds)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, width, height, 0, GL_RED, GL_UNSIGNED_BYTE, reds);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
}

/* What pixel (x, 0) gets from an expression in `image` and `images`, which are on units 0 and 1 to 3. */
static uint32_t evaluate_at(int x, const char *expression)
{
    char source[512];
    snprintf(source, sizeof(source),
             "#version 430 compatibility\nuniform sampler2D image; layout(binding = 1) uniform sampler2D images[3];"
             "void main() { gl_FragColor = %s; }",
             expression);
    fixture_program("#version 430 compatibility\nin vec4 position; void main() { gl_Position = position; }", source);
    fixture_draw_rect(-1, -1, 1, 1, 0);
    return fixture_pixel(x, 0);
}

static uint32_t evaluate(const char *expression)
{
    return evaluate_at(0, expression);
}

static void anisotropy_keeps_the_short_axis_sharp(UNUSED void **state)
{
    enum {
        SIDE = 16
    };
    /* Rows are dark and bright in turn. The bright ones have two shades, which only several probes average. */
    uint8_t reds[SIDE][SIDE];
    for (unsigned i = 0; i < SIDE * SIDE; i++)
        reds[i / SIDE][i % SIDE] = i / SIDE % 2 ? 0 : i % SIDE < 6 ? 240 : 160;
    bind_reds(SIDE, SIDE, reds[0]);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    const char *lookup = "textureGrad(image, vec2(0.5, 0.5 / 16), vec2(0.5, 0), vec2(0, 1.0 / 16))";
    assert_in_range(evaluate(lookup) >> 24, 80, 110);
    glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY, 16);
    assert_int_equal(evaluate(lookup) >> 24, 180);
    assert_int_equal(evaluate("texture(image, vec2(0.25, 0) + gl_FragCoord.xy * vec2(0.5, 1.0 / 16))") >> 24, 180);
}

static void reductions_skip_texels_without_weight(UNUSED void **state)
{
    bind_reds(2, 2, (const uint8_t[]){40, 30, 10, 90});
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_REDUCTION_MODE_ARB, GL_MIN);
    assert_int_equal(evaluate("texture(image, vec2(0.5))") >> 24, 10);
    assert_int_equal(evaluate("texture(image, vec2(0.5, 0.25))") >> 24, 30);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_REDUCTION_MODE_ARB, GL_MAX);
    assert_int_equal(evaluate("texture(image, vec2(0.5))") >> 24, 90);
}

/* The load of two byte-sized taps brings the next two texels along. */
static void texels_after_the_taps_do_not_count(UNUSED void **state)
{
    const char *lookup = "texture(image, vec2(0.25, 0.5))";
    bind_reds(4, 1, (const uint8_t[]){20, 60, 255, 255});
    assert_int_equal(evaluate(lookup), 0x280000ff);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8_SNORM, 4, 1, 0, GL_RED, GL_BYTE, (const int8_t[]){127, -25, 99, 99});
    assert_int_equal(evaluate(lookup), 0x660000ff);
}

static void gathers_follow_mirrors_and_borders(UNUSED void **state)
{
    bind_reds(2, 2, (const uint8_t[]){1, 2, 3, 4});
    assert_int_equal(evaluate("textureGather(image, vec2(0.5))"), 0x03040201);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_MIRRORED_REPEAT);
    assert_int_equal(evaluate("textureGather(image, vec2(1.5, 0.5))"), 0x04030102);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
    assert_int_equal(evaluate("textureGather(image, vec2(0, 0.5))"), 0x00030100);
    assert_int_equal(evaluate("textureGather(image, vec2(-3, 0.5))"), 0);
    assert_int_equal(evaluate("textureGather(images[0], vec2(0), 3)"), WHITE);
}

static void a_mirror_has_a_border_only_at_its_far_edge(UNUSED void **state)
{
    bind_reds(2, 1, (const uint8_t[]){200, 100});
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_MIRROR_CLAMP_EXT);
    assert_int_equal(evaluate("texture(image, vec2(0))") >> 24, 200);
    assert_int_equal(evaluate("texture(image, vec2(-5))") >> 24, 50);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_MIRROR_CLAMP_TO_BORDER_EXT);
    assert_int_equal(evaluate("texture(image, vec2(-5))") >> 24, 0);
}

static void an_index_chooses_among_unlike_units(UNUSED void **state)
{
    glActiveTexture(GL_TEXTURE1);
    bind_reds(1, 1, (const uint8_t[]){11});
    glActiveTexture(GL_TEXTURE3);
    bind_reds(1, 1, (const uint8_t[]){33});
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_G, GL_ONE);
    const uint32_t expected[] = {0x0b0000ff, 0x000000ff, 0x21ff00ff};
    for (int x = 0; x < 3; x++)
        assert_int_equal(evaluate_at(x, "texture(images[int(gl_FragCoord.x)], vec2(0.5))"), expected[x]);
}

static void a_fetch_always_decodes_srgb(UNUSED void **state)
{
    bind_reds(1, 1, NULL);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SR8_EXT, 1, 1, 0, GL_RED, GL_UNSIGNED_BYTE, (const uint8_t[]){188});
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SRGB_DECODE_EXT, GL_SKIP_DECODE_EXT);
    assert_int_equal(evaluate("texture(image, vec2(0))") >> 24, 188);
    assert_int_equal(evaluate("texelFetch(image, ivec2(0), 0)") >> 24, 128);
}

#define NOISE_SIDE 24

static void bind_noise(void)
{
    uint32_t texels[NOISE_SIDE * NOISE_SIDE];
    for (uint32_t i = 0; i < ARRAY_SIZE(texels); i++)
        texels[i] = (i * i + 1) * 0x9e3779b1u;
    bind_reds(1, 1, NULL);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, NOISE_SIDE, NOISE_SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
}

static void draw_with_wrap(GLint wrap, uint32_t pixels[FIXTURE_SIZE][FIXTURE_SIZE])
{
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
    /* The diagonal misses the target, so that spans cover it. */
    fixture_draw_rect(-1, -9, 9, 2, 0);
    glReadPixels(0, 0, FIXTURE_SIZE, FIXTURE_SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

/* Only a clamped texture may be read by rows. A mirror gives the same texels where coordinates are not negative. */
static void upright_pictures_give_the_texels_of_the_general_code(UNUSED void **state)
{
    static const char *const lookups[] = {
        "texture(image, gl_FragCoord.xy / 24)",
        "texture(image, gl_FragCoord.xy * vec2(0.017, 0.09) + 0.6)",
        "texture(image, gl_FragCoord.xy * vec2(0.055, -0.03) + vec2(0, 1))",
        "texture(image, gl_FragCoord.xy * vec2(-0.01, 0.03) + vec2(1, 0))",
        "texture(image, gl_FragCoord.xy * 0.03 + gl_FragCoord.yx * 0.002)",
    };
    bind_noise();
    for (unsigned i = 0; i < 2 * ARRAY_SIZE(lookups); i++) {
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, i % 2 ? GL_LINEAR : GL_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, i % 2 ? GL_LINEAR : GL_NEAREST);
        evaluate(lookups[i / 2]);
        uint32_t clamped[FIXTURE_SIZE][FIXTURE_SIZE];
        uint32_t mirrored[FIXTURE_SIZE][FIXTURE_SIZE];
        draw_with_wrap(GL_CLAMP_TO_EDGE, clamped);
        draw_with_wrap(GL_MIRROR_CLAMP_TO_EDGE, mirrored);
        assert_int_not_equal(clamped[0][0], clamped[FIXTURE_SIZE / 2][FIXTURE_SIZE / 2]);
        assert_memory_equal(clamped, mirrored, sizeof(clamped));
    }
}

static void each_lane_reaches_any_level(UNUSED void **state)
{
    enum {
        LEVELS = 12,
        RED_STEP = 20
    };
    static uint8_t reds[1 << (LEVELS - 1)];
    bind_reds(1, 1, NULL);
    for (int level = 0; level < LEVELS; level++) {
        memset(reds, RED_STEP * level, sizeof(reds));
        glTexImage2D(GL_TEXTURE_2D, level, GL_R8, sizeof(reds) >> level, 1, 0, GL_RED, GL_UNSIGNED_BYTE, reds);
    }
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);

    evaluate("textureLod(image, vec2(0.3), gl_FragCoord.x)");
    for (int x = 0; x <= LEVELS; x++)
        assert_int_equal(fixture_pixel(x, 0) >> 24, MIN(RED_STEP * x + RED_STEP / 2, RED_STEP * (LEVELS - 1)));
    evaluate("textureGrad(image, vec2(0.3), vec2(exp2(gl_FragCoord.x - 11.25), 0), vec2(0))");
    for (int x = 0; x <= LEVELS; x++)
        assert_int_equal(fixture_pixel(x, 0) >> 24, MIN(RED_STEP * x + RED_STEP / 4, RED_STEP * (LEVELS - 1)));
    evaluate("vec4(textureSize(image, int(gl_FragCoord.x) + 4).x / 255.0)");
    for (int x = 0; x < LEVELS - 4; x++)
        assert_int_equal(fixture_pixel(x, 0) >> 24, 128 >> x);
}

static void an_infinite_level_without_weight_does_not_count(UNUSED void **state)
{
    bind_reds(1, 1, NULL);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, 2, 1, 0, GL_RED, GL_FLOAT, (const float[]){0.2f, 0.2f});
    glTexImage2D(GL_TEXTURE_2D, 1, GL_R32F, 1, 1, 0, GL_RED, GL_FLOAT, (const float[]){__builtin_inff()});
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    assert_int_equal(evaluate("textureLod(image, vec2(0.5), floor(gl_FragCoord.x) / 2)") >> 24, 51);
}

/* Such sums stay on the scale of bytes, and are never divided by 255. */
static void sums_of_texels_round_and_clamp(UNUSED void **state)
{
    bind_reds(2, 1, (const uint8_t[]){200, 51});
    assert_int_equal(evaluate("texture(image, vec2(0.25)) * 0.3 + texture(image, vec2(0.75)) * 0.4") >> 24, 80);
    assert_int_equal(evaluate("texture(image, vec2(0.25)) * texture(image, vec2(0.75))") >> 24, 40);
    assert_int_equal(evaluate("texture(image, vec2(0.75)) - texture(image, vec2(0.25))") >> 24, 0);
    assert_int_equal(evaluate("texture(image, vec2(0.25)) * (gl_FragCoord.x + 1e9)") >> 24, 255);
    assert_int_equal(evaluate("clamp(texture(image, vec2(0.25)) * 2.0, 0.0, 1.0) * 0.2") >> 24, 51);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(anisotropy_keeps_the_short_axis_sharp, compatibility),
        gl_test(reductions_skip_texels_without_weight, compatibility),
        gl_test(texels_after_the_taps_do_not_count, compatibility),
        gl_test(gathers_follow_mirrors_and_borders, compatibility),
        gl_test(a_mirror_has_a_border_only_at_its_far_edge, compatibility),
        gl_test(an_index_chooses_among_unlike_units, compatibility),
        gl_test(a_fetch_always_decodes_srgb, compatibility),
        gl_test(upright_pictures_give_the_texels_of_the_general_code, compatibility),
        gl_test(each_lane_reaches_any_level, compatibility),
        gl_test(an_infinite_level_without_weight_does_not_count, compatibility),
        gl_test(sums_of_texels_round_and_clamp, compatibility),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
