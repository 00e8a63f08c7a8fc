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

/* Each source begins with "vs:", "gs:" or "fs:", then a version such as "120" or "300 es", then a colon. */
link_result try_link_sources(const char *const *sources);
const linked_program *link_sources(const char *const *sources);
void expect_link_error(const char *expected, const char *const *sources);

#define LINK(...) link_sources((const char *const[]){__VA_ARGS__, NULL})
#define ASSERT_LINK_ERROR(expected, ...) expect_link_error(expected, (const char *const[]){__VA_ARGS__, NULL})

/* Fails the test if there is none. */
const linked_uniform *uniform_named(const linked_program *program, const char *name);

typedef struct invocation {
    float inputs[SHADER_MAX_SLOTS][4];
    float outputs[SHADER_MAX_SLOTS][4];
    /* Constant buffer 0, then the blocks. */
    uint32_t constants[3][256];
} invocation;

/* A texture's every channel reads as the number of its unit. */
void run_stage(const linked_program *program, shader_stage stage, invocation *data);

/* Writes a word of a uniform's value where its association with the stage says. */
void set_word(const linked_program *program, shader_stage stage, invocation *data, const char *name, uint32_t scalar,
              uint32_t word);
