/*
 * Emits a product of cooperative matrices as the device's own (SPV_KHR_cooperative_matrix).
 *
 * How the device spreads a matrix over a subgroup is its secret, and only its loads and stores undo that. So the
 * invocations write their elements to shared memory, the device multiplies tile by tile from there and back, and they
 * read the result.
 */
#include "compiler/nir/nir_cooperative.h"
#include "drivers/vulkan/spirv/emitter.h"

/* The extension is newer than Debian 12's header. */
#define CAPABILITY_MATRIX ((SpvCapability)6022)
#define OP_TYPE_MATRIX ((SpvOp)4456)
#define OP_MATRIX_LOAD ((SpvOp)4457)
#define OP_MATRIX_STORE ((SpvOp)4458)
#define OP_MATRIX_MULTIPLY_ADD ((SpvOp)4459)
#define LAYOUT_ROW_MAJOR 0

/* One of a product's three matrices, in its subgroup's shared memory. */
typedef struct staged_matrix {
    spv_id element_type;
    spv_id tile_type;
    spv_id array;
    /* The index of its first element. */
    spv_id start;
    unsigned rows;
    unsigned columns;
} staged_matrix;

static spv_id add(spv_emitter *e, spv_id first, spv_id second)
{
    return spv_compute(&e->module, SpvOpIAdd, spv_vector_type(e, KIND_UINT, 1), WORDS(first, second));
}

static staged_matrix place_matrix(spv_emitter *e, unsigned bits, uint32_t start, unsigned rows, unsigned columns)
{
    spv_module *m = &e->module;
    spv_id element_type = spv_scalar_type(e, KIND_FLOAT, bits);
    uint32_t length = e->staging.lengths[vk_staging_array(bits)];
    spv_id *array = &e->staging_arrays[vk_staging_array(bits)];
    if (!*array) {
        spv_id type = spv_array_type(e, element_type, length * e->staging.subgroup_count);
        *array = spv_variable(m, SpvStorageClassWorkgroup, type, 0);
    }
    spv_id subgroup = spv_load_subgroup_value(e, SpvBuiltInSubgroupId);
    spv_id part = spv_compute(m, SpvOpIMul, spv_vector_type(e, KIND_UINT, 1), WORDS(subgroup, spv_uint(e, length)));
    return (staged_matrix){
        .element_type = element_type,
        .array = *array,
        .start = add(e, part, spv_uint(e, start)),
        .rows = rows,
        .columns = columns,
    };
}

static void set_tile(spv_emitter *e, staged_matrix *matrix, unsigned rows, unsigned columns, cooperative_use use)
{
    spv_id scope = spv_uint(e, SpvScopeSubgroup);
    spv_id sides[] = {spv_uint(e, rows), spv_uint(e, columns)};
    matrix->tile_type =
        spv_type(&e->module, OP_TYPE_MATRIX, WORDS(matrix->element_type, scope, sides[0], sides[1], spv_uint(e, use)));
}

static spv_id element_at(spv_emitter *e, const staged_matrix *matrix, spv_id base, uint32_t offset)
{
    spv_id index = add(e, base, spv_uint(e, offset));
    return spv_part(e, SpvStorageClassWorkgroup, matrix->element_type, WORDS(matrix->array, index));
}

static spv_id own_first_element(spv_emitter *e, const staged_matrix *matrix)
{
    return add(e, matrix->start, spv_load_subgroup_value(e, SpvBuiltInSubgroupLocalInvocationId));
}

static void write_elements(spv_emitter *e, const staged_matrix *matrix, const nir_spread_matrix *spread)
{
    spv_id own = own_first_element(e, matrix);
    for (uint32_t i = 0; i < matrix->rows * matrix->columns / spread->lanes; i++) {
        spv_id pointer = element_at(e, matrix, own, i * spread->lanes);
        spv_id value = spv_get(e, spread->segments[i], KIND_FLOAT);
        spv_do(&e->module, SpvOpStore, WORDS(pointer, value, SpvMemoryAccessNonPrivatePointerMask));
    }
}

