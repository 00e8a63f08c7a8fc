/* Instructions on whole vectors and matrices. */
#include "compiler/spirv/reader.h"

#define MAX_MATRIX_SCALARS (NIR_MAX_COMPONENTS * NIR_MAX_COMPONENTS)

static bool is_float(const shader_type *type)
{
    return type_kind_of(type) == TYPE_KIND_FLOAT;
}

/* Whether a type is what a letter of a signature asks for. reader.h lists them. */
static bool fits_letter(char letter, const shader_type *type, const shader_type *first)
{
    switch (letter) {
    case 'v':
        return is_float(type) && type->columns == 1 && type == first;
    case '3':
        return is_float(type) && type == first && type == type_vector(type->base, 3);
    case 'w':
        return is_float(type) && type_is_vector(type) && type->base == first->base;
    case 's':
        return is_float(type) && type == type_scalar(first->base);
    case 'f':
        return is_float(type) && type_is_scalar(type);
    case 'm':
        return type_is_matrix(type);
    case 'q':
        return type_is_matrix(type) && type->columns == type->rows && type == first;
    case 't':
        return type == type_matrix(first->base, first->rows, first->columns);
    case '2':
    case '4':
        return type == type_vector(TYPE_FLOAT, letter - '0');
    case 'i':
        return type == type_scalar(TYPE_INT) || type == type_scalar(TYPE_UINT);
    case 'h':
        return type == type_vector(TYPE_INT, 2) || type == type_vector(TYPE_UINT, 2);
    case 'd':
        return type == type_scalar(TYPE_DOUBLE);
    case 'n':
        return type_is_scalar(type) && spirv_can_be_kind(type, TYPE_KIND_UNSIGNED);
    case 'u':
        return type == type_vector(TYPE_INT, 4) || type == type_vector(TYPE_UINT, 4);
    case 'x':
        return type->columns;
    case 'B':
        return type->base == TYPE_BOOL;
    default:
        return type == type_scalar(TYPE_BOOL);
    }
}

static nir_library_call read_call(spirv_reader *r, nir_value **result)
{
    const char *signature = r->instruction.row->signature;
    nir_library_call call = {.b = &r->b, .type = r->instruction.result_type->bare, .result = result};
    for (unsigned i = 0; signature[i + 1]; i++) {
        spirv_value value = spirv_read_value(r);
        call.arguments[i] = value.scalars;
        call.argument_types[i] = value.type->bare;
        if (!fits_letter(signature[i + 1], value.type->bare, call.argument_types[0]))
            spirv_fail(r, "operand %u cannot be a %s", i + 1, value.type->bare->name);
        spirv_spend(r, SPIRV_LIBRARY_WORK * (uint64_t)value.type->bare->scalar_count);
    }
    spirv_require(r, call.type && fits_letter(signature[0], call.type, call.argument_types[0]),
                  "the result's type is wrong");
    return call;
}

void spirv_read_whole(spirv_reader *r, nir_call_builder *build)
{
    nir_value *result[MAX_MATRIX_SCALARS];
    nir_library_call call = read_call(r, result);
    build(&call);
    spirv_define_result(r, result, call.type->scalar_count);
}

void spirv_read_library_call(spirv_reader *r)
{
    spirv_read_whole(r, r->instruction.row->whole);
}

static void read_outer_product(spirv_reader *r)
{
    nir_value *result[MAX_MATRIX_SCALARS];
    nir_library_call call = read_call(r, result);
    spirv_require(r,
                  call.type->rows == call.argument_types[0]->rows && call.type->columns == call.argument_types[1]->rows,
                  "the result's type is wrong");
    nir_build_outer_product(&call);
    spirv_define_result(r, result, call.type->scalar_count);
}

static void read_scaling(spirv_reader *r)
{
    spirv_value matrix = spirv_read_value(r);
    const shader_type *type = matrix.type->bare;
    spirv_require(r, type_is_matrix(type) || type_is_cooperative_matrix(type), "the first operand is not a matrix");
    nir_value *factor = spirv_read_vector(r, 1, matrix.scalars[0]->bits)[0];
    nir_value **result = spirv_new_scalars(r, matrix.type);
    for (unsigned i = 0; i < type->scalar_count; i++)
        result[i] = nir_fmul(&r->b, matrix.scalars[i], factor);
    spirv_define_result(r, result, type->scalar_count);
}

/* A vector on the left is a row, and one on the right a column. */
static void read_product(spirv_reader *r)
{
    spirv_value left = spirv_read_value(r);
    spirv_value right = spirv_read_value(r);
    const shader_type *left_type = left.type->bare;
    const shader_type *right_type = right.type->bare;
    unsigned rows = type_is_matrix(left_type) ? left_type->rows : 1;
    unsigned terms = right_type->rows;
    spirv_require(r,
                  is_float(left_type) && left_type->base == right_type->base && left_type->scalar_count == rows * terms,
                  "the operands cannot be multiplied");
    nir_value *result[MAX_MATRIX_SCALARS];
    unsigned count = rows * right_type->columns;
    spirv_spend(r, 2 * (uint64_t)count * terms);
    for (size_t i = 0; i < count; i++)
        result[i] = nir_sum_of_products(&r->b, left.scalars + i % rows, rows, right.scalars + i / rows * terms, terms);
    spirv_define_result(r, result, count);
}

#define WHOLE(name, builder, letters)                                                                                  \
    SPIRV_ROW(name, spirv_read_library_call, SPIRV_COMPUTES, .whole = (builder), .signature = (letters))

const spirv_opcode spirv_matrix_opcodes[] = {
    WHOLE(Dot, nir_build_dot, "svv"),
    WHOLE(Transpose, nir_build_transpose, "tm"),
    WHOLE(Any, nir_build_any, "bB"),
    WHOLE(All, nir_build_all, "bB"),
    SPIRV_ROW(OuterProduct, read_outer_product, SPIRV_COMPUTES, .signature = "mww"),
    SPIRV_ROW(MatrixTimesScalar, read_scaling, SPIRV_COMPUTES),
    SPIRV_ROW(VectorTimesMatrix, read_product, SPIRV_COMPUTES),
    SPIRV_ROW(MatrixTimesVector, read_product, SPIRV_COMPUTES),
    SPIRV_ROW(MatrixTimesMatrix, read_product, SPIRV_COMPUTES),
    {0},
};
