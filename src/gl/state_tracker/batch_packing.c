#include "gl/state_tracker/batch_packing.h"

#include <stdlib.h>

#include "util/hash.h"

typedef uint32_t words __attribute__((vector_size(16)));

st_vertex_format st_choose_vertex_format(const gl_vertex_batch *batch)
{
    st_vertex_format format = {.count = batch->value_count + 1, .values = {ATTRIBUTE_POSITION}};
    memcpy(format.values + 1, batch->values, batch->value_count);
    const words defaults = {0, 0, 0, float_to_bits(1)};
    size_t vertex_count = batch_vertex_count(batch);
    for (unsigned i = 0; i < format.count; i++) {
        words differences = {0};
#pragma GCC unroll 4
        for (size_t vertex = 0; vertex < vertex_count; vertex++) {
            words value;
            memcpy(&value, &batch->vertices[vertex * format.count + i], sizeof(value));
            differences |= value ^ defaults;
        }
        /* Each new format costs a compile, so only those sizes are used that programs tend to stay with. */
        bool is_texcoord = format.values[i] >= ATTRIBUTE_TEXCOORD0 && format.values[i] < ATTRIBUTE_GENERIC0;
        format.sizes[i] = differences[3] ? 4 : differences[2] || !is_texcoord ? 3 : 2;
        format.stride += format.sizes[i] * sizeof(float);
    }
    return format;
}

static ALWAYS_INLINE void pack_vertices(const gl_vertex_batch *batch, st_vertex_format format, size_t count,
                                        uint8_t *packed)
{
    for (const color_value *vertex = batch->vertices, *end = batch->end; vertex < end; vertex += count) {
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++) {
            memcpy(packed, &vertex[i], sizeof(vertex[i]));
            packed += format.sizes[i] * sizeof(float);
        }
    }
}

/* Only the calling thread can do this, so the usual numbers of values have loops of their own. */
void st_pack_vertices(const gl_vertex_batch *batch, const st_vertex_format *format, uint8_t *packed)
{
    if (format->count == 2)
        pack_vertices(batch, *format, 2, packed);
    else if (format->count == 3)
        pack_vertices(batch, *format, 3, packed);
    else
        pack_vertices(batch, *format, format->count, packed);
}

uint32_t st_merge_equal_vertices(uint8_t *packed, uint32_t stride, uint32_t count, uint32_t *places)
{
    /* An entry is a vertex's place plus one. The table stays under half full. */
    size_t mask = low_bits(floor_log2(count) + 2);
    uint32_t *table = calloc(mask + 1, sizeof(*table));
    if (!table)
        return 0;
    uint32_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *vertex = packed + i * stride;
        size_t entry = hash_bytes(vertex, stride) & mask;
        while (table[entry] && memcmp(packed + (size_t)(table[entry] - 1) * stride, vertex, stride) != 0)
            entry = (entry + 1) & mask;
        if (!table[entry]) {
            memmove(packed + (size_t)distinct * stride, vertex, stride);
            table[entry] = ++distinct;
        }
        places[i] = table[entry] - 1;
    }
    free(table);
    return distinct;
}

uint32_t st_list_index_count(const gl_batch_primitive *primitive)
{
    uint32_t count = primitive->count;
    switch (primitive->mode) {
    case PRIMITIVE_LINE_LOOP:
        return 2 * count;
    case PRIMITIVE_LINE_STRIP:
        return 2 * (count - 1);
    case PRIMITIVE_QUADS:
        return count / 4 * 6;
    case PRIMITIVE_TRIANGLE_STRIP:
    case PRIMITIVE_TRIANGLE_FAN:
    case PRIMITIVE_QUAD_STRIP:
    case PRIMITIVE_POLYGON:
        return 3 * (count - 2);
    default:
        return count;
    }
}

static ALWAYS_INLINE uint32_t *write_triangle(uint32_t *indices, uint32_t a, uint32_t b, uint32_t c)
{
    indices[0] = a;
    indices[1] = b;
    indices[2] = c;
    return indices + 3;
}

static ALWAYS_INLINE uint32_t *write_quad(uint32_t *indices, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    return write_triangle(write_triangle(indices, a, b, d), b, c, d);
}

uint32_t *st_write_list_indices(const gl_batch_primitive *primitive, uint32_t *indices)
{
    uint32_t first = primitive->first;
    uint32_t end = first + primitive->count;
    switch (primitive->mode) {
    case PRIMITIVE_LINE_LOOP:
    case PRIMITIVE_LINE_STRIP:
        for (uint32_t i = first; i < end - (primitive->mode == PRIMITIVE_LINE_STRIP); i++) {
            *indices++ = i;
            *indices++ = i + 1 < end ? i + 1 : first;
        }
        break;
    case PRIMITIVE_TRIANGLE_STRIP:
        for (uint32_t i = first; i + 2 < end; i++)
            indices = write_triangle(indices, i + (i - first) % 2, i + 1 - (i - first) % 2, i + 2);
        break;
    case PRIMITIVE_TRIANGLE_FAN:
        for (uint32_t i = first + 1; i + 1 < end; i++)
            indices = write_triangle(indices, first, i, i + 1);
        break;
    case PRIMITIVE_POLYGON:
        for (uint32_t i = first + 1; i + 1 < end; i++)
            indices = write_triangle(indices, i, i + 1, first);
        break;
    case PRIMITIVE_QUADS:
        for (uint32_t i = first; i < end; i += 4)
            indices = write_quad(indices, i, i + 1, i + 2, i + 3);
        break;
    case PRIMITIVE_QUAD_STRIP:
        for (uint32_t i = first; i + 2 < end; i += 2)
            indices = write_quad(indices, i + 2, i, i + 1, i + 3);
        break;
    default:
        for (uint32_t i = first; i < end; i++)
            *indices++ = i;
    }
    return indices;
}
