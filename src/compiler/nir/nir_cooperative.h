/*
 * How a cooperative matrix is spread over a subgroup, and the opcode that multiplies such matrices.
 *
 * Row after row, the elements are dealt to the invocations in turn. So one value, across the subgroup, holds a
 * segment: as many neighbouring elements as there are invocations. It may be a part of a row, or span several.
 */
#pragma once

#include "compiler/nir/matrix_products.h"
#include "compiler/nir/nir_builder.h"

typedef struct nir_spread_matrix {
    nir_value *const *segments;
    unsigned columns;
    unsigned lanes;
} nir_spread_matrix;

/* A row or a column that may differ between invocations, and its bounds over the subgroup. */
typedef struct nir_matrix_index {
    nir_value *value;
    unsigned least;
    unsigned most;
} nir_matrix_index;

typedef struct nir_matrix_position {
    nir_matrix_index row;
    nir_matrix_index column;
} nir_matrix_position;

/* If so, an invocation holds the same columns of every row. */
static inline bool nir_has_whole_rows(const nir_spread_matrix *matrix)
{
    return matrix->columns % matrix->lanes == 0;
}

/* Where the element lies that the invocation `lane` holds in a segment. It looks only at the matrix's sizes. */
nir_matrix_position nir_matrix_position_of(nir_builder *b, const nir_spread_matrix *matrix, nir_value *lane,
                                           unsigned segment);
/* Fetches an element from whichever invocation holds it. */
nir_value *nir_read_matrix_element(nir_builder *b, const nir_spread_matrix *matrix, nir_matrix_position position);

/* The parts of a matrix_product instruction. Its results are spread as `sum` is. */
typedef struct nir_product {
    matrix_product shape;
    nir_spread_matrix left;
    nir_spread_matrix right;
    nir_spread_matrix sum;
} nir_product;

nir_product nir_product_of(const nir_instr *instr);

/* The largest of `products` whose types are those of `shape`, and whose sides divide its sides; or NULL. */
const matrix_product *nir_find_matrix_tile(const matrix_products *products, matrix_product shape);

/* Turns each matrix_product that has no tile among `kept` into shuffles and multiply-adds. */
bool nir_lower_matrix_products(nir_shader *shader, const matrix_products *kept);
