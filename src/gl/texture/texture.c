/* The life of texture objects, and their binding to units. */
#include "gl/texture/texture.h"

#include <stdlib.h>

#include "gl/framebuffer/framebuffer.h"
#include "gl/texture/commands.h"
#include "gl/texture/handle.h"
#include "gl/texture/image_unit.h"

#define INITIAL_MAX_LEVEL 1000

uint64_t gl_texture_new_stamp(void)
{
    static atomic_uint_fast64_t last_stamp;
    return atomic_fetch_add_explicit(&last_stamp, 1, memory_order_relaxed) + 1;
}

void gl_texture_changed(gl_context *ctx, gl_texture *texture)
{
    texture->stamp = gl_texture_new_stamp();
    texture->is_gathered = false;
    atomic_store_explicit(&texture->are_levels_known, false, memory_order_relaxed);
    ctx->dirty |= DIRTY_TEXTURES;
}

static void init_texture(gl_context *ctx, gl_object *object)
{
    gl_texture *texture = (gl_texture *)object;
    pthread_mutex_init(&texture->lock, NULL);
    texture->target = TEXTURE_TARGET_COUNT;
    texture->stamp = gl_texture_new_stamp();
    /* ES 3.0 reads depth as red, but as luminance in the unsized formats of ES 2.0. See gl_texture_sampled_base(). */
    texture->parameters = (gl_texture_parameters){
        .sampling = gl_initial_sampling,
        .max_level = INITIAL_MAX_LEVEL,
        .swizzle = {GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA},
        .depth_mode = ctx->api == GL_API_COMPATIBILITY ? GL_LUMINANCE
                      : ctx->api == GL_API_CORE        ? GL_RED
                                                       : GL_NONE,
        .depth_stencil_mode = GL_DEPTH_COMPONENT,
        .priority = 1,
    };
}

static void unbind_texture(gl_context *ctx, gl_object *object)
{
    gl_texture *texture = (gl_texture *)object;
    gl_framebuffers_detach(ctx, object);
    gl_image_units_unbind(ctx, texture);
    gl_handles_evict(ctx, texture);
    for (unsigned unit = 0; unit < ctx->textures.used_units && texture->images; unit++) {
        if (ctx->textures.units[unit].bound[texture->target] == texture)
            gl_texture_bind(ctx, unit, texture->target, NULL);
    }
}

static void drop_view(gl_context *ctx, const gl_cached_view *cached)
{
    if (cached->view)
        ctx->screen->destroy_view(ctx->screen, cached->view);
}

static void destroy_texture(gl_context *ctx, gl_object *object)
{
    gl_texture *texture = (gl_texture *)object;
    gl_handles_destroy(ctx, &texture->handles);
    for (unsigned i = 0; texture->images && i < gl_texture_face_count(texture) * PIPE_MAX_LEVELS; i++)
        gl_image_reset(&texture->images[i]);
    free(texture->images);
    drop_view(ctx, &texture->view);
    pipe_resource_release(texture->resource);
    gl_object_release(ctx, texture->buffer.buffer);
    gl_object_release(ctx, texture->original);
    pthread_mutex_destroy(&texture->lock);
}

const gl_object_class gl_texture_class = {
    .noun = "texture",
    .identifier = GL_TEXTURE,
    .names = NAMES_TEXTURE,
    .size = sizeof(gl_texture),
    .init = init_texture,
    .unbind = unbind_texture,
    .destroy = destroy_texture,
};

static bool set_target(gl_context *ctx, gl_texture *texture, gl_texture_target target)
{
    texture->images = calloc((size_t)PIPE_MAX_LEVELS * (target == TEXTURE_CUBE ? CUBE_FACES : 1), sizeof(gl_image));
    if (!texture->images) {
        gl_error_out_of_memory(ctx);
        return false;
    }
    texture->target = target;
    gl_sampling *sampling = &texture->parameters.sampling;
    if (!gl_texture_targets[target].has_mipmaps) {
        sampling->min_filter = sampling->mag_filter =
            gl_texture_targets[target].is_multisample ? GL_NEAREST : GL_LINEAR;
        sampling->wrap[0] = sampling->wrap[1] = sampling->wrap[2] = GL_CLAMP_TO_EDGE;
    }
    if (target == TEXTURE_BUFFER) {
        GLenum format = ctx->api == GL_API_COMPATIBILITY ? GL_LUMINANCE8 : GL_R8;
        texture->images->shape =
            (gl_image_shape){.format = gl_internal_format_named(format), .internal_format = format};
    }
    return true;
}

gl_texture *gl_texture_create_unnamed(gl_context *ctx, gl_texture_target target)
{
    gl_texture *texture = gl_object_create(ctx, &gl_texture_class, 0);
    if (!texture || set_target(ctx, texture, target))
        return texture;
    gl_object_release(ctx, texture);
    return NULL;
}

bool gl_textures_init(gl_context *ctx)
{
    /* ES 3.0 always filters across the faces of a cube. */
    ctx->textures.seamless_cube = gl_version_at_least(ctx, NO_VERSION, 30);
    gl_image_units_init(ctx);
    for (unsigned target = 0; target < TEXTURE_TARGET_COUNT; target++) {
        ctx->textures.defaults[target] = gl_texture_create_unnamed(ctx, target);
        if (!ctx->textures.defaults[target])
            return false;
    }
    return true;
}

