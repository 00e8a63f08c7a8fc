#include "gl/selector/selectors.h"

#include "gl/arb_program/arb_program.h"
#include "gl/entry_points.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/legacy/list_arguments.h"
#include "gl/texture/texture.h"

gl_selectors gl_save_selectors(gl_context *ctx)
{
    gl_selectors saved = {
        .detours = ctx->detours,
        .matrix_mode = ctx->legacy.transform.matrix_mode,
        .active_unit = ctx->textures.active_unit,
        .arrays = ctx->arrays,
        .draw_framebuffer = ctx->framebuffers.draw,
        .read_framebuffer = ctx->framebuffers.read,
        .renderbuffer = ctx->framebuffers.renderbuffer,
    };
    memcpy(saved.buffers, ctx->buffers.bound, sizeof(saved.buffers));
    /* An open display list has already recorded the command itself. */
    gl_set_detours(ctx, 0);
    return saved;
}

void gl_restore_selectors(gl_context *ctx, const gl_selectors *saved)
{
    if (saved->texture)
        gl_texture_bind(ctx, ctx->textures.active_unit, saved->texture->target, saved->texture);
    gl_object_release(ctx, saved->texture);
    if (saved->program)
        gl_arb_bind(ctx, saved->program_target, saved->program->object.name);
    gl_object_release(ctx, saved->program);

    if (ctx->framebuffers.draw != saved->draw_framebuffer)
        ctx->dirty |= DIRTY_FRAMEBUFFER;
    ctx->legacy.transform.matrix_mode = saved->matrix_mode;
    ctx->textures.active_unit = saved->active_unit;
    ctx->arrays.bound = saved->arrays.bound;
    ctx->arrays.client_texture_unit = saved->arrays.client_texture_unit;
    memcpy(ctx->buffers.bound, saved->buffers, sizeof(saved->buffers));
    ctx->framebuffers.draw = saved->draw_framebuffer;
    ctx->framebuffers.read = saved->read_framebuffer;
    ctx->framebuffers.renderbuffer = saved->renderbuffer;
    gl_set_detours(ctx, saved->detours);
}

bool gl_select_matrix(gl_context *ctx, GLenum mode)
{
    if (mode - GL_TEXTURE0 < GL_LEGACY_TEXTURE_UNITS) {
        ctx->textures.active_unit = mode - GL_TEXTURE0;
        mode = GL_TEXTURE;
    }
    eka_glMatrixMode(mode);
    return ctx->legacy.transform.matrix_mode == mode;
}

bool gl_select_unit(gl_context *ctx, GLenum unit)
{
    eka_glActiveTexture(unit);
    return ctx->textures.active_unit == unit - GL_TEXTURE0;
}

bool gl_select_client_unit(gl_context *ctx, GLenum unit, GLenum error)
{
    if (unit - GL_TEXTURE0 >= MAX_TEXTURE_COORDINATE_SETS) {
        gl_error(ctx, error, "only the first %d texture units have coordinates", MAX_TEXTURE_COORDINATE_SETS);
        return false;
    }
    ctx->arrays.client_texture_unit = unit - GL_TEXTURE0;
    return true;
}

bool gl_select_buffer_object(gl_context *ctx, gl_buffer_target target, GLuint name)
{
    ctx->buffers.bound[target] = name ? gl_object_find_or_create(ctx, &gl_buffer_class, name, false) : NULL;
    return !name || ctx->buffers.bound[target];
}

bool gl_select_vertex_array(gl_context *ctx, GLuint name)
{
    if (!name)
        gl_error(ctx, GL_INVALID_OPERATION, "0 is not a vertex array object");
    gl_vertex_array *array = name ? gl_object_find_or_create(ctx, &gl_vertex_array_class, name, true) : NULL;
    if (array)
        ctx->arrays.bound = array;
    return array != NULL;
}

