#include "gl/program/matrix_shapes.h"

#include "gl/context.h"

/* Every device lists these: M, N and K, each with each pair of sizes for the factors and the sum. */
static const uint8_t common_sides[][3] = {{8, 8, 8}, {16, 8, 8}, {16, 8, 16}, {16, 16, 16}};
static const uint8_t common_bits[][2] = {{32, 32}, {16, 32}, {16, 16}};

#define COMMON_COUNT (ARRAY_SIZE(common_sides) * ARRAY_SIZE(common_bits))

typedef struct shape_list {
    matrix_product shapes[MAX_MATRIX_PRODUCTS + COMMON_COUNT];
    uint32_t count;
} shape_list;

static void add_shape(shape_list *list, matrix_product shape)
{
    for (uint32_t i = 0; i < list->count; i++) {
        if (memcmp(&list->shapes[i], &shape, sizeof(shape)) == 0)
            return;
    }
    list->shapes[list->count++] = shape;
}

static shape_list list_shapes(const gl_context *ctx)
{
    const matrix_products *own = &ctx->caps->matrix_products;
    shape_list list = {0};
    for (uint32_t i = 0; i < own->count; i++)
        add_shape(&list, own->items[i]);
    for (size_t i = 0; i < COMMON_COUNT; i++) {
        const uint8_t *sides = common_sides[i / ARRAY_SIZE(common_bits)];
        const uint8_t *bits = common_bits[i % ARRAY_SIZE(common_bits)];
        add_shape(&list, (matrix_product){sides[0], sides[1], sides[2], bits[0], bits[1]});
    }
    return list;
}

uint32_t gl_matrix_shape_count(const gl_context *ctx)
{
    return list_shapes(ctx).count;
}

void gl_get_matrix_shape(const gl_context *ctx, uint32_t index, gl_value *value)
{
    matrix_product shape = list_shapes(ctx).shapes[index];
    gl_value_add(value, shape.rows);
    gl_value_add(value, shape.columns);
    gl_value_add(value, shape.depth);
    gl_value_add(value, shape.factor_bits == 16 ? GL_FLOAT16_NV : GL_FLOAT);
    gl_value_add(value, shape.sum_bits == 16 ? GL_FLOAT16_NV : GL_FLOAT);
}
