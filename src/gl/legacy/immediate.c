#include "gl/legacy/immediate.h"

#include "gl/draw/draw.h"
#include "gl/legacy/commands.h"
#include "gl/legacy/display_list.h"
#include "gl/legacy/lighting.h"
#include "gl/state_tracker/batch_draw.h"
#include "gl/state_tracker/variant.h"
#include "util/float_mode.h"
#include "util/half.h"

/* A batch is drawn once it has this many values, while it is still in the CPU's cache. */
#define BATCH_FLUSH_VALUES 12288

#define MATERIAL_VALUES (UINT64_MAX << CURRENT_MATERIAL0)

void gl_set_detours(gl_context *ctx, unsigned detours)
{
    gl_immediate_state *immediate = &ctx->legacy.immediate;
    ctx->detours = detours;
    if (detours & DETOUR_RECORDING) {
        immediate->watched_values = UINT64_MAX;
        immediate->vertex_limit = NULL;
        return;
    }
    immediate->watched_values = (detours ? ~immediate->batch.value_mask : 0) | MATERIAL_VALUES;
    immediate->vertex_limit = detours & DETOUR_IN_PRIMITIVE ? batch_limit(&immediate->batch) : NULL;
}

static void draw_batch(gl_context *ctx)
{
    gl_vertex_batch *batch = &ctx->legacy.immediate.batch;
    ctx->detours &= ~DETOUR_BATCHED;
    if (batch->primitive_count) {
        float_mode saved_mode = float_mode_enter();
        st_draw_batch(ctx, batch);
        float_mode_leave(saved_mode);
    }
    batch_clear(batch);
    gl_set_detours(ctx, ctx->detours);
}

bool gl_legacy_interrupt(gl_context *ctx)
{
    if (ctx->detours & DETOUR_IN_PRIMITIVE) {
        gl_error(ctx, GL_INVALID_OPERATION, "this call is not allowed between glBegin and glEnd");
        return false;
    }
    if (ctx->detours & DETOUR_BATCHED)
        draw_batch(ctx);
    return true;
}

/* Returns whether a step that a display list may hold is also to be taken now. */
static bool record_step(gl_context *ctx, gl_vertex_step step)
{
    if (LIKELY(!gl_is_recording(ctx)))
        return true;
    gl_list_add_step(ctx, &step);
    return gl_executes_while_recording(ctx);
}

static void store_value(gl_context *ctx, unsigned value, gl_vec4 components)
{
    gl_vertex_batch *batch = &ctx->legacy.immediate.batch;
    color_value *current = &ctx->legacy.current[value];
    color_value new_value;
    memcpy(&new_value, &components, sizeof(new_value));
    if (memcmp(current->u, new_value.u, sizeof(current->u)) == 0)
        return;

    bool is_material = value >= CURRENT_MATERIAL0;
    if (is_material && gl_tracked_materials(ctx) & BIT(value - CURRENT_MATERIAL0))
        return;
    if (batch->end != batch->vertices && !(batch->value_mask & BIT64(value))) {
        /* A material for each vertex costs more than another draw. */
        if (is_material && !(ctx->detours & DETOUR_IN_PRIMITIVE))
            draw_batch(ctx);
        else if (!batch_add_value(batch, value, current))
            gl_error_out_of_memory(ctx);
        gl_set_detours(ctx, ctx->detours);
    }
    *current = new_value;
    ctx->dirty |= is_material ? DIRTY_MATERIAL : DIRTY_CURRENT_ATTRIBUTES;
    if (is_material && (value - CURRENT_MATERIAL0) / PIPE_FACE_COUNT == MATERIAL_SPECULAR)
        ctx->dirty |= DIRTY_VERTEX_KEY;
}

static void store_vertex(gl_context *ctx, gl_vec4 position)
{
    gl_vertex_batch *batch = &ctx->legacy.immediate.batch;
    if (!(ctx->detours & DETOUR_IN_PRIMITIVE))
        return;
    if (!batch_reserve(batch)) {
        gl_error_out_of_memory(ctx);
        return;
    }
    batch_append(batch, position, ctx->legacy.current);
    gl_set_detours(ctx, ctx->detours);
}

