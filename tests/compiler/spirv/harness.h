/* Makes modules with Khronos' tools, reads them, and runs them on NIR's evaluator. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "compiler/spirv/spirv.h"

/* All that the functions below return lives here, until the test's teardown. */
extern arena test_pool;
int release_modules(void **state);
#define SPIRV_TEST(function) cmocka_unit_test_teardown(function, release_modules)

/* These give a request for `main`. GLSL is of version 4.50; `optimized` turns its variables into phis. */
spirv_request module_from_glsl(shader_stage stage, const char *source, bool optimized);
spirv_request module_from_assembly(shader_stage stage, const char *text);

/*
 * A vertex shader with the input %x and the output %result, both ints. `declarations` may use %int, %bool, %float and
 * the ints %c0 to %c3. `body` begins within the first block of main, where %v holds the input.
 */
spirv_request module_from_body(const char *decorations, const char *declarations, const char *body);

nir_shader *assert_read(const spirv_request *request);
void assert_refused(const spirv_request *request, spirv_status status, const char *part_of_log);

/* Fails the test if there is none. */
nir_variable *variable_named(const nir_shader *shader, const char *name);

/* What a shader leaves in its int `result`, given its int `x`. */
int32_t run_with(const nir_shader *shader, int32_t x);
