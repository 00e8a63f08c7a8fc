#include "compiler/nir/nir_cooperative.h"
#include "compiler/nir/nir_library.h"

nir_matrix_position nir_matrix_position_of(nir_builder *b, const nir_spread_matrix *matrix, nir_value *lane,
                                           unsigned segment)
{
    unsigned columns = matrix->columns;
    unsigned first = segment * matrix->lanes;
    unsigned last = first + matrix->lanes - 1;
    nir_matrix_position position = {.row = {.least = first / columns, .most = last / columns}};
    if (position.row.least == position.row.most) {
        position.row.value = nir_imm_int(b, position.row.least);
        position.column =
            (nir_matrix_index){nir_iadd(b, lane, nir_imm_int(b, first % columns)), first % columns, last % columns};
        return position;
    }

    nir_value *along_row = nir_iadd(b, lane, nir_imm_int(b, first % columns));
    nir_value *width = nir_imm_int(b, columns);
    position.row.value = nir_iadd(b, nir_udiv(b, along_row, width), nir_imm_int(b, position.row.least));
    position.column = (nir_matrix_index){nir_urem(b, along_row, width), 0, columns - 1};
    return position;
}

nir_value *nir_read_matrix_element(nir_builder *b, const nir_spread_matrix *matrix, nir_matrix_position position)
{
    unsigned first = (position.row.least * matrix->columns + position.column.least) / matrix->lanes;
    unsigned last = (position.row.most * matrix->columns + position.column.most) / matrix->lanes;
    nir_value *row_start = nir_imul(b, position.row.value, nir_imm_int(b, matrix->columns));
    nir_value *number = nir_iadd(b, row_start, position.column.value);

    /* A shuffle counts modulo the size of the subgroup. */
    nir_value *element = nir_subgroup_shuffle(b, matrix->segments[first], number);
    for (unsigned segment = first + 1; segment <= last; segment++) {
        nir_value *is_reached = nir_uge(b, number, nir_imm_int(b, (int64_t)segment * matrix->lanes));
        element = nir_select(b, is_reached, nir_subgroup_shuffle(b, matrix->segments[segment], number), element);
    }
    return element;
}

nir_product nir_product_of(const nir_instr *instr)
{
    unsigned rows = instr->immediates[0];
    unsigned columns = instr->immediates[1];
    unsigned depth = instr->immediates[2];
    unsigned lanes = rows * columns / instr->result_count;
    nir_value *const *right = instr->sources + rows * depth / lanes;
    return (nir_product){
        .shape = {rows, columns, depth, .factor_bits = instr->sources[0]->bits, .sum_bits = instr->results->bits},
        .left = {instr->sources, depth, lanes},
        .right = {right, columns, lanes},
        .sum = {right + depth * columns / lanes, columns, lanes},
    };
}

const matrix_product *nir_find_matrix_tile(const matrix_products *products, matrix_product shape)
{
    const matrix_product *best = NULL;
    unsigned best_volume = 0;
    for (const matrix_product *tile = products->items; tile < products->items + products->count; tile++) {
        bool fits = tile->factor_bits == shape.factor_bits && tile->sum_bits == shape.sum_bits &&
                    shape.rows % tile->rows == 0 && shape.columns % tile->columns == 0 &&
                    shape.depth % tile->depth == 0;
        unsigned volume = tile->rows * tile->columns * tile->depth;
        if (fits && volume > best_volume) {
            best = tile;
            best_volume = volume;
        }
    }
    return best;
}