static void read_results(spv_emitter *e, const staged_matrix *sum, const nir_instr *instr, unsigned lanes)
{
    spv_id own = own_first_element(e, sum);
    for (uint32_t i = 0; i < instr->result_count; i++) {
        spv_words operands = WORDS(element_at(e, sum, own, i * lanes), SpvMemoryAccessNonPrivatePointerMask);
        spv_set(e, &instr->results[i], KIND_FLOAT, spv_compute(&e->module, SpvOpLoad, sum->element_type, operands));
    }
}

static spv_id load_tile(spv_emitter *e, const staged_matrix *matrix, unsigned row, unsigned column)
{
    spv_id pointer = element_at(e, matrix, matrix->start, row * matrix->columns + column);
    spv_id layout = spv_uint(e, LAYOUT_ROW_MAJOR);
    spv_id stride = spv_uint(e, matrix->columns);
    return spv_compute(&e->module, OP_MATRIX_LOAD, matrix->tile_type,
                       WORDS(pointer, layout, stride, SpvMemoryAccessNonPrivatePointerMask));
}

static void store_tile(spv_emitter *e, const staged_matrix *matrix, unsigned row, unsigned column, spv_id tile)
{
    spv_id pointer = element_at(e, matrix, matrix->start, row * matrix->columns + column);
    spv_id layout = spv_uint(e, LAYOUT_ROW_MAJOR);
    spv_id stride = spv_uint(e, matrix->columns);
    spv_do(&e->module, OP_MATRIX_STORE, WORDS(pointer, tile, layout, stride, SpvMemoryAccessNonPrivatePointerMask));
}

static void multiply_tiles(spv_emitter *e, const matrix_product *tile, staged_matrix left, staged_matrix right,
                           staged_matrix sum)
{
    set_tile(e, &left, tile->rows, tile->depth, COOPERATIVE_USE_A);
    set_tile(e, &right, tile->depth, tile->columns, COOPERATIVE_USE_B);
    set_tile(e, &sum, tile->rows, tile->columns, COOPERATIVE_USE_ACCUMULATOR);
    for (unsigned row = 0; row < sum.rows; row += tile->rows) {
        for (unsigned column = 0; column < sum.columns; column += tile->columns) {
            spv_id total = load_tile(e, &sum, row, column);
            for (unsigned k = 0; k < left.columns; k += tile->depth) {
                spv_id first = load_tile(e, &left, row, k);
                spv_id second = load_tile(e, &right, k, column);
                total = spv_compute(&e->module, OP_MATRIX_MULTIPLY_ADD, sum.tile_type, WORDS(first, second, total));
            }
            store_tile(e, &sum, row, column, total);
        }
    }
}

static void synchronise_subgroup(spv_emitter *e)
{
    spv_id subgroup = spv_uint(e, SpvScopeSubgroup);
    spv_id semantics = spv_barrier_semantics(e, SpvMemorySemanticsWorkgroupMemoryMask);
    spv_do(&e->module, SpvOpControlBarrier, WORDS(subgroup, subgroup, semantics));
}

void spv_emit_matrix_product(spv_emitter *e, const nir_instr *instr)
{
    spv_extension(&e->module, "SPV_KHR_cooperative_matrix", CAPABILITY_MATRIX);
    nir_product product = nir_product_of(instr);
    matrix_product shape = product.shape;
    vk_staged_product starts = vk_stage_product(shape);
    staged_matrix left = place_matrix(e, shape.factor_bits, starts.left, shape.rows, shape.depth);
    staged_matrix right = place_matrix(e, shape.factor_bits, starts.right, shape.depth, shape.columns);
    staged_matrix sum = place_matrix(e, shape.sum_bits, starts.sum, shape.rows, shape.columns);

    /* Another invocation may still be reading the last product's result. */
    synchronise_subgroup(e);
    write_elements(e, &left, &product.left);
    write_elements(e, &right, &product.right);
    write_elements(e, &sum, &product.sum);
    synchronise_subgroup(e);
    multiply_tiles(e, nir_find_matrix_tile(&e->features->matrix_products, shape), left, right, sum);
    synchronise_subgroup(e);
    read_results(e, &sum, instr, product.sum.lanes);
}
