/* The built-in functions that take more than one opcode, for GLSL and SPIR-V alike. Most have GLSL's names. */
#pragma once

#include "compiler/nir/nir_builder.h"

/* All the scalars of a value, matrices by column. */
typedef nir_value *const *nir_scalars;

/* Gives one component of the result from that component of each argument. `kind` is the first argument's. */
typedef nir_value *nir_component_builder(nir_builder *b, nir_scalars x, type_kind kind);

#define NIR_MAX_LIBRARY_ARGUMENTS 3

/* A call of a function of whole vectors or matrices. */
typedef struct nir_library_call {
    nir_builder *b;
    const shader_type *argument_types[NIR_MAX_LIBRARY_ARGUMENTS];
    nir_scalars arguments[NIR_MAX_LIBRARY_ARGUMENTS];
    const shader_type *type;
    /* For the builder to fill. */
    nir_value **result;
} nir_library_call;

typedef void nir_call_builder(nir_library_call *call);

/* `choose` is mix() with a boolean, `fraction` is the result of modf(), and the plain derivatives are fine ones. */
nir_component_builder nir_build_radians, nir_build_degrees, nir_build_tan, nir_build_asin, nir_build_acos,
    nir_build_atan, nir_build_atan2, nir_build_sinh, nir_build_cosh, nir_build_tanh, nir_build_asinh, nir_build_acosh,
    nir_build_atanh, nir_build_exp, nir_build_log, nir_build_mod, nir_build_min, nir_build_max, nir_build_clamp,
    nir_build_min3, nir_build_max3, nir_build_mid3, nir_build_mix, nir_build_choose, nir_build_step,
    nir_build_smoothstep, nir_build_isnan, nir_build_isinf, nir_build_same_bits, nir_build_ddx, nir_build_ddy,
    nir_build_fwidth, nir_build_ddx_coarse, nir_build_ddy_coarse, nir_build_fwidth_coarse, nir_build_fraction,
    nir_build_ldexp;

/* Here and below, a value that goes between invocations may have any size, and so may an invocation's index. */
nir_component_builder nir_build_shuffle_xor, nir_build_shuffle_up, nir_build_shuffle_down, nir_build_quad_broadcast,
    nir_build_quad_swap_horizontal, nir_build_quad_swap_vertical, nir_build_quad_swap_diagonal, nir_build_vote_any,
    nir_build_vote_all, nir_build_vote_equal, nir_build_ballot_64, nir_build_read_invocation,
    nir_build_read_first_invocation;

/* A ballot is a vector of words. `all_equal` takes any scalar, vector or matrix. */
nir_call_builder nir_build_elect, nir_build_all_equal, nir_build_ballot, nir_build_inverse_ballot,
    nir_build_ballot_bit_extract, nir_build_ballot_bit_count, nir_build_ballot_inclusive_bit_count,
    nir_build_ballot_exclusive_bit_count, nir_build_ballot_find_lsb, nir_build_ballot_find_msb;

nir_call_builder nir_build_dot, nir_build_length, nir_build_distance, nir_build_cross, nir_build_normalize,
    nir_build_faceforward, nir_build_reflect, nir_build_refract, nir_build_outer_product, nir_build_transpose,
    nir_build_determinant, nir_build_inverse, nir_build_any, nir_build_all;

/* The vector's type says how many fields a word has. */
nir_call_builder nir_build_pack_unorm, nir_build_pack_snorm, nir_build_pack_half, nir_build_unpack_unorm,
    nir_build_unpack_snorm, nir_build_unpack_half;

/* These move bits unchanged between a vector and a scalar of the same total size, the first component lowest. */
nir_call_builder nir_build_pack_bits, nir_build_unpack_bits;

/* x[0] * y[0] + x[stride] * y[1] + ..., added from the left. Fixed function transforms in the same order. */
nir_value *nir_sum_of_products(nir_builder *b, nir_scalars x, unsigned stride, nir_scalars y, unsigned count);

/* `offsets` holds four pairs. */
void nir_gather_with_offsets(nir_builder *b, nir_tex_info info, nir_tex_args args, nir_scalars offsets,
                             nir_value *results[4]);

typedef enum nir_combination {
    NIR_COMBINE_ADD,
    NIR_COMBINE_MUL,
    NIR_COMBINE_MIN,
    NIR_COMBINE_MAX,
    NIR_COMBINE_AND,
    NIR_COMBINE_OR,
    NIR_COMBINE_XOR,
} nir_combination;

#define NIR_QUAD_SIZE 4

nir_value *nir_subgroup_invocation(nir_builder *b);
/* A reduction or a scan, of booleans too. A `cluster_size` is a power of two, or 0 for the whole subgroup. */
nir_value *nir_subgroup_combine(nir_builder *b, nir_value *value, type_kind kind, nir_combination combination,
                                nir_scan scan, uint32_t cluster_size);
nir_value *nir_subgroup_shuffle(nir_builder *b, nir_value *value, nir_value *invocation);
/* Whether an invocation's bit is set in a 32-bit ballot. */
nir_value *nir_ballot_has(nir_builder *b, nir_value *ballot, nir_value *invocation);

/* Where a cooperative matrix lies in a storage block or in shared memory. */
typedef struct nir_cooperative_memory {
    /* The deref of an array of any numeric scalar or vector, whose bits the matrix takes as they are. */
    nir_value *array;
    /* 32 bits each. They count the array's elements: to the first row (or column), and from each to the next. */
    nir_value *first;
    nir_value *stride;
    bool is_column_major;
} nir_cooperative_memory;

/* `elements` are the `type->length` that an invocation holds. The whole subgroup must be active. */
void nir_cooperative_load(nir_builder *b, const shader_type *type, const nir_cooperative_memory *memory,
                          nir_value **elements);
void nir_cooperative_store(nir_builder *b, const shader_type *type, const nir_cooperative_memory *memory,
                           nir_scalars elements);
/* A * B + C. The caller has checked that their sides fit. */
nir_call_builder nir_build_cooperative_multiply_add;
