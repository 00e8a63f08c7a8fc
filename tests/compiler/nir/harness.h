/* What NIR's tests share: a guarded arena, comparison of text, and running a shader on given inputs. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "compiler/nir/nir_builder.h"
#include "compiler/nir/nir_passes.h"

/* A test gets an arena, and runs under a guard and Eka's floating-point mode. */
typedef void guarded_test(arena *pool);
void run_guarded_test(void **state);
#define GUARDED_TEST(function)                                                                                         \
    {                                                                                                                  \
        .name = #function, .test_func = run_guarded_test, .initial_state = (void *)(function)                          \
    }

typedef bool shader_pass(nir_shader *shader);

const char *print_shader(arena *pool, const nir_shader *shader);

/* The text is a whole shader, or the body of a fragment shader's entry point, in which %a, %b and %c are inputs. */
nir_shader *parse_shader(arena *pool, const char *text);

/* Dead code, and the names of values, do not count. */
void assert_pass_gives(arena *pool, shader_pass *pass, const char *before, const char *after);
void assert_pass_keeps(arena *pool, shader_pass *pass, const char *text);
/* Returns why parsing the text and running the pass (which may be NULL) fails the guard, or NULL. */
const char *failure_of(arena *pool, shader_pass *pass, const char *text);

#define RUN_INPUTS 4
#define RUN_OUTPUTS 8

typedef struct run_result {
    /* The last value stored to each slot. */
    uint64_t outputs[RUN_OUTPUTS];
    bool discarded;
} run_result;

/* Input slot n, and the constant at offset 4n, read inputs[n]. */
run_result run_shader(const nir_shader *shader, const uint32_t inputs[RUN_INPUTS]);

static inline uint32_t next_random(uint64_t *state, uint32_t limit)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (*state >> 32) * limit >> 32;
}