bool gl_select_framebuffer(gl_context *ctx, GLuint name)
{
    gl_framebuffer_state *state = &ctx->framebuffers;
    gl_framebuffer *object = name ? gl_object_find_or_create(ctx, &gl_framebuffer_class, name, false) : NULL;
    if (name && !object)
        return false;
    state->draw = object ? object : state->default_draw;
    state->read = object ? object : state->default_read;
    return true;
}

bool gl_select_renderbuffer(gl_context *ctx, GLuint name)
{
    ctx->framebuffers.renderbuffer = name ? gl_object_find_or_create(ctx, &gl_renderbuffer_class, name, false) : NULL;
    return !name || ctx->framebuffers.renderbuffer;
}

bool gl_select_texture(gl_context *ctx, gl_selectors *saved, GLuint name, GLenum target)
{
    if (target - GL_TEXTURE_CUBE_MAP_POSITIVE_X < CUBE_FACES)
        target = GL_TEXTURE_CUBE_MAP;
    gl_texture_target found = gl_texture_target_find(ctx, target);
    if (found == TEXTURE_TARGET_COUNT) {
        /* With the name 0 it may be a proxy, which the command then checks. */
        if (name && gl_list_is_proxy_target(target))
            gl_error(ctx, GL_INVALID_OPERATION, "a proxy target has no named textures");
        else if (name)
            gl_error_enum(ctx, target, "a texture target");
        return !name;
    }
    saved->texture = gl_object_acquire(gl_texture_bound(ctx, ctx->textures.active_unit, found));
    eka_glBindTexture(target, name);
    return gl_texture_bound(ctx, ctx->textures.active_unit, found)->object.name == name;
}

bool gl_select_program(gl_context *ctx, gl_selectors *saved, GLuint name, GLenum target)
{
    const gl_arb_stage *stage = gl_arb_target(ctx, target);
    if (!stage)
        return false;
    saved->program = gl_object_acquire(stage->bound);
    saved->program_target = target;
    gl_arb_bind(ctx, target, name);
    return stage->bound->object.name == name;
}

void gl_set_unit_array(gl_context *ctx, GLenum array, GLuint index, bool on)
{
    if (array != GL_TEXTURE_COORD_ARRAY)
        gl_error_enum(ctx, array, "an array that each unit has");
    else if (gl_select_client_unit(ctx, GL_TEXTURE0 + index, GL_INVALID_VALUE))
        (on ? eka_glEnableClientState : eka_glDisableClientState)(array);
}

void gl_set_object_array(gl_context *ctx, GLenum array, bool on)
{
    if (array - GL_TEXTURE0 < MAX_TEXTURE_COORDINATE_SETS)
        gl_set_unit_array(ctx, GL_TEXTURE_COORD_ARRAY, array - GL_TEXTURE0, on);
    else
        (on ? eka_glEnableClientState : eka_glDisableClientState)(array);
}

void gl_get_unit_pointer(gl_context *ctx, GLenum name, GLuint index, void **pointer)
{
    if (name != GL_TEXTURE_COORD_ARRAY_POINTER)
        gl_error_enum(ctx, name, "a pointer that each unit has");
    else if (gl_select_client_unit(ctx, GL_TEXTURE0 + index, GL_INVALID_VALUE))
        eka_glGetPointerv(name, pointer);
}

static bool is_texture_coordinate_state(GLenum name)
{
    return name == GL_TEXTURE_COORD_ARRAY || name == GL_TEXTURE_COORD_ARRAY_BUFFER_BINDING ||
           (name >= GL_TEXTURE_COORD_ARRAY_SIZE && name <= GL_TEXTURE_COORD_ARRAY_STRIDE);
}

void gl_get_array_integer(gl_context *ctx, GLuint index, GLenum name, GLint *value)
{
    if (!is_texture_coordinate_state(name))
        eka_glGetVertexAttribiv(index, name, value);
    else if (gl_select_client_unit(ctx, GL_TEXTURE0 + index, GL_INVALID_VALUE))
        eka_glGetIntegerv(name, value);
}

