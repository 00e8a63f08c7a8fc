#include "gl/state_tracker/vertices.h"

#include "gl/draw/draw.h"
#include "gl/state_tracker/state_tracker.h"

/* Generic attribute 0 and the position are one thing, and the generic array wins (GL 2.1, 2.8). */
static attribute_slot source_of(attribute_slot input, uint32_t available)
{
    if (!(BIT(input) & POSITION_SLOTS) || !(available & POSITION_SLOTS))
        return input;
    return available & BIT(ATTRIBUTE_GENERIC0) ? ATTRIBUTE_GENERIC0 : ATTRIBUTE_POSITION;
}

void st_update_wide_inputs(gl_context *ctx)
{
    st_vertex_state *state = &ctx->st->vertices;
    const gl_executable *executable = ctx->program.stages[STAGE_VERTEX];
    uint32_t wide_attributes = executable ? executable->linked->wide_attributes : 0;
    if (LIKELY(!wide_attributes && !state->wide_inputs))
        return;

    state->stale |= DIRTY_VERTEX_LAYOUT | DIRTY_CURRENT_ATTRIBUTES;
    state->wide_inputs = 0;
    bits_foreach (index, wide_attributes) {
        unsigned input = executable->linked->wide_attribute_slots[index];
        if (input) {
            state->wide_inputs |= BIT(input);
            state->wide_sources[input] = index;
        }
    }
}

/* The gl_current_value that an input reads where no array feeds it. */
static unsigned current_value_of(const st_vertex_state *state, attribute_slot input)
{
    return state->wide_inputs & BIT(input) ? CURRENT_WIDE0 + (unsigned)state->wide_sources[input] : input;
}

/* Completes a layout with the inputs in `missing`, which read a buffer of their own, and binds it. */
static bool bind_layout(st_context *st, pipe_vertex_layout_desc *layout, uint32_t missing, unsigned current_buffer)
{
    if (missing != st->vertices.current_slots)
        st->vertices.stale |= DIRTY_CURRENT_ATTRIBUTES;
    st->vertices.current_slots = missing;

    uint32_t offset = 0;
    bits_foreach (slot, missing) {
        layout->elements[layout->count++] = (pipe_vertex_element){
            .offset = offset, .format = FORMAT_R32G32B32A32_FLOAT, .slot = slot, .buffer = current_buffer};
        offset += sizeof(color_value);
    }

    pipe_vertex_layout *object = pipe_cached_vertex_layout(&st->cache, layout);
    if (object)
        st->pipe->bind_vertex_layout(st->pipe, object);
    return object != NULL;
}

static bool upload_current_values(gl_context *ctx)
{
    st_vertex_state *state = &ctx->st->vertices;
    if (!state->current_slots || !(state->stale & DIRTY_CURRENT_ATTRIBUTES))
        return true;

    pipe_buffer_range range;
    size_t size = __builtin_popcount(state->current_slots) * sizeof(color_value);
    color_value *values = pipe_upload_reserve(&ctx->st->uploader, size, &range);
    if (!values)
        return false;
    bits_foreach (slot, state->current_slots)
        *values++ = ctx->legacy.current[current_value_of(state, slot)];
    pipe_resource_assign(&state->current.buffer, range.buffer);
    state->current.offset = range.offset;
    return true;
}

/* Inputs are as many as there may be buffers, so there is room for the current values' if any input needs it. */
static void bind_buffers(st_context *st, pipe_vertex_buffer *buffers, unsigned count)
{
    if (st->vertices.current_slots)
        buffers[count++] = st->vertices.current;
    st->pipe->set_vertex_buffers(st->pipe, buffers, count);
}

