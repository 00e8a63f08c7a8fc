#include "gl/legacy/array_element.h"

#include "gl/draw/draw.h"
#include "gl/legacy/commands.h"
#include "gl/legacy/display_list.h"
#include "util/float_mode.h"

/* Memory of the program, or a mapped buffer. */
typedef struct array_memory {
    const uint8_t *data;
    uint64_t size;
    gl_buffer *buffer;
    pipe_mapping mapping;
} array_memory;

typedef struct array_reader {
    /* The arrays that set current values, and the one that then makes the vertex; or -1. */
    uint32_t value_slots;
    int position_slot;
    uint32_t open_slots;
    array_memory memory[ATTRIBUTE_SLOT_COUNT];
} array_reader;

static void open_memory(gl_context *ctx, array_memory *memory, gl_buffer *buffer, uintptr_t offset)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): GL passes addresses and offsets alike. */
    memory->data = (const uint8_t *)offset;
    memory->size = offset && !buffer ? UINT64_MAX : 0;
    memory->buffer = NULL;
    if (!buffer || offset >= (uintptr_t)buffer->size)
        return;
    memory->data = gl_buffer_map(ctx, buffer, offset, buffer->size - offset, PIPE_MAP_READ, &memory->mapping);
    if (memory->data) {
        memory->size = buffer->size - offset;
        memory->buffer = buffer;
    }
}

static void close_memory(gl_context *ctx, array_memory *memory)
{
    if (memory->buffer)
        gl_buffer_unmap(ctx, &memory->mapping);
}

static void open_arrays(gl_context *ctx, array_reader *reader)
{
    const gl_vertex_array *arrays = ctx->arrays.bound;
    uint32_t positions = arrays->enabled & POSITION_SLOTS;
    reader->value_slots = arrays->enabled & ~POSITION_SLOTS;
    reader->position_slot = positions ? (int)floor_log2(positions) : -1;
    reader->open_slots = arrays->enabled;
    bits_foreach (slot, reader->open_slots) {
        const gl_vertex_binding *binding = &arrays->bindings[arrays->attributes[slot].binding];
        open_memory(ctx, &reader->memory[slot], binding->buffer,
                    binding->offset + arrays->attributes[slot].relative_offset);
    }
}

static void close_arrays(gl_context *ctx, array_reader *reader)
{
    bits_foreach (slot, reader->open_slots)
        close_memory(ctx, &reader->memory[slot]);
}

/* Returns the value for the slot itself. Doubles have a second half, which this sets. */
static gl_vec4 read_attribute(gl_context *ctx, const array_reader *reader, unsigned slot, uint32_t index)
{
    const gl_vertex_attribute *attribute = &ctx->arrays.bound->attributes[slot];
    const gl_vertex_binding *binding = &ctx->arrays.bound->bindings[attribute->binding];
    const array_memory *memory = &reader->memory[slot];
    uint64_t offset = binding->divisor ? 0 : (uint64_t)index * binding->stride;
    bool exists = offset + attribute->bytes <= memory->size;
    if (attribute->is_long) {
        double components[4] = {0, 0, 0, 1};
        if (exists)
            memcpy(components, memory->data + offset, attribute->bytes);
        gl_set_current(ctx, CURRENT_WIDE0 + slot - ATTRIBUTE_GENERIC0, gl_vec4_load(&components[2]));
        return gl_vec4_load(components);
    }
    color_value value = {0};
    if (exists)
        format_unpack_colors(attribute->format, &value, memory->data + offset, 1);
    return gl_vec4_load(&value);
}

static void emit_element(gl_context *ctx, const array_reader *reader, uint32_t index)
{
    bits_foreach (slot, reader->value_slots)
        gl_set_current(ctx, slot, read_attribute(ctx, reader, slot, index));
    if (reader->position_slot >= 0)
        gl_emit_vertex(ctx, read_attribute(ctx, reader, reader->position_slot, index));
}

static void restart_primitive(gl_context *ctx, UNUSED const void *arguments)
{
    const gl_vertex_batch *batch = &ctx->legacy.immediate.batch;
    if (!(ctx->detours & DETOUR_IN_PRIMITIVE)) {
        gl_error(ctx, GL_INVALID_OPERATION, "there was no glBegin, so there is no primitive to restart");
        return;
    }
    GLenum mode = batch->primitives[batch->primitive_count - 1].mode;
    gl_end(ctx);
    gl_begin(ctx, mode);
}

void gl_primitive_restart_nv(gl_context *ctx)
{
    gl_list_submit(ctx, restart_primitive, NULL, 0);
}

