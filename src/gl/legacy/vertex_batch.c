#include "gl/legacy/vertex_batch.h"

#include <stdlib.h>

#include "pipe/primitive.h"

#define FIRST_CAPACITY 1024
/* A pipe buffer's size must fit 32 bits. */
#define MAX_CAPACITY (UINT32_MAX / 2 / sizeof(color_value))

void batch_clear(gl_vertex_batch *batch)
{
    batch->value_count = 0;
    batch->value_mask = 0;
    batch->end = batch->vertices;
    batch->primitive_count = 0;
}

void batch_free(gl_vertex_batch *batch)
{
    free(batch->vertices);
    free(batch->primitives);
    *batch = (gl_vertex_batch){0};
}

static bool grow_vertices(gl_vertex_batch *batch, size_t used)
{
    size_t needed = used + CURRENT_VALUE_COUNT + 1;
    if (needed <= batch->capacity)
        return true;
    size_t capacity = MAX(needed * 2, FIRST_CAPACITY);
    if (capacity > MAX_CAPACITY)
        return false;
    size_t end = batch->end - batch->vertices;
    color_value *vertices = realloc(batch->vertices, capacity * sizeof(*vertices));
    if (!vertices)
        return false;
    batch->vertices = vertices;
    batch->end = vertices + end;
    batch->capacity = capacity;
    return true;
}

bool batch_reserve(gl_vertex_batch *batch)
{
    return grow_vertices(batch, batch->end - batch->vertices);
}

bool batch_add_value(gl_vertex_batch *batch, gl_current_value value, const color_value *earlier)
{
    size_t count = batch_vertex_count(batch);
    size_t old_size = batch->value_count + 1;
    size_t new_size = old_size + 1;
    if (!grow_vertices(batch, count * new_size))
        return false;
    for (size_t i = count; i-- > 0;) {
        color_value *vertex = &batch->vertices[i * new_size];
        memmove(vertex, &batch->vertices[i * old_size], old_size * sizeof(*vertex));
        vertex[old_size] = *earlier;
    }
    batch->end = batch->vertices + count * new_size;
    batch->values[batch->value_count++] = value;
    batch->value_mask |= BIT64(value);
    return true;
}

bool batch_begin(gl_vertex_batch *batch, primitive_mode mode)
{
    if (batch->primitive_count == batch->primitive_capacity) {
        uint32_t capacity = MAX(batch->primitive_capacity * 2, 16);
        gl_batch_primitive *primitives = realloc(batch->primitives, capacity * sizeof(*primitives));
        if (!primitives)
            return false;
        batch->primitives = primitives;
        batch->primitive_capacity = capacity;
    }
    uint32_t first = 0;
    if (batch->primitive_count) {
        const gl_batch_primitive *last = &batch->primitives[batch->primitive_count - 1];
        first = last->first + last->count;
    }
    batch->primitives[batch->primitive_count++] = (gl_batch_primitive){.mode = mode, .first = first};
    return true;
}

void batch_end(gl_vertex_batch *batch)
{
    gl_batch_primitive *open = &batch->primitives[batch->primitive_count - 1];
    primitive_shape shape = primitive_shape_of(open->mode);
    uint32_t given = batch_vertex_count(batch) - open->first;
    open->count = given < shape.first_elements ? 0 : given - given % MAX(shape.step, 1);
    if (given > open->count)
        batch->end -= (size_t)(given - open->count) * (batch->value_count + 1);

    bool continues_previous =
        batch->primitive_count > 1 && open[-1].mode == open->mode && shape.step && shape.first_elements == shape.step;
    if (continues_previous)
        open[-1].count += open->count;
    if (continues_previous || open->count == 0)
        batch->primitive_count--;
}
