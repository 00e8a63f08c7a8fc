/*
 * How built-in functions become NIR. A row of function_table.py or texture_table.py names an opcode, a function
 * of nir_library.h, or a builder called glsl_build_NAME, whose prototype is generated into builtin_recipes.h.
 */
#pragma once

#include "compiler/glsl/emit.h"
#include "compiler/nir/nir_library.h"

typedef struct glsl_builtin_call {
    glsl_emitter *emitter;
    nir_builder *b;
    /* The recipe's. */
    uint32_t flags;
    unsigned argument_count;
    const shader_type *argument_types[GLSL_MAX_BUILTIN_PARAMETERS];
    /* The builder sets those of `out` parameters. An opaque argument has none, and `opaque` is its deref. */
    glsl_scalars arguments[GLSL_MAX_BUILTIN_PARAMETERS];
    nir_value *opaque;
    const shader_type *type;
    /* For the builder to fill. */
    nir_value **result;
} glsl_builtin_call;

typedef void glsl_call_builder(glsl_builtin_call *call);

enum {
    /* The opcode takes the second argument first. */
    RECIPE_SWAP = BIT(0),
    /* The optimiser must not assume that its arguments are finite. */
    RECIPE_EXACT = BIT(1),
    /* The parts of a texture function's name, and a last argument that is a bias. */
    RECIPE_PROJ = BIT(2),
    RECIPE_LOD = BIT(3),
    RECIPE_GRAD = BIT(4),
    RECIPE_OFFSET = BIT(5),
    RECIPE_GATHER = BIT(6),
    RECIPE_BIAS = BIT(7),
    /* A call is not a constant expression, whatever its arguments. */
    RECIPE_NEVER_CONSTANT = BIT(8),
    RECIPE_EFFECT = BIT(9),
    /* textureGatherOffsets(), and a gather whose last argument is the component. */
    RECIPE_OFFSETS = BIT(10),
    RECIPE_COMPONENT = BIT(11),
    /* The first argument must be a fragment shader's input. It is passed as a value. */
    RECIPE_INTERPOLANT = BIT(12),
    /* The first argument must be a scalar of a storage block or of shared memory. `opaque` is that scalar's deref. */
    RECIPE_ATOMIC = BIT(13),
    /* What it does to its image. An atomic function does both. */
    RECIPE_READS_IMAGE = BIT(14),
    RECIPE_WRITES_IMAGE = BIT(15),
    /* barrier(), which a tessellation control shader may call only in the straight path of main(). */
    RECIPE_BARRIER = BIT(16),
    /* Its argument names a vertex stream. */
    RECIPE_STREAM = BIT(17),
    /* The parts of a subgroup function's name. A cluster's size is its last argument, and must be a power of two. */
    RECIPE_INCLUSIVE = BIT(18),
    RECIPE_EXCLUSIVE = BIT(19),
    RECIPE_CLUSTERED = BIT(20),
    /* frexp() with an exponent of 16 bits. */
    RECIPE_SHORT_EXPONENT = BIT(21),
};

/* The highest flags hold the operation of an atomic function, or of a reduction. */
#define RECIPE_OPERATION_SHIFT 24
#define RECIPE_ATOMIC_OP(name) (NIR_ATOMIC_##name << RECIPE_OPERATION_SHIFT)
#define RECIPE_COMBINE(name) (NIR_COMBINE_##name << RECIPE_OPERATION_SHIFT)

typedef struct glsl_recipe {
    /* If neither is set, `opcode` gives each component. */
    nir_component_builder *each;
    glsl_call_builder *whole;
    uint32_t flags;
    uint16_t opcode;
    /* Of the result in GLSL ES, if the arguments do not decide it. */
    uint8_t precision;
} glsl_recipe;

extern const glsl_recipe glsl_recipes[];

static inline void glsl_call_library(const glsl_builtin_call *call, nir_call_builder *build)
{
    nir_library_call shared = {.b = call->b, .type = call->type, .result = call->result};
    memcpy(shared.argument_types, call->argument_types, sizeof(shared.argument_types));
    memcpy(shared.arguments, call->arguments, sizeof(shared.arguments));
    build(&shared);
}
