/* However the driver queues, defers and overlaps its work, the picture is that of drawing in order. */
#include "tests/gl/rendering/canvas.h"

static canvas_image image;
static canvas_image expected;

static const char costly_shader[] = "vec4 sum = shade;"
                                    "for (float i = 0.0; i < 2.0 + shade.a; i++) sum = fract(sum * 1.7 + dFdx(shade));"
                                    "gl_FragColor = sum;";

static void draw_random_triangles(uint32_t seed, unsigned count, float size)
{
    static canvas_vertex corners[3 * 12000];
    for (size_t i = 0; i < count; i++) {
        float x = canvas_random(&seed) * CANVAS_WIDTH;
        float y = canvas_random(&seed) * CANVAS_HEIGHT;
        for (canvas_vertex *corner = &corners[3 * i]; corner < &corners[3 * i + 3]; corner++) {
            corner->x = x + (canvas_random(&seed) - 0.5f) * size;
            corner->y = y + (canvas_random(&seed) - 0.5f) * size;
            corner->z = canvas_random(&seed);
            for (unsigned channel = 0; channel < 4; channel++)
                corner->color[channel] = canvas_random(&seed);
        }
    }
    canvas_draw(GL_TRIANGLES, corners, (GLsizei)(3 * count));
}

/* It has more triangles and draws than a tile logs at once, a masked draw among the opaque ones, and triangles of all
 * sizes. */
static void draw_mixed_scene(const GLuint programs[2], canvas_image *result)
{
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    for (uint32_t draw = 0; draw < 600; draw++) {
        glUseProgram(programs[draw % 3 == 2]);
        glColorMask(true, draw != 400, true, true);
        draw_random_triangles(draw, draw == 10 ? 12000 : 3, draw == 10 ? 5 : (float)(draw % 7 * 40 + 3));
    }
    canvas_read(result);
}

static void shades_visible_fragments_as_it_shades_all(UNUSED void **state)
{
    canvas_bind();
    GLuint programs[2] = {canvas_program(costly_shader), canvas_program("gl_FragColor = shade;")};
    glEnable(GL_DEPTH_TEST);
    draw_mixed_scene(programs, &image);
    /* This logic op changes nothing, and keeps every draw from hiding another. */
    glEnable(GL_COLOR_LOGIC_OP);
    glLogicOp(GL_COPY);
    draw_mixed_scene(programs, &expected);
    assert_memory_equal(&image, &expected, sizeof(image));
    assert_memory_not_equal(image.pixels[70][100], image.pixels[71][150], 4);
}

/* A shader that may discard has its depth tested late, and runs on quads alone. */
static void tests_depth_late_as_it_does_early(UNUSED void **state)
{
    canvas_bind();
    GLuint early[2] = {canvas_program("gl_FragColor = shade;")};
    GLuint late[2] = {canvas_program("if (shade.a > 1e9) discard; gl_FragColor = shade;"),
                      canvas_program("gl_FragDepth = gl_FragCoord.z; gl_FragColor = shade;")};
    early[1] = early[0];
    glEnable(GL_DEPTH_TEST);
    draw_mixed_scene(early, &expected);
    draw_mixed_scene(late, &image);
    assert_memory_equal(&image, &expected, sizeof(image));
}

static void attach_storage(GLenum attachment, GLenum format, GLsizei samples)
{
    GLuint renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, CANVAS_WIDTH, CANVAS_HEIGHT);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
}

static void resolve_and_read(GLuint resolved, canvas_image *result)
{
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved);
    glBlitFramebuffer(0, 0, CANVAS_WIDTH, CANVAS_HEIGHT, 0, 0, CANVAS_WIDTH, CANVAS_HEIGHT, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, resolved);
    canvas_read(result);
}

