#include "gl/legacy/matrix_math.h"

#include <math.h>

/* Enough for a double's precision within 45 degrees. */
#define TAYLOR_TERMS 8

typedef float column __attribute__((vector_size(16)));

const gl_matrix matrix_identity = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1}};

bool matrix_is_identity(const gl_matrix *matrix)
{
    for (unsigned i = 0; i < 16; i++) {
        if (matrix->m[i] != matrix_identity.m[i])
            return false;
    }
    return true;
}

static column combine_columns(const column columns[4], const float weights[4])
{
    return columns[0] * weights[0] + columns[1] * weights[1] + columns[2] * weights[2] + columns[3] * weights[3];
}

void matrix_multiply(gl_matrix *product, const gl_matrix *left, const gl_matrix *right)
{
    column columns[4];
    column results[4];
    memcpy(columns, left, sizeof(columns));
    for (size_t i = 0; i < 4; i++)
        results[i] = combine_columns(columns, &right->m[4 * i]);
    memcpy(product, results, sizeof(results));
}

void matrix_transform_point(float result[4], const gl_matrix *matrix, const float point[4])
{
    column columns[4];
    memcpy(columns, matrix, sizeof(columns));
    column transformed = combine_columns(columns, point);
    memcpy(result, &transformed, sizeof(transformed));
}

void matrix_transform_plane(float result[4], const float plane[4], const gl_matrix *matrix)
{
    gl_matrix transposed;
    matrix_transpose(&transposed, matrix);
    matrix_transform_point(result, &transposed, plane);
}

void matrix_transpose(gl_matrix *transposed, const gl_matrix *matrix)
{
    gl_matrix original = *matrix;
    for (unsigned i = 0; i < 16; i++)
        transposed->m[i] = original.m[i % 4 * 4 + i / 4];
}

/* The determinant of what remains without one column and one row, with its sign. */
static double cofactor(const gl_matrix *matrix, unsigned without_column, unsigned without_row)
{
    static const uint8_t others[4][3] = {{1, 2, 3}, {0, 2, 3}, {0, 1, 3}, {0, 1, 2}};
    double a[3][3];
    for (unsigned i = 0; i < 3; i++) {
        for (unsigned j = 0; j < 3; j++)
            a[i][j] = matrix->m[4 * others[without_column][i] + others[without_row][j]];
    }
    double minor = a[0][0] * (a[1][1] * a[2][2] - a[1][2] * a[2][1]) -
                   a[0][1] * (a[1][0] * a[2][2] - a[1][2] * a[2][0]) +
                   a[0][2] * (a[1][0] * a[2][1] - a[1][1] * a[2][0]);
    return (without_column + without_row) % 2 ? -minor : minor;
}

void matrix_invert(gl_matrix *inverse, const gl_matrix *matrix)
{
    double adjugate[16];
    for (unsigned i = 0; i < 16; i++)
        adjugate[i] = cofactor(matrix, i % 4, i / 4);

    double determinant = 0;
    for (size_t row = 0; row < 4; row++)
        determinant += matrix->m[row] * adjugate[4 * row];
    if (determinant == 0) {
        *inverse = matrix_identity;
        return;
    }
    for (unsigned i = 0; i < 16; i++)
        inverse->m[i] = (float)(adjugate[i] / determinant);
}

static void cross_product(double result[3], const float *a, const float *b)
{
    result[0] = (double)a[1] * b[2] - (double)a[2] * b[1];
    result[1] = (double)a[2] * b[0] - (double)a[0] * b[2];
    result[2] = (double)a[0] * b[1] - (double)a[1] * b[0];
}

void matrix_for_normals(gl_matrix *normal_matrix, const gl_matrix *matrix)
{
    const float *m = matrix->m;
    bool is_affine = m[3] == 0 && m[7] == 0 && m[11] == 0;
    if (!is_affine) {
        matrix_invert(normal_matrix, matrix);
        matrix_transpose(normal_matrix, normal_matrix);
        return;
    }
    double cofactors[3][3];
    cross_product(cofactors[0], &m[4], &m[8]);
    cross_product(cofactors[1], &m[8], &m[0]);
    cross_product(cofactors[2], &m[0], &m[4]);
    double determinant = m[0] * cofactors[0][0] + m[1] * cofactors[0][1] + m[2] * cofactors[0][2];

    *normal_matrix = matrix_identity;
    if (determinant == 0)
        return;
    double scale = 1 / determinant;
    for (unsigned i = 0; i < 3; i++) {
        for (unsigned j = 0; j < 3; j++)
            normal_matrix->m[4 * i + j] = (float)(cofactors[i][j] * scale);
    }
}

