/* Links GLSL sources, and runs the linked stages on the one-lane evaluator. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "compiler/link/link.h"

/* Reset before each test, which may change them before it links. */
extern link_options test_options;
extern link_request test_request;

int reset_link(void **state);
#define LINK_TEST(function) cmocka_unit_test_setup_teardown(function, reset_link, reset_link)

/* Each source begins with "vs:", "tc:", "te:", "gs:", "fs:" or "cs:", then a version such as "120" or "300 es", then a
 * colon. */
link_result try_link_sources(const char *const *sources);
const linked_program *link_sources(const char *const *sources);
void expect_link_error(const char *expected, const char *const *sources);

#define LINK(...) link_sources((const char *const[]){__VA_ARGS__, NULL})
#define ASSERT_LINK_ERROR(expected, ...) expect_link_error(expected, (const char *const[]){__VA_ARGS__, NULL})

/* The program after a round trip through its bytes. */
const linked_program *reload(const linked_program *program);

/* Fails the test if there is none. */
const linked_uniform *uniform_named(const linked_program *program, const char *name);

#define TEST_STORAGE_BUFFERS 4

typedef struct invocation {
    float inputs[SHADER_MAX_SLOTS][4];
    float outputs[SHADER_MAX_SLOTS][4];
    /* Constant buffer 0, then the blocks. */
    uint32_t constants[3][256];
    float patch[SHADER_MAX_SLOTS][4];
    /* The storage buffers, then shared memory. */
    uint32_t storage[TEST_STORAGE_BUFFERS + 1][64];
} invocation;

/* Every channel of a texture or an image reads as the number of its unit or handle. All vertices have the same inputs.
 */
void run_stage(const linked_program *program, shader_stage stage, invocation *data);

/* Makes the outputs the inputs of the next stage. */
void pass_on(invocation *run);

/* Writes a word of a uniform's value where its association with the stage says. */
void set_word(const linked_program *program, shader_stage stage, invocation *data, const char *name, uint32_t scalar,
              uint32_t word);