void gl_set_watched_value(gl_context *ctx, unsigned value, gl_vec4 components)
{
    if (!record_step(ctx, (gl_vertex_step){.components = components, .kind = STEP_VALUE, .operand = value}))
        return;
    if (value >= CURRENT_MATERIAL0 && ctx->detours & DETOUR_IN_PRIMITIVE && st_stage_executable(ctx, STAGE_VERTEX)) {
        ctx->legacy.immediate.waiting_mask |= BIT(value - CURRENT_MATERIAL0);
        memcpy(&ctx->legacy.immediate.waiting_materials[value - CURRENT_MATERIAL0], &components, sizeof(components));
        return;
    }
    store_value(ctx, value, components);
}

void gl_emit_vertex_slowly(gl_context *ctx, gl_vec4 position)
{
    if (record_step(ctx, (gl_vertex_step){.components = position, .kind = STEP_VALUE, .operand = ATTRIBUTE_POSITION}))
        store_vertex(ctx, position);
}

void gl_set_attribute_slowly(gl_context *ctx, GLuint index, gl_vec4 components)
{
    if (index >= MAX_VERTEX_ATTRIBUTES) {
        gl_listable_error(ctx, GL_INVALID_VALUE, "the attribute does not exist");
        return;
    }
    unsigned slot = ATTRIBUTE_GENERIC0 + index;
    if (!record_step(ctx, (gl_vertex_step){.components = components, .kind = STEP_VALUE, .operand = slot}))
        return;
    if (index == 0 && ctx->detours & DETOUR_IN_PRIMITIVE)
        store_vertex(ctx, components);
    else
        store_value(ctx, slot, components);
}

void gl_set_double_attribute(gl_context *ctx, GLuint index, unsigned size, const double *components)
{
    double all[4] = {0, 0, 0, 1};
    memcpy(all, components, size * sizeof(double));
    /* Attribute 0 may make the vertex, so its first half comes last. */
    if (index < MAX_VERTEX_ATTRIBUTES)
        gl_set_current(ctx, CURRENT_WIDE0 + index, gl_vec4_load(&all[2]));
    gl_set_attribute(ctx, index, gl_vec4_load(all));
}

/* From the last to the first, which may make the vertex. */
void gl_set_half_attributes(gl_context *ctx, GLuint first, GLsizei count, unsigned size, const uint16_t *halves)
{
    if (count < 0 || (uint64_t)first + count > MAX_VERTEX_ATTRIBUTES) {
        gl_listable_error(ctx, GL_INVALID_VALUE, "an attribute does not exist");
        return;
    }
    for (size_t i = count; i-- > 0;) {
        gl_vec4 components = {0, 0, 0, 1};
        for (unsigned component = 0; component < size; component++)
            components[component] = half_to_float(halves[i * size + component]);
        gl_set_attribute(ctx, first + i, components);
    }
}

void gl_set_texture_coordinate_error(gl_context *ctx)
{
    gl_listable_error(ctx, GL_INVALID_ENUM, "the texture unit has no coordinates");
}

/* GL 3.3, 2.7 */
static float unpack_component(uint32_t packed, unsigned component, bool is_signed, bool normalized)
{
    format_channel channel = format_describe(FORMAT_R10G10B10A2_UNORM)->channels[component];
    uint32_t field = packed >> channel.shift & low_bits(channel.bits);
    if (!is_signed)
        return normalized ? gl_unorm_to_float(field, channel.bits) : (float)field;
    int32_t sign_bit = (int32_t)BIT(channel.bits - 1);
    int32_t extended = ((int32_t)field ^ sign_bit) - sign_bit;
    return normalized ? gl_snorm_to_float(extended, channel.bits) : (float)extended;
}