void matrix_translate(gl_matrix *matrix, float x, float y, float z)
{
    matrix_transform_point(&matrix->m[12], matrix, (float[]){x, y, z, 1});
}

void matrix_scale(gl_matrix *matrix, float x, float y, float z)
{
    for (unsigned row = 0; row < 4; row++) {
        matrix->m[row] *= x;
        matrix->m[4 + row] *= y;
        matrix->m[8 + row] *= z;
    }
}

void matrix_rotate(gl_matrix *matrix, double degrees, double x, double y, double z)
{
    double length = sqrt(x * x + y * y + z * z);
    if (length == 0)
        return;
    const double axis[3] = {x / length, y / length, z / length};
    double sine;
    double cosine;
    sine_cosine_of_degrees(degrees, &sine, &cosine);

    gl_matrix rotation = matrix_identity;
    for (unsigned i = 0; i < 3; i++) {
        unsigned j = (i + 1) % 3;
        unsigned k = (i + 2) % 3;
        double along_axis = axis[i] * axis[j] * (1 - cosine);
        rotation.m[4 * i + i] = (float)(axis[i] * axis[i] + cosine * (1 - axis[i] * axis[i]));
        rotation.m[4 * i + j] = (float)(along_axis + sine * axis[k]);
        rotation.m[4 * j + i] = (float)(along_axis - sine * axis[k]);
    }
    matrix_multiply(matrix, matrix, &rotation);
}

gl_matrix matrix_frustum(const view_volume *volume)
{
    double width = volume->right - volume->left;
    double height = volume->top - volume->bottom;
    double depth = volume->far - volume->near;
    return (gl_matrix){{
        [0] = (float)(2 * volume->near / width),
        [5] = (float)(2 * volume->near / height),
        [8] = (float)((volume->right + volume->left) / width),
        [9] = (float)((volume->top + volume->bottom) / height),
        [10] = (float)(-(volume->far + volume->near) / depth),
        [11] = -1,
        [14] = (float)(-2 * volume->far * volume->near / depth),
    }};
}

gl_matrix matrix_ortho(const view_volume *volume)
{
    double width = volume->right - volume->left;
    double height = volume->top - volume->bottom;
    double depth = volume->far - volume->near;
    return (gl_matrix){{
        [0] = (float)(2 / width),
        [5] = (float)(2 / height),
        [10] = (float)(-2 / depth),
        [12] = (float)(-(volume->right + volume->left) / width),
        [13] = (float)(-(volume->top + volume->bottom) / height),
        [14] = (float)(-(volume->far + volume->near) / depth),
        [15] = 1,
    }};
}

void vector_normalize(float vector[3])
{
    double length = sqrt((double)vector[0] * vector[0] + (double)vector[1] * vector[1] + (double)vector[2] * vector[2]);
    for (unsigned i = 0; i < 3 && length > 0; i++)
        vector[i] = (float)(vector[i] / length);
}

void sine_cosine_of_degrees(double degrees, double *sine, double *cosine)
{
    /* The remainder is exact, and so is the same everywhere. */
    int quadrant = 0;
    double angle = remquo(degrees, 90, &quadrant) * (M_PI / 180);
    double square = angle * angle;
    double s = 1;
    double c = 1;
    for (unsigned n = 2 * TAYLOR_TERMS; n > 0; n -= 2) {
        s = 1 - s * (square / (n * (n + 1)));
        c = 1 - c * (square / (n * (n - 1)));
    }
    s *= angle;

    const double turned[4] = {s, c, -s, -c};
    *sine = turned[(unsigned)quadrant % 4];
    *cosine = turned[((unsigned)quadrant + 1) % 4];
}
