/*
 * Vertices as glBegin, glVertex and glEnd give them, gathered for one draw. Immediate mode fills a batch and draws it
 * when state changes; a display list fills one and keeps it. Functions that return false ran out of memory.
 */
#pragma once

#include "pipe/context.h"

/* A value on its way to a vertex. It travels in one register, and is stored with one instruction. */
typedef float gl_vec4 __attribute__((vector_size(16)));

typedef enum gl_material_property {
    MATERIAL_EMISSION,
    MATERIAL_AMBIENT,
    MATERIAL_DIFFUSE,
    MATERIAL_SPECULAR,
    MATERIAL_SHININESS,
    MATERIAL_COLOR_INDEXES,
    MATERIAL_PROPERTY_COUNT,
} gl_material_property;

/* What may change with each vertex: every attribute_slot, then these. */
typedef enum gl_current_value {
    /* The z and w of each generic attribute that holds doubles. Its own slot has the bits of x and y. */
    CURRENT_WIDE0 = ATTRIBUTE_SLOT_COUNT,
    CURRENT_MATERIAL0 = CURRENT_WIDE0 + ATTRIBUTE_SLOT_COUNT - ATTRIBUTE_GENERIC0,
    CURRENT_VALUE_COUNT = CURRENT_MATERIAL0 + MATERIAL_PROPERTY_COUNT * PIPE_FACE_COUNT,
} gl_current_value;

/* Counts from CURRENT_MATERIAL0; and from ATTRIBUTE_GENERIC0, where materials reach the fixed-function shader. */
#define MATERIAL_INDEX(property, face) ((property)*PIPE_FACE_COUNT + (face))

/* One glBegin and glEnd, or several of a kind whose primitives share no vertices. */
typedef struct gl_batch_primitive {
    primitive_mode mode;
    uint32_t first;
    uint32_t count;
} gl_batch_primitive;

/* A zeroed batch is empty. */
typedef struct gl_vertex_batch {
    /* A vertex is its position, then the values in this list. */
    uint32_t value_count;
    uint8_t values[CURRENT_VALUE_COUNT];
    uint64_t value_mask;

    color_value *vertices;
    color_value *end;
    /* In values. */
    size_t capacity;

    /* Between begin and end, the last is the open one. */
    gl_batch_primitive *primitives;
    uint32_t primitive_count;
    uint32_t primitive_capacity;
} gl_vertex_batch;

/* These keep and free its memory. */
void batch_clear(gl_vertex_batch *batch);
void batch_free(gl_vertex_batch *batch);

bool batch_begin(gl_vertex_batch *batch, primitive_mode mode);
/* Drops the vertices that make no whole primitive. */
void batch_end(gl_vertex_batch *batch);

/* Makes room for another vertex. */
bool batch_reserve(gl_vertex_batch *batch);

/* From now on each vertex holds this value too. Those so far get `earlier`. */
bool batch_add_value(gl_vertex_batch *batch, gl_current_value value, const color_value *earlier);

static inline uint32_t batch_vertex_count(const gl_vertex_batch *batch)
{
    return (uint32_t)(batch->end - batch->vertices) / (batch->value_count + 1);
}

/* There is room for a vertex while `end` is below this. */
static inline const color_value *batch_limit(const gl_vertex_batch *batch)
{
    return batch->capacity ? batch->vertices + batch->capacity - CURRENT_VALUE_COUNT : NULL;
}

static ALWAYS_INLINE void batch_append(gl_vertex_batch *batch, gl_vec4 position, const color_value *current)
{
    color_value *vertex = batch->end;
    size_t count = batch->value_count;
    batch->end = vertex + count + 1;
    memcpy(vertex, &position, sizeof(position));
    for (size_t i = 0; i < count; i++)
        vertex[i + 1] = current[batch->values[i]];
}