static bool bind_array_layout(gl_context *ctx)
{
    st_vertex_state *state = &ctx->st->vertices;
    const gl_vertex_array *array = ctx->arrays.bound;
    pipe_vertex_layout_desc layout;
    layout.count = 0;
    uint8_t buffer_of_binding[ATTRIBUTE_SLOT_COUNT];
    uint32_t seen_bindings = 0;
    uint32_t missing = 0;
    unsigned buffer_count = 0;

    bits_foreach (input, ctx->st->shaders.interface.vertex_inputs) {
        bool is_wide = state->wide_inputs & BIT(input);
        attribute_slot source =
            is_wide ? ATTRIBUTE_GENERIC0 + (unsigned)state->wide_sources[input] : source_of(input, array->enabled);
        const gl_vertex_attribute *attribute = &array->attributes[source];
        if (!(array->enabled & BIT(source)) || (is_wide && attribute->bytes <= sizeof(color_value))) {
            missing |= BIT(input);
            continue;
        }
        if (!(seen_bindings & BIT(attribute->binding))) {
            seen_bindings |= BIT(attribute->binding);
            state->bindings[buffer_count] = attribute->binding;
            state->extents[buffer_count] = 0;
            buffer_of_binding[attribute->binding] = buffer_count++;
        }
        unsigned buffer = buffer_of_binding[attribute->binding];
        state->extents[buffer] = MAX(state->extents[buffer], attribute->relative_offset + attribute->bytes);
        layout.elements[layout.count++] = (pipe_vertex_element){
            .offset = attribute->relative_offset + (is_wide ? sizeof(color_value) : 0),
            .instance_divisor = array->bindings[attribute->binding].divisor,
            .format = is_wide ? gl_long_format(attribute->size - 2) : attribute->format,
            .slot = input,
            .buffer = buffer,
        };
    }
    state->binding_count = buffer_count;
    return bind_layout(ctx->st, &layout, missing, buffer_count);
}

bool st_bind_arrays(gl_context *ctx, const pipe_draw *draw, const void *indices)
{
    st_vertex_state *state = &ctx->st->vertices;
    if (state->stale & (DIRTY_VERTEX_LAYOUT | DIRTY_SHADER_INTERFACE) && !bind_array_layout(ctx))
        return false;
    if (!upload_current_values(ctx))
        return false;

    pipe_vertex_buffer buffers[PIPE_MAX_VERTEX_BUFFERS];
    state->client_buffers = 0;
    for (unsigned i = 0; i < state->binding_count; i++) {
        const gl_vertex_binding *binding = &ctx->arrays.bound->bindings[state->bindings[i]];
        buffers[i] = (pipe_vertex_buffer){
            .buffer = binding->buffer ? binding->buffer->resource : NULL,
            .offset = binding->offset,
            .stride = binding->stride,
        };
        /* An array at the null pointer stays without a buffer, and so reads as zeros. */
        if (!binding->buffer && binding->offset)
            state->client_buffers |= BIT(i);
    }
    if (state->client_buffers && !st_upload_client_arrays(ctx, draw, indices, buffers))
        return false;

    bind_buffers(ctx->st, buffers, state->binding_count);
    state->stale = state->client_buffers ? DIRTY_VERTEX_BUFFERS : 0;
    return true;
}

bool st_bind_vertices(gl_context *ctx, const pipe_vertex_layout_desc *layout, const pipe_vertex_buffer *buffer)
{
    st_context *st = ctx->st;
    st->vertices.stale |= DIRTY_VERTEX_LAYOUT;

    const pipe_vertex_element *element_of_slot[CURRENT_VALUE_COUNT];
    uint64_t available = 0;
    for (unsigned i = 0; i < layout->count; i++) {
        element_of_slot[layout->elements[i].slot] = &layout->elements[i];
        available |= BIT64(layout->elements[i].slot);
    }

    pipe_vertex_layout_desc used;
    used.count = 0;
    uint32_t missing = 0;
    bits_foreach (input, st->shaders.interface.vertex_inputs) {
        unsigned source = current_value_of(&st->vertices, input);
        if (source == input && !(available & BIT(input)))
            source = source_of(input, (uint32_t)available);
        if (available & BIT64(source)) {
            used.elements[used.count] = *element_of_slot[source];
            used.elements[used.count++].slot = input;
        } else {
            missing |= BIT(input);
        }
    }
    if (!bind_layout(st, &used, missing, 1) || !upload_current_values(ctx))
        return false;

    pipe_vertex_buffer buffers[2] = {*buffer};
    bind_buffers(st, buffers, 1);
    st->vertices.stale = DIRTY_VERTEX_LAYOUT;
    return true;
}