/* Each function takes over from another while the tile is in hand. `framebuffers` are the drawn and the resolved. */
static void draw_with_each_depth_function(const GLuint framebuffers[2], canvas_image *result)
{
    static const GLenum functions[] = {GL_GEQUAL, GL_LESS, GL_GREATER, GL_LEQUAL, GL_GREATER};
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[0]);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    for (uint32_t i = 0; i < ARRAY_SIZE(functions); i++) {
        glDepthFunc(functions[i]);
        /* Neighbouring functions draw the same triangles, whose depths are equal. */
        draw_random_triangles(i / 2, 300, 150);
    }
    resolve_and_read(framebuffers[1], result);
}

/* A stencil test that changes nothing sends a draw down the general loop, which has no coarse depth. */
static void tests_depth_in_the_fast_loops_as_in_the_general_one(UNUSED void **state)
{
    static const GLenum formats[] = {GL_DEPTH24_STENCIL8, GL_DEPTH32F_STENCIL8};
    GLuint framebuffers[2];
    canvas_bind();
    glGetIntegerv(GL_FRAMEBUFFER_BINDING, (GLint *)&framebuffers[1]);
    glGenFramebuffers(1, &framebuffers[0]);
    canvas_program(costly_shader);
    glEnable(GL_DEPTH_TEST);
    glClearDepth(0.5);
    glStencilFunc(GL_EQUAL, 0, 0);
    for (GLsizei samples = 0; samples <= 8; samples += 4) {
        for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
            glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[0]);
            attach_storage(GL_COLOR_ATTACHMENT0, GL_RGBA8, samples);
            attach_storage(GL_DEPTH_STENCIL_ATTACHMENT, formats[i], samples);
            glDisable(GL_STENCIL_TEST);
            draw_with_each_depth_function(framebuffers, &image);
            glEnable(GL_STENCIL_TEST);
            draw_with_each_depth_function(framebuffers, &expected);
            assert_memory_equal(&image, &expected, sizeof(image));
            assert_memory_not_equal(image.pixels[70][100], image.pixels[71][150], 4);
        }
    }
}

/* Binds a framebuffer of some samples, and returns the canvas's own. */
static GLuint bind_samples(GLsizei samples)
{
    canvas_bind();
    GLuint resolved = fixture_integer(GL_FRAMEBUFFER_BINDING);
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach_storage(GL_COLOR_ATTACHMENT0, GL_RGBA8, samples);
    attach_storage(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, samples);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    return resolved;
}

/* Runs of opaque and of blended draws, which within a run differ only in a uniform. */
static void draw_layers(GLsizei samples, bool finishes_each, canvas_image *result)
{
    GLuint resolved = bind_samples(samples);
    GLint tint = glGetUniformLocation(fixture_integer(GL_CURRENT_PROGRAM), "tint");
    for (uint32_t draw = 0; draw < 96; draw++) {
        (draw / 6 % 2 ? glEnable : glDisable)(GL_BLEND);
        glDepthMask(draw / 6 % 2 == 0);
        glUniform1f(tint, (float)draw / 96);
        draw_random_triangles(draw, draw % 5 + 1, (float)(draw % 7 * draw % 7 * 90 + 25));
        if (finishes_each)
            glFinish();
    }
    glDepthMask(true);
    resolve_and_read(resolved, result);
}

static void shades_layers_together_as_it_does_one_by_one(UNUSED void **state)
{
    fixture_program("attribute vec3 position; attribute vec4 color; varying vec4 shade;"
                    "void main() { shade = color; gl_Position = vec4(position.xy / 128.0 - 1.0, position.z, 1); }",
                    "varying vec4 shade; uniform float tint; void main() { gl_FragColor = vec4(tint, shade.gba); }");
    glEnable(GL_DEPTH_TEST);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    for (GLsizei samples = 0; samples <= 8; samples = MAX(2 * samples, 2)) {
        draw_layers(samples, false, &image);
        draw_layers(samples, true, &expected);
        assert_memory_equal(&image, &expected, sizeof(image));
        assert_memory_not_equal(image.pixels[70][100], image.pixels[71][150], 4);
    }
}

