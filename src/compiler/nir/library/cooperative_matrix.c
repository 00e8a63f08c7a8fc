/*
 * Cooperative matrices (KHR_cooperative_matrix), spread as nir_cooperative.h says. They move as plain loads and stores,
 * in whole vectors where memory is row-major, and a product is one instruction.
 */
#include "compiler/nir/nir_cooperative.h"
#include "compiler/nir/nir_library.h"

/* A line is a row in memory, or a column if that is column-major. */
typedef struct memory_walk {
    nir_builder *b;
    const nir_cooperative_memory *memory;
    /* It has no segments while it is being loaded. */
    nir_spread_matrix matrix;
    nir_value *lane;
    /* The size of the matrix's elements, and of the array's scalars. */
    unsigned bits;
    unsigned stored_bits;
} memory_walk;

typedef struct element_place {
    /* The index in the array at which the element's line starts, and how many elements come before it there. */
    nir_value *line;
    nir_value *position;
} element_place;

static const shader_type *stored_type(const nir_cooperative_memory *memory)
{
    return memory->array->instr->deref.type->element;
}

static memory_walk begin_walk(nir_builder *b, const shader_type *type, const nir_cooperative_memory *memory)
{
    return (memory_walk){
        .b = b,
        .memory = memory,
        .matrix = {.columns = type->cooperative.columns, .lanes = type_cooperative_lanes(type)},
        .lane = nir_subgroup_invocation(b),
        .bits = type_bits(type->element),
        .stored_bits = type_bits(stored_type(memory)),
    };
}

static element_place place_of(const memory_walk *walk, unsigned element)
{
    nir_builder *b = walk->b;
    nir_matrix_position own = nir_matrix_position_of(b, &walk->matrix, walk->lane, element);
    nir_value *row = own.row.value;
    nir_value *column = own.column.value;
    bool is_column_major = walk->memory->is_column_major;
    nir_value *line_offset = nir_imul(b, walk->memory->stride, is_column_major ? column : row);
    return (element_place){nir_iadd(b, walk->memory->first, line_offset), is_column_major ? row : column};
}

static nir_value *deref_scalar(const memory_walk *walk, nir_value *line, nir_value *scalar)
{
    nir_builder *b = walk->b;
    nir_value *array = walk->memory->array;
    if (type_is_scalar(stored_type(walk->memory)))
        return nir_deref_element(b, array, nir_iadd(b, line, scalar));
    nir_value *size = nir_imm_int(b, stored_type(walk->memory)->rows);
    nir_value *vector = nir_deref_element(b, array, nir_iadd(b, line, nir_udiv(b, scalar, size)));
    return nir_deref_element(b, vector, nir_urem(b, scalar, size));
}

/* Where an element takes several of the array's scalars, `part` says which. */
static nir_value *deref_part(const memory_walk *walk, element_place place, unsigned part)
{
    nir_builder *b = walk->b;
    nir_value *scalar = place.position;
    if (walk->stored_bits > walk->bits) {
        scalar = nir_udiv(b, scalar, nir_imm_int(b, walk->stored_bits / walk->bits));
    } else if (walk->stored_bits < walk->bits) {
        scalar = nir_imul(b, scalar, nir_imm_int(b, walk->bits / walk->stored_bits));
        scalar = nir_iadd(b, scalar, nir_imm_int(b, part));
    }
    return deref_scalar(walk, place.line, scalar);
}

static nir_value *load_part(const memory_walk *walk, element_place place, unsigned part)
{
    nir_value *components[NIR_MAX_COMPONENTS];
    nir_load_deref(walk->b, deref_part(walk, place, part), components);
    return components[0];
}

static void store_part(const memory_walk *walk, element_place place, unsigned part, nir_value *value)
{
    nir_store_deref(walk->b, deref_part(walk, place, part), (nir_value *[NIR_MAX_COMPONENTS]){value});
}

/* Puts `field`, which is narrower, above the `count` fields that `whole` holds so far. */
static nir_value *append_field(nir_builder *b, nir_value *whole, unsigned count, nir_value *field, unsigned bits)
{
    nir_value *widened = nir_u2u(b, field, bits);
    return count ? nir_ior(b, whole, nir_ishl(b, widened, nir_imm_int(b, (int64_t)count * field->bits))) : widened;
}

static nir_value *load_element(const memory_walk *walk, element_place place)
{
    nir_builder *b = walk->b;
    if (walk->stored_bits == walk->bits)
        return load_part(walk, place, 0);
    if (walk->stored_bits > walk->bits) {
        /* A shift counts modulo the size of what it shifts. */
        nir_value *shift = nir_imul(b, place.position, nir_imm_int(b, walk->bits));
        return nir_u2u(b, nir_ushr(b, load_part(walk, place, 0), shift), walk->bits);
    }
    nir_value *element = NULL;
    for (unsigned part = 0; part < walk->bits / walk->stored_bits; part++)
        element = append_field(b, element, part, load_part(walk, place, part), walk->bits);
    return element;
}

