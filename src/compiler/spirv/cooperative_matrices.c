/*
 * SPV_KHR_cooperative_matrix. A matrix is the array of the elements that one invocation holds, so what works element by
 * element needs nothing here.
 */
#include "compiler/spirv/reader.h"

#define LAYOUT_ROW_MAJOR 0
#define LAYOUT_COLUMN_MAJOR 1
#define MULTIPLY_ADD_OPERANDS 3
/* The NIR instructions that one element may take, on its way to or from memory. */
#define WORK_PER_ELEMENT 64

static const shader_type *matrix_type(spirv_reader *r, const spirv_type *type)
{
    spirv_require(r, type->op == SpvOpTypeCooperativeMatrixKHR, "a type is not a cooperative matrix");
    spirv_spend(r, (uint64_t)WORK_PER_ELEMENT * type->bare->length);
    return type->bare;
}

/* The pointer names the element of an array at which the matrix starts. */
static nir_cooperative_memory read_memory(spirv_reader *r, const spirv_place *place, bool writes)
{
    const spirv_place *array = place->parent;
    const shader_type *element = place->type->bare;
    bool is_element =
        place->index_id && (array->type->op == SpvOpTypeArray || array->type->op == SpvOpTypeRuntimeArray);
    spirv_require(r, is_element && element->columns == 1 && element->base != TYPE_BOOL,
                  "the pointer is not to an element of an array of numbers");
    nir_cooperative_memory memory = {.array = writes ? spirv_deref_to_write(r, array) : spirv_deref_to_read(r, array)};
    spirv_require(r, memory.array->instr->deref.variable->mode & (NIR_MODE_STORAGE_BLOCK | NIR_MODE_SHARED),
                  "the array is neither in a storage block nor in workgroup memory");
    uint32_t layout = spirv_constant_integer(r, spirv_read_word(r));
    spirv_require(r, layout == LAYOUT_ROW_MAJOR || layout == LAYOUT_COLUMN_MAJOR, "there is no such layout");
    memory.is_column_major = layout == LAYOUT_COLUMN_MAJOR;
    memory.first = spirv_index_of(r, place->index_id);
    memory.stride = spirv_index_of(r, spirv_read_word(r));
    return memory;
}

static void read_load(spirv_reader *r)
{
    const shader_type *type = matrix_type(r, r->instruction.result_type);
    nir_cooperative_memory memory = read_memory(r, spirv_read_pointer(r), false);
    nir_value **elements = spirv_new_scalars(r, r->instruction.result_type);
    nir_cooperative_load(&r->b, type, &memory, elements);
    spirv_define_result(r, elements, type->length);
}

static void read_store(spirv_reader *r)
{
    const spirv_place *place = spirv_read_pointer(r);
    spirv_value matrix = spirv_read_value(r);
    const shader_type *type = matrix_type(r, matrix.type);
    nir_cooperative_memory memory = read_memory(r, place, true);
    nir_cooperative_store(&r->b, type, &memory, matrix.scalars);
}

static bool can_multiply(const nir_library_call *call)
{
    cooperative_shape a = call->argument_types[0]->cooperative;
    cooperative_shape b = call->argument_types[1]->cooperative;
    cooperative_shape c = call->argument_types[2]->cooperative;
    cooperative_shape result = call->type->cooperative;
    return a.use == COOPERATIVE_USE_A && b.use == COOPERATIVE_USE_B && c.use == COOPERATIVE_USE_ACCUMULATOR &&
           a.columns == b.rows && c.rows == a.rows && c.columns == b.columns && memcmp(&c, &result, sizeof(c)) == 0;
}

static void read_multiply_add(spirv_reader *r)
{
    nir_library_call call = {.b = &r->b, .type = matrix_type(r, r->instruction.result_type)};
    for (unsigned i = 0; i < MULTIPLY_ADD_OPERANDS; i++) {
        spirv_value value = spirv_read_value(r);
        call.argument_types[i] = matrix_type(r, value.type);
        call.arguments[i] = value.scalars;
    }
    spirv_require(r, can_multiply(&call), "the uses or the sides of the matrices do not fit");
    call.result = spirv_new_scalars(r, r->instruction.result_type);
    nir_build_cooperative_multiply_add(&call);
    spirv_define_result(r, call.result, call.type->length);
}

static void read_length(spirv_reader *r)
{
    nir_value *length = nir_imm_int(&r->b, matrix_type(r, spirv_read_type(r))->length);
    spirv_define_result(r, &length, 1);
}

const spirv_opcode spirv_cooperative_matrix_opcodes[] = {
    SPIRV_ROW(CooperativeMatrixLoadKHR, read_load, SPIRV_COMPUTES, .stages = BIT(STAGE_COMPUTE)),
    SPIRV_ROW(CooperativeMatrixStoreKHR, read_store, SPIRV_IN_BLOCK, .stages = BIT(STAGE_COMPUTE)),
    SPIRV_ROW(CooperativeMatrixMulAddKHR, read_multiply_add, SPIRV_COMPUTES, .stages = BIT(STAGE_COMPUTE)),
    SPIRV_ROW(CooperativeMatrixLengthKHR, read_length, SPIRV_FOLDS),
    {0},
};