/* The last row of tiles has no draw, and one tile is left from an earlier scene. */
static void draw_for_resolve(GLsizei samples, bool finishes, canvas_image *result)
{
    GLuint resolved = bind_samples(samples);
    glClearColor(0.2f, 0.4f, 0.6f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 64, 64);
    draw_random_triangles(1, 60, 90);
    glFlush();
    glScissor(64, 0, CANVAS_WIDTH, 128);
    draw_random_triangles(2, 60, 90);
    glDisable(GL_SCISSOR_TEST);
    if (finishes)
        glFinish();
    glClearColor(0, 0, 0, 0);
    resolve_and_read(resolved, result);
}

static void resolves_in_the_tiles_as_it_does_from_memory(UNUSED void **state)
{
    canvas_program("gl_FragColor = shade;");
    for (GLsizei samples = 2; samples <= 8; samples *= 2) {
        draw_for_resolve(samples, false, &image);
        draw_for_resolve(samples, true, &expected);
        assert_memory_equal(&image, &expected, sizeof(image));
        assert_int_equal(fixture_pixel(200, 140), 0x336699ff);
    }
}

static void draw_level_triangle(float z, float red)
{
    canvas_vertex corners[3] = {{-10, -10, z, {red}}, {900, -10, z, {red}}, {-10, 900, z, {red}}};
    canvas_draw(GL_TRIANGLES, corners, 3);
}

/* Such a triangle leaves a tile's depth as one value, which later draws and later scenes must see. */
static void keeps_the_depth_of_a_level_triangle(UNUSED void **state)
{
    canvas_bind();
    canvas_program("gl_FragColor = shade;");
    glEnable(GL_DEPTH_TEST);
    for (int frame = 0; frame < 3; frame++) {
        float z = frame < 2 ? 0 : -0.5f;
        glClear(GL_DEPTH_BUFFER_BIT);
        draw_level_triangle(0.5f, 0.2f);
        draw_level_triangle(z, 0.4f);
        if (frame == 1)
            glFinish();
        draw_level_triangle(0.25f, 0.6f);
        float depth;
        glReadPixels(70, 70, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, &depth);
        assert_float_equal(depth, z / 2 + 0.5f, 1e-6);
        assert_int_equal(fixture_pixel(70, 70) >> 24, 102);
    }
}

/* The blocks that a scissor cuts take the general loop, and those inside it the fast ones. */
static void cuts_triangles_exactly_at_the_scissor(UNUSED void **state)
{
    const int low[2] = {13, 7};
    const int high[2] = {150, 121};
    canvas_program("gl_FragColor = shade;");
    for (GLsizei samples = 0; samples <= 4; samples += 4) {
        for (int is_cut = 0; is_cut < 2; is_cut++) {
            GLuint resolved = bind_samples(samples);
            glScissor(low[0], low[1], high[0] - low[0], high[1] - low[1]);
            (is_cut ? glEnable : glDisable)(GL_SCISSOR_TEST);
            canvas_fill((float[4]){0, 0, 1, 1});
            glEnable(GL_DEPTH_TEST);
            draw_random_triangles(1, 40, 300);
            draw_random_triangles(2, 2000, 15);
            glDisable(GL_DEPTH_TEST);
            glDisable(GL_SCISSOR_TEST);
            resolve_and_read(resolved, is_cut ? &image : &expected);
        }
        for (int y = 0; y < CANVAS_HEIGHT; y++) {
            for (int x = 0; x < CANVAS_WIDTH; x++) {
                if (x < low[0] || x >= high[0] || y < low[1] || y >= high[1])
                    memset(expected.pixels[y][x], 0, 4);
            }
        }
        assert_memory_equal(&image, &expected, sizeof(image));
    }
}

