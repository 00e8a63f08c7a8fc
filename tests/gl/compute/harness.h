/*
 * Runs a compute shader from GLSL, and from the SPIR-V that glslang makes of the same text, so that a test can compare
 * both with a reference in C:
 *
 *     for (front_end from = 0; from < FRONT_END_COUNT; from++) {
 *         compute_program(from, source);
 *         compute_run(1, input, sizeof(input), output, sizeof(output));
 *         ...
 *     }
 *
 * SPIR-V needs a binding on each block, and a location on each uniform.
 */
#pragma once

#include "tests/gl/fixture.h"

typedef enum front_end {
    FROM_GLSL,
    FROM_SPIRV,
    FRONT_END_COUNT,
} front_end;

/* "GLSL" or "SPIR-V". */
const char *front_end_name(front_end from);

int compute_tear_down(void **state);
#define compute_test(function) cmocka_unit_test_setup_teardown(function, fixture_set_up_core, compute_tear_down)

/* The text lasts until the test ends. */
const char *compute_text(const char *format, ...) PRINTF_LIKE(1, 2);

/* These link a program and put it in use. The source begins with its #version. */
GLuint compute_program(front_end from, const char *source);
GLuint compute_program_from_assembly(const char *text);

/* Compiles a shader of any type, and attaches it. */
void compute_attach(GLuint program, front_end from, GLenum type, const char *source);

/*
 * Dispatches a row of workgroups. The input is at storage binding 0, and at uniform binding 0 too. The output is at
 * storage binding 1, where it starts as `output` is.
 */
void compute_run(unsigned group_count, const void *input, size_t input_size, void *output, size_t output_size);

/* The same numbers on every run, from any seed. */
uint32_t compute_random(uint64_t *seed);
