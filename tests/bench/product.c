/* The product of two 512x512 matrices of floats: an invocation for each element, and with cooperative matrices. */
#include <math.h>
#include <stdio.h>

#include "tests/bench/bench.h"

#define SIDE 512
#define GROUP_SIDE 16
#define TOLERANCE 1e-3

#define BUFFERS                                                                                                        \
    "layout(std430, binding = 0) readonly buffer A { float a[]; };\n"                                                  \
    "layout(std430, binding = 1) readonly buffer B { float b[]; };\n"                                                  \
    "layout(std430, binding = 2) buffer C { float c[]; };\n"

static float matrices[3][SIDE][SIDE];

static void multiply(void)
{
    glDispatchCompute(SIDE / GROUP_SIDE, SIDE / GROUP_SIDE, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

static void check_product(void)
{
    glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, sizeof(matrices[2]), matrices[2]);
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            double sum = 0;
            for (int k = 0; k < SIDE; k++)
                sum += matrices[0][row][k] * matrices[1][k][column];
            if (!(fabs(sum - matrices[2][row][column]) < TOLERANCE))
                fail("the product is wrong");
        }
    }
}

static void prepare_product(const char *source)
{
    use_compute_program(source);
    for (GLuint i = 0; i < 3; i++) {
        for (int element = 0; element < SIDE * SIDE; element++)
            matrices[i][element / SIDE][element % SIDE] = next_random() - 0.5f;
        GLuint buffer;
        glGenBuffers(1, &buffer);
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, i, buffer);
        glBufferData(GL_SHADER_STORAGE_BUFFER, sizeof(matrices[i]), matrices[i], GL_STATIC_DRAW);
    }
    multiply();
    check_product();
}

static void prepare_naive(void)
{
    prepare_product("layout(local_size_x = 16, local_size_y = 16) in;\n" BUFFERS "void main() {\n"
                    "    uvec2 at = gl_GlobalInvocationID.xy;\n"
                    "    float sum = 0.0;\n"
                    "    for (uint k = 0u; k < 512u; k++)\n"
                    "        sum += a[at.y * 512u + k] * b[k * 512u + at.x];\n"
                    "    c[at.y * 512u + at.x] = sum;\n"
                    "}\n");
}

static void prepare_cooperative(void)
{
    GLint subgroup_size = 0;
    glGetIntegerv(GL_SUBGROUP_SIZE_KHR, &subgroup_size);
    char source[2048];
    snprintf(source, sizeof(source),
             "#extension GL_KHR_cooperative_matrix : require\n"
             "#extension GL_KHR_memory_scope_semantics : require\n"
             "#define MATRIX(use) coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUse##use>\n"
             "layout(local_size_x = %d) in;\n" BUFFERS "void main() {\n"
             "    uvec2 at = gl_WorkGroupID.xy * 16u;\n"
             "    MATRIX(Accumulator) sum = MATRIX(Accumulator)(0.0);\n"
             "    for (uint k = 0u; k < 512u; k += 16u) {\n"
             "        MATRIX(A) left;\n"
             "        MATRIX(B) right;\n"
             "        coopMatLoad(left, a, at.y * 512u + k, 512u, gl_CooperativeMatrixLayoutRowMajor);\n"
             "        coopMatLoad(right, b, k * 512u + at.x, 512u, gl_CooperativeMatrixLayoutRowMajor);\n"
             "        sum = coopMatMulAdd(left, right, sum);\n"
             "    }\n"
             "    coopMatStore(sum, c, at.y * 512u + at.x, 512u, gl_CooperativeMatrixLayoutRowMajor);\n"
             "}\n",
             subgroup_size);
    prepare_product(source);
}

const workload product_naive_workload = {"product-naive", prepare_naive, multiply};
const workload product_cooperative_workload = {"product-cooperative", prepare_cooperative, multiply};