static void blends_triangles_on_one_quad_in_order(UNUSED void **state)
{
    enum {
        LAYERS = 5
    };
    canvas_vertex corners[3 * LAYERS];
    float red = 0;
    for (unsigned i = 0; i < 3 * LAYERS; i++) {
        corners[i] =
            (canvas_vertex){.x = i % 3 == 1 ? 6 : 4, .y = i % 3 == 2 ? 6 : 4, .color = {i / 3 % 2 ? 0 : 1, 0, 0, 0.6f}};
        if (i % 3 == 0)
            red = red * 0.4f + corners[i].color[0] * 0.6f;
    }
    canvas_bind();
    canvas_program("gl_FragColor = shade;");
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    canvas_draw(GL_TRIANGLES, corners, 3 * LAYERS);
    assert_float_equal((float)(fixture_pixel(4, 4) >> 24), red * 255, 1);
}

static void keeps_what_a_draw_saw_when_its_texture_changes(UNUSED void **state)
{
    canvas_bind();
    canvas_program("gl_FragColor = texture2D(image, vec2(0.5));");
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glEnable(GL_SCISSOR_TEST);
    for (int x = 0; x < 100; x++) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (uint8_t[]){x, 0, 0, 0});
        glScissor(x, 0, 1, 1);
        canvas_fill((float[4]){0});
    }
    for (int x = 0; x < 100; x++)
        assert_int_equal(fixture_pixel(x, 0) >> 24, x);
}

/* A tile that is known to hold the clear colour is not written again, so an upload must end that knowledge. */
static void clears_again_after_an_upload(UNUSED void **state)
{
    glBindTexture(GL_TEXTURE_2D, canvas_bind());
    glClearColor(0, 1, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 70, 70, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (uint8_t[]){255, 0, 0, 255});
    assert_int_equal(fixture_pixel(70, 70), RED);
    glClear(GL_COLOR_BUFFER_BIT);
    assert_int_equal(fixture_pixel(70, 70), GREEN);
}

static void keeps_stencil_when_only_depth_is_cleared(UNUSED void **state)
{
    canvas_bind();
    glClearStencil(0x5a);
    glEnable(GL_SCISSOR_TEST);
    glScissor(3, 3, 9, 9);
    glClear(GL_STENCIL_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
    glFinish();
    glClearDepth(0);
    glClear(GL_DEPTH_BUFFER_BIT);

    uint32_t depth_stencil[2];
    glReadPixels(11, 11, 2, 1, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, depth_stencil);
    assert_int_equal(depth_stencil[0], 0x5a);
    assert_int_equal(depth_stencil[1], 0);
}

/* The index becomes a constant only when the linker moves it from one stage to the other. */
static void reads_zero_far_beyond_a_uniform_array(UNUSED void **state)
{
    canvas_bind();
    fixture_program(
        "attribute vec4 position; varying float index; void main() { index = 1e8; gl_Position = position; }",
        "uniform vec4 values[4]; varying float index;"
        "void main() { gl_FragColor = vec4(0, 1, 0, 1) + values[int(index)] + values[-int(index)]; }");
    fixture_draw_rect(-1, -1, 1, 1, 0);
    assert_int_equal(fixture_pixel(5, 5), GREEN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(shades_visible_fragments_as_it_shades_all, compatibility),
        gl_test(tests_depth_late_as_it_does_early, compatibility),
        gl_test(tests_depth_in_the_fast_loops_as_in_the_general_one, compatibility),
        gl_test(shades_layers_together_as_it_does_one_by_one, compatibility),
        gl_test(resolves_in_the_tiles_as_it_does_from_memory, compatibility),
        gl_test(keeps_the_depth_of_a_level_triangle, compatibility),
        gl_test(cuts_triangles_exactly_at_the_scissor, compatibility),
        gl_test(blends_triangles_on_one_quad_in_order, compatibility),
        gl_test(keeps_what_a_draw_saw_when_its_texture_changes, compatibility),
        gl_test(clears_again_after_an_upload, compatibility),
        gl_test(reads_zero_far_beyond_a_uniform_array, compatibility),
        gl_test(keeps_stencil_when_only_depth_is_cleared, compatibility),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
