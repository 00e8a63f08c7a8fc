/*
 * The SPIR-V front end (ARB_gl_spirv): a module in, unlinked NIR out.
 *
 * It has no global state, and trusts nothing in a module. The linker gets what glsl.h describes, except that:
 * - Names are only for messages, and a variable's may be NULL. Interfaces match by location, and blocks by binding.
 * - Blocks have the offsets and strides that the module gave them.
 * - Only the entry point, what it calls and the variables that it may use are there.
 */
#pragma once

#include "compiler/nir/nir.h"

/* Whether the bytes have the size and header of a module, in either byte order. They need not be aligned. */
bool spirv_is_module(const void *binary, size_t size);

/* What a device may lack. A module that uses it is refused. */
typedef enum spirv_feature {
    SPIRV_DOUBLES = BIT(0),
    SPIRV_INT64 = BIT(1),
    SPIRV_FLOAT16 = BIT(2),
    SPIRV_INT16 = BIT(3),
    SPIRV_INT8 = BIT(4),
    SPIRV_SUBGROUPS = BIT(5),
    SPIRV_COOPERATIVE_MATRICES = BIT(6),
    SPIRV_DEMOTE = BIT(7),
    SPIRV_IMAGE_LOD = BIT(8),
} spirv_feature;

/* One of GL_SPIR_V_EXTENSIONS, as "SPV_KHR_shader_ballot", on a device that lacks these. NULL after the last. */
const char *spirv_offered_extension(uint32_t missing_features, unsigned index);

/* Finds the stage and name of one of a module's entry points, for tools. The name lives in `pool`. */
bool spirv_find_entry_point(arena *pool, const void *binary, size_t size, unsigned index, shader_stage *stage,
                            const char **name);

typedef struct spirv_request {
    const void *binary;
    size_t size;
    shader_stage stage;
    const char *entry_point;
    uint32_t missing_features; /* spirv_feature */
    /* The invocations over which a cooperative matrix is spread. */
    uint32_t subgroup_size;
    /* The arguments of glSpecializeShader: a SpecId, and the bits of its value. */
    uint32_t constant_count;
    const uint32_t *constant_ids;
    const uint32_t *constant_values;
} spirv_request;

typedef enum spirv_status {
    SPIRV_COMPILED,
    /* The module is malformed, or needs what Eka lacks. */
    SPIRV_REFUSED,
    /* These two are the request's fault, and GL_INVALID_VALUE. */
    SPIRV_NO_SUCH_ENTRY_POINT,
    SPIRV_NO_SUCH_CONSTANT,
    SPIRV_OUT_OF_MEMORY,
} spirv_status;

typedef struct spirv_result {
    spirv_status status;
    /* NULL unless it compiled. */
    nir_shader *shader;
    /* Never NULL. A line reads "word 57 (OpLoad): error: cause". */
    const char *log;
} spirv_result;

/*
 * The result lives in `pool`, and does not refer to the request. This runs its own arena_guard(), and expects Eka's
 * floating-point mode.
 */
spirv_result spirv_compile(arena *pool, const spirv_request *request);