void gl_array_element(gl_context *ctx, GLint index)
{
    if (ctx->arrays.primitive_restart && (GLuint)index == ctx->arrays.restart_index) {
        gl_primitive_restart_nv(ctx);
        return;
    }
    if (index < 0) {
        gl_listable_error(ctx, GL_INVALID_VALUE, "the index is negative");
        return;
    }
    array_reader reader;
    open_arrays(ctx, &reader);
    emit_element(ctx, &reader, index);
    close_arrays(ctx, &reader);
}

typedef struct recorded_draws {
    GLenum mode;
    GLsizei draw_count;
    const GLsizei *counts;
    /* The first vertex of each draw, or with indices its base vertex; or NULL. */
    const GLint *firsts;
    /* GL_NONE without indices. */
    GLenum index_type;
    const void *const *indices;
} recorded_draws;

static bool check_draws(gl_context *ctx, const recorded_draws *draws)
{
    bool has_negative = draws->draw_count < 0;
    for (GLsizei i = 0; i < draws->draw_count; i++)
        has_negative |= draws->counts[i] < 0 || (!draws->indices && draws->firsts[i] < 0);
    if (gl_list_is_in_primitive(ctx))
        gl_listable_error(ctx, GL_INVALID_OPERATION, "this call is not allowed between glBegin and glEnd");
    else if (draws->mode >= PRIMITIVE_MODE_COUNT || (draws->indices && !gl_index_size(draws->index_type)))
        gl_listable_error(ctx, GL_INVALID_ENUM, "the mode or the type of indices does not exist");
    else if (has_negative)
        gl_listable_error(ctx, GL_INVALID_VALUE, "a count or a first vertex is negative");
    else
        return true;
    return false;
}

static bool has_failed(const gl_context *ctx)
{
    return ctx->legacy.lists.recorder->has_failed;
}

static void record_consecutive(gl_context *ctx, const array_reader *reader, uint32_t first, uint32_t count)
{
    for (uint32_t i = 0; i < count && !has_failed(ctx); i++)
        emit_element(ctx, reader, first + i);
}

static void record_indexed(gl_context *ctx, const array_reader *reader, const recorded_draws *draws, GLsizei draw)
{
    const gl_array_state *arrays = &ctx->arrays;
    size_t size = gl_index_size(draws->index_type);
    bool restarts = arrays->primitive_restart || arrays->primitive_restart_fixed_index;
    uint32_t restart_index = arrays->primitive_restart_fixed_index ? low_bits(8 * size) : arrays->restart_index;
    array_memory memory;
    open_memory(ctx, &memory, arrays->bound->element_buffer, (uintptr_t)draws->indices[draw]);
    size_t count = MIN((size_t)draws->counts[draw], memory.size / size);
    for (size_t i = 0; i < count && !has_failed(ctx); i++) {
        uint32_t index = 0;
        memcpy(&index, memory.data + i * size, size);
        if (restarts && index == restart_index) {
            gl_end(ctx);
            gl_begin(ctx, draws->mode);
        } else {
            emit_element(ctx, reader, index + (draws->firsts ? draws->firsts[draw] : 0));
        }
    }
    close_memory(ctx, &memory);
}

static void record_draws(gl_context *ctx, const recorded_draws *draws)
{
    /* The command itself draws afterwards, if the list's mode asks for that. */
    GLenum list_mode = ctx->legacy.lists.open_mode;
    ctx->legacy.lists.open_mode = GL_COMPILE;
    if (check_draws(ctx, draws)) {
        float_mode saved_mode = float_mode_enter();
        array_reader reader;
        open_arrays(ctx, &reader);
        for (GLsizei draw = 0; draw < draws->draw_count; draw++) {
            gl_begin(ctx, draws->mode);
            if (draws->indices)
                record_indexed(ctx, &reader, draws, draw);
            else
                record_consecutive(ctx, &reader, draws->firsts[draw], draws->counts[draw]);
            gl_end(ctx);
        }
        close_arrays(ctx, &reader);
        float_mode_leave(saved_mode);
    }
    ctx->legacy.lists.open_mode = list_mode;
}

void gl_list_add_arrays(gl_context *ctx, GLenum mode, const GLint *firsts, const GLsizei *counts, GLsizei draw_count)
{
    record_draws(ctx, &(recorded_draws){.mode = mode, .draw_count = draw_count, .counts = counts, .firsts = firsts});
}

void gl_list_add_elements(gl_context *ctx, GLenum mode, const GLsizei *counts, GLenum type, const void *const *indices,
                          GLsizei draw_count, const GLint *base_vertices)
{
    recorded_draws draws = {
        .mode = mode,
        .draw_count = draw_count,
        .counts = counts,
        .firsts = base_vertices,
        .index_type = type,
        .indices = indices,
    };
    record_draws(ctx, &draws);
}
