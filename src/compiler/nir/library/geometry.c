/* Built-in functions of whole vectors and matrices (GLSL 4.60, 8.5 to 8.7). */
#include "compiler/nir/nir_library.h"

nir_value *nir_sum_of_products(nir_builder *b, nir_scalars x, unsigned stride, nir_scalars y, unsigned count)
{
    nir_value *sum = nir_fmul(b, x[0], y[0]);
    for (size_t i = 1; i < count; i++)
        sum = nir_fadd(b, sum, nir_fmul(b, x[i * stride], y[i]));
    return sum;
}

static unsigned vector_size(const nir_library_call *call)
{
    return call->argument_types[0]->rows;
}

static nir_value *dot(const nir_library_call *call, nir_scalars x, nir_scalars y)
{
    return nir_sum_of_products(call->b, x, 1, y, vector_size(call));
}

static nir_value *length(const nir_library_call *call, nir_scalars x)
{
    return vector_size(call) == 1 ? nir_fabs(call->b, x[0]) : nir_fsqrt(call->b, dot(call, x, x));
}

/* p * q - r * s */
static nir_value *cross_term(nir_builder *b, nir_value *p, nir_value *q, nir_value *r, nir_value *s)
{
    nir_value *first = nir_fmul(b, p, q);
    return nir_fsub(b, first, nir_fmul(b, r, s));
}

void nir_build_dot(nir_library_call *call)
{
    call->result[0] = dot(call, call->arguments[0], call->arguments[1]);
}

void nir_build_length(nir_library_call *call)
{
    call->result[0] = length(call, call->arguments[0]);
}

void nir_build_distance(nir_library_call *call)
{
    nir_value *difference[NIR_MAX_COMPONENTS] = {0};
    for (unsigned i = 0; i < vector_size(call); i++)
        difference[i] = nir_fsub(call->b, call->arguments[0][i], call->arguments[1][i]);
    call->result[0] = length(call, difference);
}

void nir_build_cross(nir_library_call *call)
{
    nir_scalars x = call->arguments[0];
    nir_scalars y = call->arguments[1];
    for (unsigned i = 0; i < 3; i++)
        call->result[i] = cross_term(call->b, x[(i + 1) % 3], y[(i + 2) % 3], y[(i + 1) % 3], x[(i + 2) % 3]);
}

void nir_build_normalize(nir_library_call *call)
{
    nir_scalars x = call->arguments[0];
    if (vector_size(call) == 1) {
        call->result[0] = nir_fsign(call->b, x[0]);
        return;
    }
    nir_value *factor = nir_frsq(call->b, dot(call, x, x));
    for (unsigned i = 0; i < vector_size(call); i++)
        call->result[i] = nir_fmul(call->b, x[i], factor);
}

void nir_build_faceforward(nir_library_call *call)
{
    nir_builder *b = call->b;
    nir_scalars normal = call->arguments[0];
    nir_value *facing = dot(call, call->arguments[2], call->arguments[1]);
    nir_value *is_forward = nir_flt(b, facing, nir_imm(b, 0, facing->bits));
    for (unsigned i = 0; i < vector_size(call); i++)
        call->result[i] = nir_select(b, is_forward, normal[i], nir_fneg(b, normal[i]));
}

void nir_build_reflect(nir_library_call *call)
{
    nir_builder *b = call->b;
    nir_scalars incident = call->arguments[0];
    nir_scalars normal = call->arguments[1];
    nir_value *cosine = dot(call, normal, incident);
    nir_value *twice = nir_fadd(b, cosine, cosine);
    for (unsigned i = 0; i < vector_size(call); i++)
        call->result[i] = nir_fsub(b, incident[i], nir_fmul(b, twice, normal[i]));
}

void nir_build_refract(nir_library_call *call)
{
    nir_builder *b = call->b;
    nir_scalars incident = call->arguments[0];
    nir_scalars normal = call->arguments[1];
    nir_value *eta = call->arguments[2][0];
    nir_value *zero = nir_imm(b, 0, eta->bits);
    nir_value *one = nir_imm_float_like(b, 1, eta);

    nir_value *cosine = dot(call, normal, incident);
    nir_value *sine_squared = nir_fsub(b, one, nir_fmul(b, cosine, cosine));
    nir_value *k = nir_fsub(b, one, nir_fmul(b, nir_fmul(b, eta, eta), sine_squared));
    nir_value *is_reflected = nir_flt(b, k, zero);
    nir_value *root = nir_fsqrt(b, k);
    nir_value *along_normal = nir_fadd(b, nir_fmul(b, eta, cosine), root);
    for (unsigned i = 0; i < vector_size(call); i++)
        call->result[i] = nir_select(b, is_reflected, zero, cross_term(b, eta, incident[i], along_normal, normal[i]));
}

void nir_build_outer_product(nir_library_call *call)
{
    unsigned rows = call->type->rows;
    for (unsigned i = 0; i < call->type->scalar_count; i++)
        call->result[i] = nir_fmul(call->b, call->arguments[0][i % rows], call->arguments[1][i / rows]);
}

void nir_build_transpose(nir_library_call *call)
{
    unsigned rows = call->type->rows;
    for (unsigned i = 0; i < call->type->scalar_count; i++)
        call->result[i] = call->arguments[0][i % rows * call->type->columns + i / rows];
}

/* The determinant of the rows and columns in two masks, by Laplace's expansion. The optimiser merges equal minors. */
static nir_value *minor(const nir_library_call *call, unsigned columns, unsigned rows)
{
    nir_builder *b = call->b;
    unsigned column = (unsigned)__builtin_ctz(columns);
    unsigned other_columns = columns & ~BIT(column);
    nir_value *sum = NULL;
    bool is_odd = false;
    bits_foreach (row, rows) {
        nir_value *term = call->arguments[0][(size_t)column * vector_size(call) + row];
        if (other_columns)
            term = nir_fmul(b, term, minor(call, other_columns, rows & ~BIT(row)));
        sum = !sum ? term : is_odd ? nir_fsub(b, sum, term) : nir_fadd(b, sum, term);
        is_odd = !is_odd;
    }
    return sum;
}

void nir_build_determinant(nir_library_call *call)
{
    unsigned all = BIT(vector_size(call)) - 1;
    call->result[0] = minor(call, all, all);
}

void nir_build_inverse(nir_library_call *call)
{
    nir_builder *b = call->b;
    unsigned size = vector_size(call);
    unsigned all = BIT(size) - 1;
    for (unsigned column = 0; column < size; column++) {
        for (unsigned row = 0; row < size; row++) {
            nir_value *value = minor(call, all & ~BIT(row), all & ~BIT(column));
            call->result[column * size + row] = (column + row) % 2 ? nir_fneg(b, value) : value;
        }
    }
    nir_value *determinant = nir_sum_of_products(b, call->result, size, call->arguments[0], size);
    nir_value *factor = nir_fdiv(b, nir_imm_float_like(b, 1, determinant), determinant);
    for (unsigned i = 0; i < size * size; i++)
        call->result[i] = nir_fmul(b, call->result[i], factor);
}

static void reduce(nir_library_call *call, nir_op op)
{
    call->result[0] = call->arguments[0][0];
    for (unsigned i = 1; i < vector_size(call); i++)
        call->result[0] = nir_alu(call->b, op, (nir_value *[]){call->result[0], call->arguments[0][i]}, 0);
}

void nir_build_any(nir_library_call *call)
{
    reduce(call, NIR_OP_IOR);
}

void nir_build_all(nir_library_call *call)
{
    reduce(call, NIR_OP_IAND);
}
