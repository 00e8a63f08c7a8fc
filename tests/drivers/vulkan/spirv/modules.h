/* Compiles NIR for Vulkan, has spirv-val judge the module, and searches it. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <spirv/unified1/spirv.h>

#include "compiler/nir/nir_builder.h"
#include "drivers/vulkan/spirv/compile.h"

/* Reset before each test: a device that has everything, and a key with all buffers and one colour target. */
extern vk_shader_features features;
extern vk_shader_key key;
extern const pipe_stream_layout *stream_layout;
/* The command that judges modules: spirv-val, unless a test names another, or NULL for none. */
extern const char *validator;

/* A test gets an arena, and runs under a guard. */
typedef void module_test(arena *pool);
void run_module_test(void **state);
#define MODULE_TEST(function)                                                                                          \
    {                                                                                                                  \
        .name = #function, .test_func = run_module_test, .initial_state = (void *)(function)                           \
    }

/* `body` is the text of the entry point, without its `return`. */
nir_shader *parse_body(arena *pool, const char *stage, const char *body);

/* Fails the test unless the module is valid for Vulkan 1.3. The result lasts until the test ends. */
const vk_shader_code *compile_valid(arena *pool, nir_shader *shader);

bool is_refused(nir_shader *shader);

/* How many instructions have the opcode. */
unsigned count_op(const vk_shader_code *code, SpvOp op);
bool has_capability(const vk_shader_code *code, SpvCapability capability);
bool has_mode(const vk_shader_code *code, SpvExecutionMode mode, uint32_t operand);
unsigned count_volatile_loads(const vk_shader_code *code);
/* How many ids have the decoration with that operand, which is ANY_OPERAND if it does not matter. */
#define ANY_OPERAND UINT32_MAX
unsigned count_decorated(const vk_shader_code *code, SpvDecoration decoration, uint32_t operand);
