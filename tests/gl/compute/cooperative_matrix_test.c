/* Cooperative matrices against plain C. The elements are small and whole, so no order of operations rounds. */
#include <stdlib.h>

#include "tests/gl/compute/harness.h"
#include "util/half.h"

#define MAX_SIDE 16
/* Of every matrix in memory, in elements. */
#define STRIDE 24
#define MATRIX_ELEMENTS (MAX_SIDE * STRIDE)
#define UNTOUCHED 99.0f

typedef enum operand {
    A,
    B,
    C,
    OPERAND_COUNT
} operand;

/* The same numbers in both types. */
typedef struct matrices {
    float floats[OPERAND_COUNT][MAX_SIDE][STRIDE];
    uint16_t halves[OPERAND_COUNT][MAX_SIDE][STRIDE];
} matrices;

typedef float result_matrix[MAX_SIDE][STRIDE];

static const matrices *random_matrices(uint64_t seed)
{
    static matrices m;
    for (size_t i = 0; i < (size_t)OPERAND_COUNT * MATRIX_ELEMENTS; i++) {
        size_t which = i / MATRIX_ELEMENTS;
        size_t row = i / STRIDE % MAX_SIDE;
        float value = (float)(compute_random(&seed) % 15) - 7;
        m.floats[which][row][i % STRIDE] = value;
        m.halves[which][row][i % STRIDE] = float_to_half(value);
    }
    return &m;
}

/* Two subgroups run it. `statements` store to `result`. */
static void check(const matrices *input, const char *declarations, const char *statements, result_matrix expected)
{
    const char *source = compute_text(
        "#version 450\n"
        "#extension GL_KHR_cooperative_matrix : require\n"
        "#extension GL_KHR_memory_scope_semantics : require\n"
        "#extension GL_KHR_shader_subgroup_basic : require\n"
        "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
        "#define MATRIX(type, rows, columns, use) coopmat<type, gl_ScopeSubgroup, rows, columns, gl_MatrixUse##use>\n"
        "#define BY_ROWS gl_CooperativeMatrixLayoutRowMajor\n"
        "#define BY_COLUMNS gl_CooperativeMatrixLayoutColumnMajor\n"
        "layout(local_size_x = %d) in; const uint SIZE = %du, STRIDE = %du;"
        "layout(binding = 0, std430) buffer I { float floats[3u * SIZE]; float16_t halves[]; };"
        "layout(binding = 1, std430) buffer O { float result[]; };\n%s\nvoid main() { %s }",
        2 * fixture_integer(GL_SUBGROUP_SIZE_KHR), MATRIX_ELEMENTS, STRIDE, declarations, statements);
    /* Debian 12's glslang knows no cooperative matrices. */
    front_end last = getenv("GLSLANG") ? FROM_SPIRV : FROM_GLSL;
    for (front_end from = FROM_GLSL; from <= last; from++) {
        result_matrix result;
        for (size_t i = 0; i < MATRIX_ELEMENTS; i++)
            result[i / STRIDE][i % STRIDE] = UNTOUCHED;
        compute_program(from, source);
        compute_run(1, input, sizeof(*input), result, sizeof(result));
        for (size_t i = 0; i < MATRIX_ELEMENTS; i++) {
            size_t row = i / STRIDE;
            size_t column = i % STRIDE;
            if (result[row][column] != expected[row][column])
                fail_msg("%s\nfrom %s gives %g at (%zu, %zu), not %g", statements, front_end_name(from),
                         result[row][column], row, column, expected[row][column]);
        }
    }
}

typedef struct product {
    unsigned rows;
    unsigned columns;
    unsigned terms;
    bool has_half_factors;
    bool has_half_sum;
    /* Of all four matrices. */
    bool is_column_major;
} product;

static float element(const matrices *m, const product *p, operand which, unsigned row, unsigned column)
{
    return p->is_column_major ? m->floats[which][column][row] : m->floats[which][row][column];
}

static void multiply(const matrices *m, const product *p, result_matrix expected)
{
    for (size_t i = 0; i < MATRIX_ELEMENTS; i++)
        expected[i / STRIDE][i % STRIDE] = UNTOUCHED;
    for (unsigned row = 0; row < p->rows; row++) {
        for (unsigned column = 0; column < p->columns; column++) {
            float sum = element(m, p, C, row, column);
            for (unsigned k = 0; k < p->terms; k++)
                sum += element(m, p, A, row, k) * element(m, p, B, k, column);
            *(p->is_column_major ? &expected[column][row] : &expected[row][column]) = sum;
        }
    }
}

static void products_match_in_every_shape_type_and_layout(UNUSED void **state)
{
    static const product products[] = {
        {8, 8, 8, false, false, false},   {8, 8, 8, true, false, true},     {8, 8, 8, true, true, false},
        {16, 16, 16, false, false, true}, {16, 16, 16, true, false, false}, {16, 16, 16, true, true, true},
        {16, 8, 16, true, false, false},
    };
    for (const product *p = products; p < products + ARRAY_SIZE(products); p++) {
        const matrices *input = random_matrices(p - products);
        result_matrix expected;
        multiply(input, p, expected);
        const char *sizes =
            compute_text("const int M = %u, N = %u, K = %u;\n#define LAYOUT %s\n#define FACTOR %s\n"
                         "#define FACTORS %s\n#define SUM %s\n#define SUMS %s",
                         p->rows, p->columns, p->terms, p->is_column_major ? "BY_COLUMNS" : "BY_ROWS",
                         p->has_half_factors ? "float16_t" : "float", p->has_half_factors ? "halves" : "floats",
                         p->has_half_sum ? "float16_t" : "float", p->has_half_sum ? "halves" : "floats");
        check(input, sizes,
              "MATRIX(FACTOR, M, K, A) a; MATRIX(FACTOR, K, N, B) b; MATRIX(SUM, M, N, Accumulator) c;"
              "coopMatLoad(a, FACTORS, 0u, STRIDE, LAYOUT); coopMatLoad(b, FACTORS, SIZE, STRIDE, LAYOUT);"
              "coopMatLoad(c, SUMS, 2u * SIZE, STRIDE, LAYOUT);"
              "coopMatStore(MATRIX(float, M, N, Accumulator)(coopMatMulAdd(a, b, c)), result, 0u, STRIDE, LAYOUT);",
              expected);
    }
}