void gl_textures_free(gl_context *ctx)
{
    gl_texture_state *state = &ctx->textures;
    for (unsigned target = 0; target < TEXTURE_TARGET_COUNT; target++) {
        for (unsigned unit = 0; unit < state->used_units; unit++)
            gl_object_assign(ctx, &state->units[unit].bound[target], NULL);
        gl_object_assign(ctx, &state->defaults[target], NULL);
        gl_object_assign(ctx, &state->proxies[target], NULL);
    }
    for (unsigned unit = 0; unit < state->used_units; unit++)
        gl_object_assign(ctx, &state->units[unit].sampler, NULL);
    gl_resident_handles_free(ctx);
    gl_image_units_unbind(ctx, NULL);
    for (unsigned unit = 0; unit < MAX_IMAGE_UNITS; unit++)
        drop_view(ctx, &state->image_views[unit]);
}

unsigned gl_texture_unit_count(const gl_context *ctx)
{
    if (ctx->api == GL_API_ES1)
        return MAX_TEXTURE_COORDINATE_SETS;
    unsigned count = 0;
    for (unsigned stage = 0; stage < STAGE_COUNT; stage++)
        count += ctx->caps->stages[stage].supported ? ctx->caps->stages[stage].max_samplers : 0;
    return CLAMP(count, MAX_TEXTURE_COORDINATE_SETS, MAX_TEXTURE_UNITS);
}

void gl_active_texture(gl_context *ctx, GLenum texture)
{
    unsigned unit = texture - GL_TEXTURE0;
    if (unit >= MAX_TEXTURE_COORDINATE_SETS && unit >= gl_texture_unit_count(ctx)) {
        gl_error_enum(ctx, texture, "a texture unit");
        return;
    }
    ctx->textures.active_unit = unit;
}

gl_texture *gl_texture_of_target(gl_context *ctx, GLenum target)
{
    gl_texture_target found = gl_texture_target_find(ctx, target);
    if (found != TEXTURE_TARGET_COUNT && found != TEXTURE_BUFFER)
        return gl_texture_bound(ctx, ctx->textures.active_unit, found);
    gl_error_enum(ctx, target, "a texture target that has parameters");
    return NULL;
}

void gl_texture_unit_rebound(gl_context *ctx, unsigned unit, bool is_other_object)
{
    ctx->textures.used_units = MAX(ctx->textures.used_units, unit + 1);
    /* Binding an object again is how a program asks to see what another context did to it (GL 4.6, 5.3.3). */
    if (is_other_object || atomic_load_explicit(&ctx->shared->contexts.owners, memory_order_relaxed) > 1)
        ctx->dirty |= DIRTY_TEXTURES;
}

void gl_texture_bind(gl_context *ctx, unsigned unit, gl_texture_target target, gl_texture *texture)
{
    gl_texture **bound = &ctx->textures.units[unit].bound[target];
    if (texture == ctx->textures.defaults[target])
        texture = NULL;
    gl_texture_unit_rebound(ctx, unit, *bound != texture);
    gl_object_assign(ctx, bound, texture);
}

bool gl_texture_adopt_target(gl_context *ctx, gl_texture *texture, gl_texture_target target)
{
    pthread_mutex_lock(&texture->lock);
    bool has_target = texture->images || set_target(ctx, texture, target);
    pthread_mutex_unlock(&texture->lock);
    if (has_target && texture->target != target)
        gl_error(ctx, GL_INVALID_OPERATION, "texture %u has another target, 0x%04x", texture->object.name,
                 gl_texture_targets[texture->target].name);
    return texture->target == target;
}

void gl_bind_texture(gl_context *ctx, GLenum target, GLuint texture)
{
    gl_texture_target found = gl_texture_target_find(ctx, target);
    if (found == TEXTURE_TARGET_COUNT) {
        gl_error_enum(ctx, target, "a texture target");
        return;
    }
    gl_texture *object = NULL;
    if (texture) {
        object = gl_object_find_or_create(ctx, &gl_texture_class, texture, ctx->api == GL_API_CORE);
        if (!object || (object->target != found && !gl_texture_adopt_target(ctx, object, found)))
            return;
    }
    gl_texture_bind(ctx, ctx->textures.active_unit, found, object);
}

static bool check_texture_names(gl_context *ctx, GLsizei count, const GLuint *names)
{
    for (GLsizei i = 0; i < count; i++) {
        if (!gl_object_find(ctx, &gl_texture_class, names[i])) {
            gl_error(ctx, GL_INVALID_VALUE, "%u is not a texture", names[i]);
            return false;
        }
    }
    return gl_check_not_negative(ctx, count, "the count");
}

/* Every texture is resident, and then the array is left as it is. */
GLboolean gl_are_textures_resident(gl_context *ctx, GLsizei n, const GLuint *textures, UNUSED GLboolean *residences)
{
    return check_texture_names(ctx, n, textures);
}

void gl_prioritize_textures(gl_context *ctx, GLsizei n, const GLuint *textures, const GLfloat *priorities)
{
    if (!gl_check_not_negative(ctx, n, "the count"))
        return;
    for (GLsizei i = 0; i < n; i++) {
        gl_texture *texture = gl_object_find(ctx, &gl_texture_class, textures[i]);
        if (texture)
            texture->parameters.priority = (float)gl_saturate(priorities[i]);
    }
}
