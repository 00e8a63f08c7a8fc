/* Workloads whose cost is per triangle or per draw. */
#include <stdlib.h>

#include "tests/bench/bench.h"

/* Two triangles a cell. */
#define GRID_COLUMNS 1000
#define GRID_ROWS 500
#define GRID_INDICES (GRID_COLUMNS * GRID_ROWS * 6)
#define SMALL_DRAWS 10000

static void prepare_triangles(void)
{
    use_program("attribute vec2 position;\n"
                "varying vec3 color;\n"
                "void main() {\n"
                "    float height = position.x * position.x - position.y * position.y;\n"
                "    color = vec3(position * 0.5 + 0.5, height * 0.5 + 0.5);\n"
                "    gl_Position = vec4(position.x, position.y + 0.1 * height, 0.4 * height, 1.1 + 0.1 * position.y);\n"
                "}\n",
                "varying vec3 color;\n"
                "void main() { gl_FragColor = vec4(color, 1.0); }\n");

    size_t vertex_count = (size_t)(GRID_COLUMNS + 1) * (GRID_ROWS + 1);
    float(*positions)[2] = allocate(vertex_count * sizeof(*positions));
    GLuint *indices = allocate(sizeof(*indices) * GRID_INDICES);
    GLuint *next = indices;
    for (GLuint vertex = 0; vertex < vertex_count; vertex++) {
        GLuint column = vertex % (GRID_COLUMNS + 1);
        GLuint row = vertex / (GRID_COLUMNS + 1);
        positions[vertex][0] = 2.0f * (float)column / GRID_COLUMNS - 1;
        positions[vertex][1] = 2.0f * (float)row / GRID_ROWS - 1;

        GLuint above = vertex + GRID_COLUMNS + 1;
        const GLuint corners[6] = {vertex, vertex + 1, above, above, vertex + 1, above + 1};
        for (int i = 0; column < GRID_COLUMNS && row < GRID_ROWS && i < 6; i++)
            *next++ = corners[i];
    }
    set_positions(positions[0], vertex_count, 2);

    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof(*indices) * GRID_INDICES, indices, GL_STATIC_DRAW);
    glEnable(GL_DEPTH_TEST);
    free(positions);
    free(indices);
}

static void draw_triangles(void)
{
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDrawElements(GL_TRIANGLES, GRID_INDICES, GL_UNSIGNED_INT, NULL);
}

static void draw_triangles_10x(void)
{
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    for (int i = 0; i < 10; i++)
        glDrawElements(GL_TRIANGLES, GRID_INDICES, GL_UNSIGNED_INT, NULL);
}

static struct {
    float offset[2];
    float color[3];
} sprites[SMALL_DRAWS];
static GLint offset_location;
static GLint color_location;

static void prepare_draws(void)
{
    static const float corners[] = {0, 0, 0.0125f, 0, 0, 0.022f, 0.0125f, 0.022f};
    GLuint program = use_program("attribute vec2 position;\n"
                                 "uniform vec2 offset;\n"
                                 "void main() { gl_Position = vec4(position + offset, 0.0, 1.0); }\n",
                                 "uniform vec3 color;\n"
                                 "void main() { gl_FragColor = vec4(color, 1.0); }\n");
    offset_location = glGetUniformLocation(program, "offset");
    color_location = glGetUniformLocation(program, "color");
    set_positions(corners, 4, 2);
    for (int i = 0; i < SMALL_DRAWS; i++) {
        for (int axis = 0; axis < 2; axis++)
            sprites[i].offset[axis] = 2 * next_random() - 1;
        for (int channel = 0; channel < 3; channel++)
            sprites[i].color[channel] = next_random();
    }
}

static void draw_sprites(void)
{
    for (int i = 0; i < SMALL_DRAWS; i++) {
        glUniform2fv(offset_location, 1, sprites[i].offset);
        glUniform3fv(color_location, 1, sprites[i].color);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
}

static void draw_draws(void)
{
    glClear(GL_COLOR_BUFFER_BIT);
    draw_sprites();
}

static void draw_draws_10x(void)
{
    glClear(GL_COLOR_BUFFER_BIT);
    for (int i = 0; i < 10; i++)
        draw_sprites();
}

const workload triangles_10x_workload = {"triangles-10x", prepare_triangles, draw_triangles_10x};
const workload draws_10x_workload = {"draws-10x", prepare_draws, draw_draws_10x};
const workload triangles_workload = {"triangles", prepare_triangles, draw_triangles};
const workload draws_workload = {"draws", prepare_draws, draw_draws};
