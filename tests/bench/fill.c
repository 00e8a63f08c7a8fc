/* Workloads that cover the whole target, so that their cost is per pixel. */
#include <math.h>

#include "tests/bench/bench.h"

#define BLEND_LAYERS 8
#define TEXTURE_LAYERS 4
#define TEXTURE_SIZE 512

static GLint layer_location;

static void prepare_layers(const char *fragment_source)
{
    static const float corners[] = {-1, -1, 1, -1, -1, 1, 1, 1};
    GLuint program = use_program("attribute vec2 position;\n"
                                 "uniform vec2 turn = vec2(1.0, 0.0);\n"
                                 "varying vec2 place;\n"
                                 "void main() {\n"
                                 "    place = mat2(turn.x, turn.y, -turn.y, turn.x) * (position * vec2(1.0, 0.5625));\n"
                                 "    gl_Position = vec4(position, 0.0, 1.0);\n"
                                 "}\n",
                                 fragment_source);
    layer_location = glGetUniformLocation(program, "turn");
    set_positions(corners, 4, 2);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
}

static void draw_layers(int count)
{
    glClear(GL_COLOR_BUFFER_BIT);
    for (int i = 0; i < count; i++) {
        float angle = 0.3f + 0.7f * (float)i;
        glUniform2f(layer_location, cosf(angle), sinf(angle));
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
}

static void prepare_blend(void)
{
    prepare_layers("varying vec2 place;\n"
                   "void main() { gl_FragColor = vec4(place * 0.5 + 0.5, 0.6, 0.3); }\n");
    glEnable(GL_BLEND);
}

static void draw_blend(void)
{
    draw_layers(BLEND_LAYERS);
}

static void prepare_texture(void)
{
    prepare_layers("uniform sampler2D image;\n"
                   "varying vec2 place;\n"
                   "void main() { gl_FragColor = texture2D(image, place); }\n");
    glEnable(GL_BLEND);
    create_pattern_texture(TEXTURE_SIZE, TEXTURE_SIZE);
}

static void draw_texture(void)
{
    draw_layers(TEXTURE_LAYERS);
}

static void prepare_trilinear(void)
{
    /* A floor and a ceiling that meet at the horizon. The eye is at the origin, and looks along z. */
    static const float corners[][3] = {{-60, -1, 1}, {60, -1, 1}, {-60, -1, 60}, {60, -1, 60},
                                       {-60, 1, 1},  {60, 1, 1},  {-60, 1, 60},  {60, 1, 60}};
    use_program("attribute vec3 position;\n"
                "varying vec2 place;\n"
                "void main() {\n"
                "    place = mat2(0.28, 0.1, -0.1, 0.28) * position.xz;\n"
                "    gl_Position = vec4(position.xy, 0.0, position.z);\n"
                "}\n",
                "uniform sampler2D image;\n"
                "varying vec2 place;\n"
                "void main() { gl_FragColor = texture2D(image, place); }\n");
    set_positions(corners[0], 8, 3);
    create_pattern_texture(2 * TEXTURE_SIZE, 2 * TEXTURE_SIZE);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

static void draw_trilinear(void)
{
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glDrawArrays(GL_TRIANGLE_STRIP, 4, 4);
}

static void prepare_loop(void)
{
    prepare_layers("varying vec2 place;\n"
                   "void main() {\n"
                   "    vec2 c = place * 1.8 - vec2(0.6, 0.0);\n"
                   "    vec2 z = vec2(0.0);\n"
                   "    int steps = 0;\n"
                   "    for (; steps < 64 && dot(z, z) < 4.0; steps++)\n"
                   "        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;\n"
                   "    float share = float(steps) / 64.0;\n"
                   "    gl_FragColor = vec4(share, sqrt(share), 1.0 - share, 1.0);\n"
                   "}\n");
}

static void draw_one_layer(void)
{
    draw_layers(1);
}

const workload blend_workload = {"blend", prepare_blend, draw_blend};
const workload texture_workload = {"texture", prepare_texture, draw_texture};
const workload trilinear_workload = {"trilinear", prepare_trilinear, draw_trilinear};
const workload loop_workload = {"loop", prepare_loop, draw_one_layer};
const workload idle_workload = {"idle", prepare_blend, draw_blend};
const workload startup_workload = {"startup", prepare_blend, draw_one_layer};
