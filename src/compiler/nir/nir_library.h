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
    nir_build_fwidth, nir_build_ddx_coarse, nir_build_ddy_coarse, nir_build_fwidth_coarse, nir_build_fraction;

nir_component_builder nir_build_vote_any, nir_build_vote_all, nir_build_vote_equal, nir_build_ballot_64,
    nir_build_read_invocation, nir_build_read_first_invocation;

nir_call_builder nir_build_dot, nir_build_length, nir_build_distance, nir_build_cross, nir_build_normalize,
    nir_build_faceforward, nir_build_reflect, nir_build_refract, nir_build_outer_product, nir_build_transpose,
    nir_build_determinant, nir_build_inverse, nir_build_any, nir_build_all;

/* The vector's type says how many fields a word has. `halves` are the two words of a 64-bit value. */
nir_call_builder nir_build_pack_unorm, nir_build_pack_snorm, nir_build_pack_half, nir_build_unpack_unorm,
    nir_build_unpack_snorm, nir_build_unpack_half, nir_build_pack_halves, nir_build_unpack_halves;

/* x[0] * y[0] + x[stride] * y[1] + ..., added from the left. Fixed function transforms in the same order. */
nir_value *nir_sum_of_products(nir_builder *b, nir_scalars x, unsigned stride, nir_scalars y, unsigned count);

/* `offsets` holds four pairs. */
void nir_gather_with_offsets(nir_builder *b, nir_tex_info info, nir_tex_args args, nir_scalars offsets,
                             nir_value *results[4]);
