/*
 * Computes the products of cooperative matrices that the device does not, with shuffles and multiply-adds. Sums run in
 * the order of A's columns, fused and in 32 bits, and are rounded once to the result's size.
 */
#include "compiler/nir/nir_cooperative.h"
#include "compiler/nir/nir_library.h"

/* So many sums advance together that no multiply-add waits for the one before. */
#define SUMS_IN_FLIGHT 8

/* Points the matrix at 32-bit copies of its segments, and returns those. */
static nir_value **widen(nir_builder *b, nir_spread_matrix *matrix, unsigned rows)
{
    unsigned count = rows * matrix->columns / matrix->lanes;
    nir_value **wide = ARENA_NEW_ARRAY(b->shader->pool, nir_value *, count);
    for (unsigned i = 0; i < count; i++)
        wide[i] = nir_resize_float(b, matrix->segments[i], 32);
    matrix->segments = wide;
    return wide;
}

/* Each segment of B, times one element of A, is added to a segment of C. */
static void multiply_whole_rows(nir_builder *b, const nir_product *product, nir_value **sums)
{
    unsigned lanes = product->sum.lanes;
    unsigned depth = product->shape.depth;
    unsigned segments = product->shape.columns / lanes;
    unsigned band = segments <= 2 ? SUMS_IN_FLIGHT / segments : 2;
    for (unsigned first_row = 0; first_row < product->shape.rows; first_row += band) {
        for (unsigned k = 0; k < depth; k++) {
            for (unsigned row = first_row; row < first_row + band; row++) {
                unsigned number = row * depth + k;
                nir_value *holder = product->left.segments[number / lanes];
                nir_value *factor = nir_shuffle(b, holder, nir_imm_int(b, number % lanes));
                nir_value **row_sums = &sums[(size_t)row * segments];
                for (unsigned i = 0; i < segments; i++)
                    row_sums[i] = nir_ffma(b, factor, product->right.segments[k * segments + i], row_sums[i]);
            }
        }
    }
}

/* Where segments straddle rows, each invocation fetches both factors of each of its terms. */
static void multiply_by_elements(nir_builder *b, const nir_product *product, nir_value **sums, unsigned count)
{
    nir_value *lane = nir_subgroup_invocation(b);
    for (unsigned i = 0; i < count; i++) {
        nir_matrix_position own = nir_matrix_position_of(b, &product->sum, lane, i);
        for (unsigned k = 0; k < product->shape.depth; k++) {
            nir_matrix_index term = {nir_imm_int(b, k), k, k};
            nir_value *left = nir_read_matrix_element(b, &product->left, (nir_matrix_position){own.row, term});
            nir_value *right = nir_read_matrix_element(b, &product->right, (nir_matrix_position){term, own.column});
            sums[i] = nir_ffma(b, left, right, sums[i]);
        }
    }
}

static bool lower_product(nir_builder *b, nir_instr *instr, void *kept)
{
    if (instr->op != NIR_OP_MATRIX_PRODUCT)
        return false;
    nir_product product = nir_product_of(instr);
    if (nir_find_matrix_tile(kept, product.shape))
        return false;

    widen(b, &product.left, product.shape.rows);
    widen(b, &product.right, product.shape.depth);
    nir_value **sums = widen(b, &product.sum, product.shape.rows);
    if (nir_has_whole_rows(&product.sum))
        multiply_whole_rows(b, &product, sums);
    else
        multiply_by_elements(b, &product, sums, instr->result_count);
    for (uint32_t i = 0; i < instr->result_count; i++)
        sums[i] = nir_resize_float(b, sums[i], product.shape.sum_bits);
    nir_replace_instr(instr, sums);
    return true;
}

bool nir_lower_matrix_products(nir_shader *shader, const matrix_products *kept)
{
    matrix_products own = *kept;
    return shader->stage == STAGE_COMPUTE && nir_visit_instrs(shader, lower_product, &own);
}
