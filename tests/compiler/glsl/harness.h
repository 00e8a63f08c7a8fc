/* Compiles shaders for the front end's tests, and runs them on NIR's evaluator. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "compiler/glsl/glsl.h"

/* For cmocka. All that the functions below return lives until the test's teardown. */
int release_shaders(void **state);
#define GLSL_TEST(function) cmocka_unit_test_teardown(function, release_shaders)

const char *format_text(const char *format, ...) PRINTF_LIKE(1, 2);
const char *repeat_text(const char *text, size_t count);

glsl_result compile_with(shader_stage stage, const char *source, const glsl_options *options);
/* These have the default options of a compatibility context, and fail the test if the outcome is another. */
nir_shader *assert_compiles(shader_stage stage, const char *source);
void assert_rejected(shader_stage stage, const char *source, const char *part_of_log);

/* Returns NULL if there is none. */
nir_variable *find_variable(const nir_shader *shader, const char *name);
/* The first in the entry point's outermost block. */
nir_instr *find_instr(const nir_shader *shader, nir_op op);

/* Runs a vertex shader, and returns the bits that it leaves in its scalar global `result`. */
uint32_t run_shader(const char *source);
