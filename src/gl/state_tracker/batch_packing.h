/* Turns a vertex batch into what a driver draws fastest: short vertices, each once, in few indexed draws. */
#pragma once

#include "gl/legacy/vertex_batch.h"

/* Packing may write this many bytes past the last vertex. */
#define PACKING_SLACK sizeof(color_value)

/* Components that are the default in every vertex are left out. */
typedef struct st_vertex_format {
    uint32_t stride;
    uint8_t count;
    /* The position, then the batch's values. */
    uint8_t values[CURRENT_VALUE_COUNT + 1];
    uint8_t sizes[CURRENT_VALUE_COUNT + 1];
} st_vertex_format;

st_vertex_format st_choose_vertex_format(const gl_vertex_batch *batch);
void st_pack_vertices(const gl_vertex_batch *batch, const st_vertex_format *format, uint8_t *packed);

/*
 * Moves each distinct vertex to the front, in the order of first use, and gives every vertex's new place in `places`.
 * Returns how many remain; or 0 when out of memory.
 */
uint32_t st_merge_equal_vertices(uint8_t *packed, uint32_t stride, uint32_t count, uint32_t *places);

/* For the list of points, lines or triangles that draws the same. Modes with adjacency stay as they are. */
uint32_t st_list_index_count(const gl_batch_primitive *primitive);
/* The last vertex of each is its provoking one. Returns the end of what it wrote. */
uint32_t *st_write_list_indices(const gl_batch_primitive *primitive, uint32_t *indices);
