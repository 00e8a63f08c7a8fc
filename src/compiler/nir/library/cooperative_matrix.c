/*
 * Cooperative matrices (KHR_cooperative_matrix), as plain loads, stores and shuffles.
 *
 * One value, across the subgroup, holds a segment: COOPERATIVE_LANES neighbouring elements of a row. So a row-major
 * matrix moves in whole vectors, and a product adds each segment of B, times one element of A, to a segment of C.
 */
#include "compiler/nir/nir_library.h"

#define MAX_ELEMENTS (COOPERATIVE_MAX_SIDE * COOPERATIVE_MAX_SIDE / COOPERATIVE_LANES)

static unsigned segments_per_row(const shader_type *type)
{
    return type->cooperative.columns / COOPERATIVE_LANES;
}

/* A line is a row in memory, or a column if that is column-major. */
typedef struct memory_walk {
    nir_builder *b;
    const nir_cooperative_memory *memory;
    const shader_type *type;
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
        .type = type,
        .lane = nir_subgroup_invocation(b),
        .bits = type_bits(type->element),
        .stored_bits = type_bits(stored_type(memory)),
    };
}

static element_place place_of(const memory_walk *walk, unsigned element)
{
    nir_builder *b = walk->b;
    unsigned segments = segments_per_row(walk->type);
    nir_value *row = nir_imm_int(b, element / segments);
    nir_value *column = nir_iadd(b, walk->lane, nir_imm_int(b, (int64_t)(element % segments) * COOPERATIVE_LANES));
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

/* The whole of the wider scalar that holds an element. All who hold a part of it store the same. */
static nir_value *with_neighbours(const memory_walk *walk, nir_scalars elements, unsigned element)
{
    nir_builder *b = walk->b;
    unsigned count = walk->stored_bits / walk->bits;
    unsigned segments = segments_per_row(walk->type);
    unsigned first_row = element / segments / count * count;
    nir_value *first_lane = nir_iand(b, walk->lane, nir_imm_int(b, -(int64_t)count));
    nir_value *scalar = NULL;
    for (unsigned i = 0; i < count; i++) {
        nir_value *field = elements[(first_row + i) * segments + element % segments];
        if (!walk->memory->is_column_major)
            field = nir_subgroup_shuffle(b, elements[element], nir_iadd(b, first_lane, nir_imm_int(b, i)));
        scalar = append_field(b, scalar, i, field, walk->stored_bits);
    }
    return scalar;
}

static void store_element(const memory_walk *walk, nir_scalars elements, unsigned element)
{
    nir_builder *b = walk->b;
    element_place place = place_of(walk, element);
    if (walk->stored_bits == walk->bits) {
        store_part(walk, place, 0, elements[element]);
    } else if (walk->stored_bits > walk->bits) {
        store_part(walk, place, 0, with_neighbours(walk, elements, element));
    } else {
        for (unsigned part = 0; part < walk->bits / walk->stored_bits; part++) {
            nir_value *shifted = nir_ushr(b, elements[element], nir_imm_int(b, (int64_t)part * walk->stored_bits));
            store_part(walk, place, part, nir_u2u(b, shifted, walk->stored_bits));
        }
    }
}

void nir_cooperative_store(nir_builder *b, const shader_type *type, const nir_cooperative_memory *memory,
                           nir_scalars elements)
{
    memory_walk walk = begin_walk(b, type, memory);
    for (unsigned i = 0; i < type->length; i++)
        store_element(&walk, elements, i);
}

/* Sums run in the order of A's columns, fused and in 32 bits, and are rounded once to the result's size. */
void nir_build_cooperative_multiply_add(nir_library_call *call)
{
    nir_builder *b = call->b;
    unsigned depth = call->argument_types[0]->cooperative.columns;
    unsigned segments = segments_per_row(call->type);
    nir_value *left[MAX_ELEMENTS];
    nir_value *right[MAX_ELEMENTS];
    for (unsigned i = 0; i < call->argument_types[0]->length; i++)
        left[i] = nir_resize_float(b, call->arguments[0][i], 32);
    for (unsigned i = 0; i < call->argument_types[1]->length; i++)
        right[i] = nir_resize_float(b, call->arguments[1][i], 32);
    for (unsigned i = 0; i < call->type->length; i++)
        call->result[i] = nir_resize_float(b, call->arguments[2][i], 32);

    /* A few rows advance together, so that no multiply-add waits for the one before. */
    unsigned band = segments <= 2 ? COOPERATIVE_LANES / segments : 2;
    for (unsigned first_row = 0; first_row < call->type->cooperative.rows; first_row += band) {
        for (unsigned k = 0; k < depth; k++) {
            for (unsigned row = first_row; row < first_row + band; row++) {
                nir_value *segment = left[(row * depth + k) / COOPERATIVE_LANES];
                nir_value *factor = nir_shuffle(b, segment, nir_imm_int(b, k % COOPERATIVE_LANES));
                nir_value **sums = &call->result[(size_t)row * segments];
                for (unsigned i = 0; i < segments; i++)
                    sums[i] = nir_ffma(b, factor, right[k * segments + i], sums[i]);
            }
        }
    }
    for (unsigned i = 0; i < call->type->length; i++)
        call->result[i] = nir_resize_float(b, call->result[i], type_bits(call->type->element));
}