void nir_cooperative_load(nir_builder *b, const shader_type *type, const nir_cooperative_memory *memory,
                          nir_value **elements)
{
    memory_walk walk = begin_walk(b, type, memory);
    for (unsigned i = 0; i < type->length; i++)
        elements[i] = load_element(&walk, place_of(&walk, i));
}

/* Of the `count` elements of a row that share a scalar with the invocation's own, the one numbered `which`. */
static nir_value *row_neighbour(const memory_walk *walk, unsigned element, unsigned count, unsigned which)
{
    nir_builder *b = walk->b;
    nir_value *first_lane = nir_iand(b, walk->lane, nir_imm_int(b, -(int64_t)count));
    return nir_subgroup_shuffle(b, walk->matrix.segments[element], nir_iadd(b, first_lane, nir_imm_int(b, which)));
}

static nir_value *column_neighbour(const memory_walk *walk, unsigned element, unsigned count, unsigned which)
{
    nir_builder *b = walk->b;
    const nir_spread_matrix *matrix = &walk->matrix;
    nir_matrix_position position = nir_matrix_position_of(b, matrix, walk->lane, element);
    nir_matrix_index *row = &position.row;
    row->least = row->least / count * count + which;
    row->most = row->most / count * count + which;
    if (nir_has_whole_rows(matrix))
        return matrix->segments[(row->least * matrix->columns + position.column.least) / matrix->lanes];
    row->value = nir_iadd(b, nir_iand(b, row->value, nir_imm_int(b, -(int64_t)count)), nir_imm_int(b, which));
    return nir_read_matrix_element(b, matrix, position);
}

/* The whole of the wider scalar that holds an element. All who hold a part of it store the same. */
static nir_value *with_neighbours(const memory_walk *walk, unsigned element)
{
    unsigned count = walk->stored_bits / walk->bits;
    nir_value *scalar = NULL;
    for (unsigned i = 0; i < count; i++) {
        nir_value *field = walk->memory->is_column_major ? column_neighbour(walk, element, count, i)
                                                         : row_neighbour(walk, element, count, i);
        scalar = append_field(walk->b, scalar, i, field, walk->stored_bits);
    }
    return scalar;
}

static void store_element(const memory_walk *walk, unsigned element)
{
    nir_builder *b = walk->b;
    nir_value *value = walk->matrix.segments[element];
    element_place place = place_of(walk, element);
    if (walk->stored_bits == walk->bits) {
        store_part(walk, place, 0, value);
    } else if (walk->stored_bits > walk->bits) {
        store_part(walk, place, 0, with_neighbours(walk, element));
    } else {
        for (unsigned part = 0; part < walk->bits / walk->stored_bits; part++) {
            nir_value *shifted = nir_ushr(b, value, nir_imm_int(b, (int64_t)part * walk->stored_bits));
            store_part(walk, place, part, nir_u2u(b, shifted, walk->stored_bits));
        }
    }
}

void nir_cooperative_store(nir_builder *b, const shader_type *type, const nir_cooperative_memory *memory,
                           nir_scalars elements)
{
    memory_walk walk = begin_walk(b, type, memory);
    walk.matrix.segments = elements;
    for (unsigned i = 0; i < type->length; i++)
        store_element(&walk, i);
}

static unsigned wider_element(const shader_type *first, const shader_type *second)
{
    return MAX(type_bits(first->element), type_bits(second->element));
}

void nir_build_cooperative_multiply_add(nir_library_call *call)
{
    nir_builder *b = call->b;
    const shader_type *const *types = call->argument_types;
    unsigned factor_bits = wider_element(types[0], types[1]);
    unsigned sum_bits = wider_element(types[2], call->type);
    const unsigned bits[] = {factor_bits, factor_bits, sum_bits};

    uint32_t source_count = types[0]->length + types[1]->length + types[2]->length;
    nir_instr *product = nir_instr_create(b->shader, NIR_OP_MATRIX_PRODUCT, source_count, call->type->length);
    product->immediates[0] = call->type->cooperative.rows;
    product->immediates[1] = call->type->cooperative.columns;
    product->immediates[2] = types[0]->cooperative.columns;
    nir_value **source = product->sources;
    for (size_t operand = 0; operand < ARRAY_SIZE(bits); operand++) {
        for (uint32_t i = 0; i < types[operand]->length; i++)
            *source++ = nir_resize_float(b, call->arguments[operand][i], bits[operand]);
    }
    nir_insert(b, product);
    for (uint32_t i = 0; i < product->result_count; i++) {
        product->results[i].bits = sum_bits;
        call->result[i] = nir_resize_float(b, &product->results[i], type_bits(call->type->element));
    }
}