/* Each subgroup has 8 of the 16 rows, and adds its terms in two products. */
static void subgroups_multiply_matrices_of_their_own(UNUSED void **state)
{
    const matrices *input = random_matrices(3);
    result_matrix expected;
    multiply(input, &(product){.rows = 16, .columns = 16, .terms = 16}, expected);
    check(input, "",
          "uint band = gl_SubgroupID * 8u * STRIDE;"
          "MATRIX(float, 8, 16, Accumulator) sum; coopMatLoad(sum, floats, 2u * SIZE + band, STRIDE, BY_ROWS);"
          "for (uint k = 0u; k < 16u; k += 8u) {"
          "  MATRIX(float16_t, 8, 8, A) a; coopMatLoad(a, halves, band + k, STRIDE, BY_ROWS);"
          "  MATRIX(float16_t, 8, 16, B) b; coopMatLoad(b, halves, SIZE + k * STRIDE, STRIDE, BY_ROWS);"
          "  sum = coopMatMulAdd(a, b, sum);"
          "}"
          "coopMatStore(sum, result, band, STRIDE, BY_ROWS);",
          expected);
}

static void arithmetic_works_element_by_element(UNUSED void **state)
{
    const matrices *input = random_matrices(1);
    result_matrix expected;
    for (size_t i = 0; i < MATRIX_ELEMENTS; i++) {
        size_t row = i / STRIDE;
        size_t column = i % STRIDE;
        float a = input->floats[A][row][column];
        float b = input->floats[B][row][column];
        float sum = (-a * 3 + b) * a - b / 2;
        expected[row][column] = column < MAX_SIDE ? MAX(sum, 0) : UNTOUCHED;
    }
    check(input,
          "#define TILE MATRIX(float, 16, 16, Accumulator)\n"
          "struct Pair { TILE a; TILE b; };"
          "TILE mixed(Pair p) { return (-p.a * 3.0 + p.b) * p.a - p.b / TILE(2.0); }",
          "TILE tiles[2]; for (uint i = 0u; i < 2u; i++) coopMatLoad(tiles[i], floats, i * SIZE, STRIDE, BY_ROWS);"
          "TILE sum = mixed(Pair(tiles[0], tiles[1]));"
          "for (int i = 0; i < sum.length(); i++) sum[i] = max(sum[i], 0.0);"
          "coopMatStore(sum, result, 0u, STRIDE, BY_ROWS);",
          expected);
}

/* Gives the first `count` columns of A, as rows. */
static void transpose(const matrices *m, unsigned count, result_matrix expected)
{
    for (size_t row = 0; row < MAX_SIDE; row++) {
        for (size_t column = 0; column < STRIDE; column++)
            expected[row][column] = row < count && column < MAX_SIDE ? m->floats[A][column][row] : UNTOUCHED;
    }
}

/* Offsets and strides count the array's elements, which here hold eight of the matrix's. */
static void a_matrix_passes_through_shared_memory_of_another_type(UNUSED void **state)
{
    const matrices *input = random_matrices(2);
    result_matrix expected;
    transpose(input, MAX_SIDE, expected);
    check(input, "shared uvec4 staging[64];",
          "MATRIX(float16_t, 16, 16, Accumulator) tile; coopMatLoad(tile, halves, 0u, STRIDE, BY_ROWS);"
          "if (gl_LocalInvocationIndex * 2u < gl_WorkGroupSize.x) coopMatStore(tile, staging, 5u, 3u, BY_ROWS);"
          "barrier(); coopMatLoad(tile, staging, 5u, 3u, BY_COLUMNS);"
          "coopMatStore(MATRIX(float, 16, 16, Accumulator)(tile), result, 0u, STRIDE, BY_ROWS);",
          expected);
}

/* A word then holds the elements of two rows, which may be those of two invocations. */
static void columns_of_halves_are_stored_in_words(UNUSED void **state)
{
    const matrices *input = random_matrices(4);
    result_matrix expected;
    transpose(input, 8, expected);
    check(input, "shared uint staging[64];",
          "MATRIX(float16_t, 16, 8, A) tall; coopMatLoad(tall, halves, 0u, STRIDE, BY_ROWS);"
          "if (gl_SubgroupID == 0u) coopMatStore(tall, staging, 0u, 8u, BY_COLUMNS);"
          "barrier(); MATRIX(float16_t, 8, 16, A) wide; coopMatLoad(wide, staging, 0u, 8u, BY_ROWS);"
          "coopMatStore(MATRIX(float, 8, 16, A)(wide), result, 0u, STRIDE, BY_ROWS);",
          expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        compute_test(products_match_in_every_shape_type_and_layout),
        compute_test(subgroups_multiply_matrices_of_their_own),
        compute_test(columns_of_halves_are_stored_in_words),
        compute_test(arithmetic_works_element_by_element),
        compute_test(a_matrix_passes_through_shared_memory_of_another_type),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
