/* What the last steps of linking want to know about each value of a function. */
#pragma once

#include "compiler/nir/passes/pass.h"

typedef struct value_facts {
    /* Numbers the block that defines it. */
    uint32_t block;
    uint32_t uses;
    /* Among those, the ones by arithmetic that is not exact. */
    uint32_t uses_in_sums;
    uint32_t uses_as_divisor;
    uint32_t uses_in_products_nearby;
    /* It depends only on constants and uniforms, so a driver computes it once for a draw. */
    bool is_uniform;
    /* It is rounded or compared, where its last bit may show. */
    bool is_scrutinised;
    /* It may reach a position or an invariant output, so no rewrite of it may depend on how values are used. */
    bool must_repeat;
} value_facts;

/* Returns the facts by index, for the values that exist now. */
value_facts *nir_survey_values(const nir_pass *pass);

/* The steps of nir_fuse_multiply_add() that come before fusing. */
bool nir_use_reciprocals_pass(const nir_pass *pass);
bool nir_regroup_products_pass(const nir_pass *pass);