void gl_get_object_integer(gl_context *ctx, GLenum name, GLint *value)
{
    const void *pointer;
    if (gl_find_array_pointer(ctx, name, &pointer))
        *value = (GLint)(intptr_t)pointer;
    else
        eka_glGetIntegerv(name, value);
}

void gl_get_buffer_choice(gl_context *ctx, GLenum name, GLint *value)
{
    if (name == GL_DRAW_BUFFER || name == GL_READ_BUFFER || name - GL_DRAW_BUFFER0 < MAX_DRAW_BUFFERS)
        eka_glGetIntegerv(name, value);
    else
        gl_error_enum(ctx, name, "a draw buffer or the read buffer");
}

void gl_reset_client_state(gl_context *ctx, GLbitfield groups)
{
    if (groups & GL_CLIENT_PIXEL_STORE_BIT) {
        ctx->pixel.pack = ctx->pixel.unpack = (gl_pixel_store){.alignment = 4};
        gl_object_assign(ctx, &ctx->buffers.bound[BUFFER_PIXEL_PACK], NULL);
        gl_object_assign(ctx, &ctx->buffers.bound[BUFFER_PIXEL_UNPACK], NULL);
    }
    gl_vertex_array *fresh =
        groups & GL_CLIENT_VERTEX_ARRAY_BIT ? gl_object_create(ctx, &gl_vertex_array_class, 0) : NULL;
    if (!fresh)
        return;
    gl_vertex_array_copy(ctx, ctx->arrays.bound, fresh);
    gl_object_release(ctx, fresh);
    gl_object_assign(ctx, &ctx->buffers.bound[BUFFER_ARRAY], NULL);
    ctx->arrays = (gl_array_state){.bound = ctx->arrays.bound, .default_array = ctx->arrays.default_array};
    ctx->dirty |= DIRTY_VERTEX_LAYOUT | DIRTY_VERTEX_BUFFERS;
}

static bool is_unit_state(GLenum name)
{
    switch (name) {
    case GL_TEXTURE_1D:
    case GL_TEXTURE_2D:
    case GL_TEXTURE_3D:
    case GL_TEXTURE_CUBE_MAP:
    case GL_TEXTURE_RECTANGLE:
    case GL_TEXTURE_GEN_S ... GL_TEXTURE_GEN_Q:
    case GL_TEXTURE_BINDING_1D:
    case GL_TEXTURE_BINDING_2D:
    case GL_TEXTURE_BINDING_3D:
    case GL_TEXTURE_BINDING_CUBE_MAP:
    case GL_TEXTURE_BINDING_RECTANGLE:
    case GL_TEXTURE_BINDING_1D_ARRAY:
    case GL_TEXTURE_BINDING_2D_ARRAY:
    case GL_TEXTURE_BINDING_BUFFER:
    case GL_TEXTURE_BUFFER:
    case GL_TEXTURE_BUFFER_DATA_STORE_BINDING:
    case GL_TEXTURE_BUFFER_FORMAT_ARB:
    case GL_CURRENT_MATRIX_ARB:
    case GL_CURRENT_MATRIX_STACK_DEPTH_ARB:
    case GL_TRANSPOSE_CURRENT_MATRIX_ARB:
    case GL_CURRENT_RASTER_TEXTURE_COORDS:
    case GL_CURRENT_TEXTURE_COORDS:
    case GL_TEXTURE_MATRIX:
    case GL_TRANSPOSE_TEXTURE_MATRIX:
    case GL_TEXTURE_STACK_DEPTH:
        return true;
    default:
        return false;
    }
}

unsigned *gl_unit_selector_of(gl_context *ctx, GLenum name, GLuint index)
{
    if (!gl_has(ctx, EXT_direct_state_access))
        return NULL;
    if (is_texture_coordinate_state(name))
        return index < MAX_TEXTURE_COORDINATE_SETS ? &ctx->arrays.client_texture_unit : NULL;
    return is_unit_state(name) && index < gl_texture_unit_count(ctx) ? &ctx->textures.active_unit : NULL;
}