void gl_set_packed(gl_context *ctx, uint64_t slot, unsigned size, GLenum type, bool normalized, GLuint packed)
{
    color_value value = {.f = {0, 0, 0, 1}};
    /* GL 4.6, 10.2.1 */
    bool may_be_floats = size == 3 || (size < 3 && slot >= ATTRIBUTE_GENERIC0);
    if (type == GL_UNSIGNED_INT_10F_11F_11F_REV && may_be_floats && gl_has(ctx, ARB_vertex_type_10f_11f_11f_rev)) {
        color_value unpacked;
        format_unpack_colors(FORMAT_R11G11B10_FLOAT, &unpacked, &packed, 1);
        memcpy(value.f, unpacked.f, size * sizeof(float));
    } else if (type == GL_UNSIGNED_INT_2_10_10_10_REV || type == GL_INT_2_10_10_10_REV) {
        for (unsigned i = 0; i < size; i++)
            value.f[i] = unpack_component(packed, i, type == GL_INT_2_10_10_10_REV, normalized);
    } else {
        gl_listable_error(ctx, GL_INVALID_ENUM, "the type is not a packed one");
        return;
    }
    if (slot < ATTRIBUTE_SLOT_COUNT)
        gl_set_slot(ctx, slot, gl_vec4_load(&value));
    else
        gl_listable_error(ctx, GL_INVALID_VALUE, "the attribute does not exist");
}

void gl_set_packed_texture_coordinate(gl_context *ctx, GLenum unit, unsigned size, GLenum type, GLuint packed)
{
    if (unit - GL_TEXTURE0 < GL_LEGACY_TEXTURE_UNITS)
        gl_set_packed(ctx, ATTRIBUTE_TEXCOORD0 + unit - GL_TEXTURE0, size, type, false, packed);
    else
        gl_set_texture_coordinate_error(ctx);
}

static bool check_begin(gl_context *ctx, GLenum mode)
{
    if (ctx->detours & DETOUR_IN_PRIMITIVE) {
        gl_error(ctx, GL_INVALID_OPERATION, "the glBegin before this one has not ended");
        return false;
    }
    /* Any change of state would have emptied the batch, so a mode that passed for it passes again. */
    const gl_vertex_batch *batch = &ctx->legacy.immediate.batch;
    if (batch->primitive_count && batch->primitives[batch->primitive_count - 1].mode == mode)
        return true;
    return gl_check_primitive_mode(ctx, mode) && gl_check_draw_state(ctx, mode);
}

void gl_begin(gl_context *ctx, GLenum mode)
{
    if (!record_step(ctx, (gl_vertex_step){.kind = STEP_BEGIN, .operand = mode}) || !check_begin(ctx, mode))
        return;
    if (!batch_begin(&ctx->legacy.immediate.batch, mode)) {
        gl_error_out_of_memory(ctx);
        return;
    }
    gl_set_detours(ctx, ctx->detours | DETOUR_IN_PRIMITIVE | DETOUR_BATCHED);
}

void gl_end(gl_context *ctx)
{
    if (!record_step(ctx, (gl_vertex_step){.kind = STEP_END}))
        return;
    if (!(ctx->detours & DETOUR_IN_PRIMITIVE)) {
        gl_error(ctx, GL_INVALID_OPERATION, "there was no glBegin");
        return;
    }
    gl_vertex_batch *batch = &ctx->legacy.immediate.batch;
    batch_end(batch);
    gl_set_detours(ctx, ctx->detours & ~DETOUR_IN_PRIMITIVE);
    if (batch->end - batch->vertices >= BATCH_FLUSH_VALUES || (ctx->program.stage_mask && st_shaders_count_input(ctx)))
        draw_batch(ctx);

    gl_immediate_state *immediate = &ctx->legacy.immediate;
    bits_foreach (index, immediate->waiting_mask)
        store_value(ctx, CURRENT_MATERIAL0 + index, gl_vec4_load(&immediate->waiting_materials[index]));
    immediate->waiting_mask = 0;
}

void gl_draw_rectangle(gl_context *ctx, float x1, float y1, float x2, float y2)
{
    if (gl_is_recording(ctx) ? gl_list_is_in_primitive(ctx) : ctx->detours & DETOUR_IN_PRIMITIVE) {
        gl_listable_error(ctx, GL_INVALID_OPERATION, "this call is not allowed between glBegin and glEnd");
        return;
    }
    gl_begin(ctx, GL_QUADS);
    gl_emit_vertex(ctx, (gl_vec4){x1, y1, 0, 1});
    gl_emit_vertex(ctx, (gl_vec4){x2, y1, 0, 1});
    gl_emit_vertex(ctx, (gl_vec4){x2, y2, 0, 1});
    gl_emit_vertex(ctx, (gl_vec4){x1, y2, 0, 1});
    if (ctx->detours & (DETOUR_RECORDING | DETOUR_IN_PRIMITIVE))
        gl_end(ctx);
}
