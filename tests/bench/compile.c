/* Workloads that compile a new program for each frame, and cover a few pixels with it. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/bench.h"

#define LINES_PER_FUNCTION 10

/* One step of a procedural material. Its constants make each differ, and it keeps colours between 0 and 1. */
static void write_function(FILE *source, int number)
{
    fprintf(source,
            "vec3 layer%d(vec3 color) {\n"
            "    vec2 at = place * %d.5 + tint.xy;\n"
            "    float ring = length(fract(at) - 0.5);\n"
            "    vec3 n = normalize(vec3(place, 1.0) + color * 0.%03d);\n"
            "    float light = max(dot(n, tint.zyx), 0.0);\n"
            "    if (light > 0.%d)\n"
            "        color = mix(color, color.gbr * light, 0.05);\n"
            "    return mix(color, abs(n), 0.1 * smoothstep(0.1, 0.6, ring));\n"
            "}\n",
            number, number % 7, number + 1, number % 5 + 1);
}

/* Each call makes a shader that no cache has seen, and the same picture. */
static void draw_with_new_program(int function_count)
{
    static unsigned serial;
    char *text = NULL;
    size_t size = 0;
    FILE *source = open_memstream(&text, &size);
    if (!source)
        fail("out of memory");
    fputs("uniform vec3 tint = vec3(0.8, 0.5, 0.3);\nvarying vec2 place;\n", source);
    for (int i = 0; i < function_count; i++)
        write_function(source, i);
    fprintf(source, "void main() { vec3 color = tint * (place.x * 0.5 + 0.50%05u);\n", serial++);
    for (int i = 0; i < function_count; i++)
        fprintf(source, "    color = layer%d(color);\n", i);
    fputs("    gl_FragColor = vec4(color, 1.0); }\n", source);
    if (fclose(source) != 0)
        fail("out of memory");

    GLuint program = use_program("attribute vec2 position;\n"
                                 "varying vec2 place;\n"
                                 "void main() { place = position; gl_Position = vec4(position * 0.02, 0.0, 1.0); }\n",
                                 text);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glDeleteProgram(program);
    free(text);
}

static void prepare_quad(void)
{
    static const float corners[] = {-1, -1, 1, -1, -1, 1, 1, 1};
    set_positions(corners, 4, 2);
}

static void compile_small(void)
{
    draw_with_new_program(0);
}

static void compile_200(void)
{
    draw_with_new_program(200 / LINES_PER_FUNCTION);
}

static void compile_2000(void)
{
    draw_with_new_program(2000 / LINES_PER_FUNCTION);
}

const workload compile_small_workload = {"compile-small", prepare_quad, compile_small};
const workload compile_200_workload = {"compile-200", prepare_quad, compile_200};
const workload compile_2000_workload = {"compile-2000", prepare_quad, compile_2000};
