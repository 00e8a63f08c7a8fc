/* Products of cooperative matrices that a device computes by itself. Caps list them, and the compiler keeps those. */
#pragma once

#include <stdint.h>

#define MAX_MATRIX_PRODUCTS 15

/* A (rows x depth) times B (depth x columns), plus C. All are floats, and the result is like C. */
typedef struct matrix_product {
    uint8_t rows;
    uint8_t columns;
    uint8_t depth;
    uint8_t factor_bits;
    uint8_t sum_bits;
} matrix_product;

typedef struct matrix_products {
    uint8_t count;
    matrix_product items[MAX_MATRIX_PRODUCTS];
} matrix_products;
