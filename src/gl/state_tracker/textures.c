/* Binds the textures that the shaders sample. A unit whose texture and sampler have not changed costs one comparison.
 */
#include "gl/framebuffer/framebuffer.h"
#include "gl/program/executable.h"
#include "gl/state_tracker/state_tracker.h"
#include "gl/texture/handle.h"

#define WRAPS_WITH_BORDER                                                                                              \
    (BIT(PIPE_WRAP_CLAMP) | BIT(PIPE_WRAP_CLAMP_TO_BORDER) | BIT(PIPE_WRAP_MIRROR_CLAMP) |                             \
     BIT(PIPE_WRAP_MIRROR_CLAMP_TO_BORDER))

static pipe_wrap translate_wrap(GLenum wrap, bool filters)
{
    switch (wrap) {
    case GL_REPEAT:
        return PIPE_WRAP_REPEAT;
    case GL_MIRRORED_REPEAT:
        return PIPE_WRAP_MIRRORED_REPEAT;
    case GL_CLAMP_TO_BORDER:
        return PIPE_WRAP_CLAMP_TO_BORDER;
    case GL_CLAMP:
        return filters ? PIPE_WRAP_CLAMP : PIPE_WRAP_CLAMP_TO_EDGE;
    case GL_MIRROR_CLAMP_TO_EDGE:
        return PIPE_WRAP_MIRROR_CLAMP_TO_EDGE;
    case GL_MIRROR_CLAMP_EXT:
        return filters ? PIPE_WRAP_MIRROR_CLAMP : PIPE_WRAP_MIRROR_CLAMP_TO_EDGE;
    case GL_MIRROR_CLAMP_TO_BORDER_EXT:
        return PIPE_WRAP_MIRROR_CLAMP_TO_BORDER;
    default:
        return PIPE_WRAP_CLAMP_TO_EDGE;
    }
}

static pipe_reduction translate_reduction(GLenum mode)
{
    return mode == GL_MIN ? PIPE_REDUCE_MIN : mode == GL_MAX ? PIPE_REDUCE_MAX : PIPE_REDUCE_AVERAGE;
}

/* The enums of filters keep the filter within a level in bit 0, and that between levels in bit 1. */
static pipe_filter filter_bit(GLenum filter, unsigned bit)
{
    return filter & BIT(bit) ? PIPE_FILTER_LINEAR : PIPE_FILTER_NEAREST;
}

/* State that has no effect is left at zero, so that drivers see few distinct samplers. */
static pipe_sampler_desc describe_sampler(const gl_texture *texture, const gl_sampling *sampling,
                                          const st_texture_binding *binding)
{
    const gl_target_info *target = &gl_texture_targets[texture->target];
    if (texture->target == TEXTURE_BUFFER || target->is_multisample)
        return (pipe_sampler_desc){.mip_filter = PIPE_FILTER_NONE, .max_anisotropy = 1};

    bool is_cube = texture->target == TEXTURE_CUBE || texture->target == TEXTURE_CUBE_ARRAY;
    bool has_mipmaps = gl_sampling_uses_mipmaps(sampling) && texture->levels.last > texture->levels.first;
    pipe_sampler_desc desc = {
        .lod_bias = CLAMP(sampling->lod_bias + binding->lod_bias, -MAX_TEXTURE_LOD_BIAS, MAX_TEXTURE_LOD_BIAS),
        .min_lod = sampling->min_lod,
        .max_lod = sampling->max_lod,
        .min_filter = filter_bit(sampling->min_filter, 0),
        .mag_filter = filter_bit(sampling->mag_filter, 0),
        .mip_filter = has_mipmaps ? filter_bit(sampling->min_filter, 1) : PIPE_FILTER_NONE,
        .compare_enabled = binding->compares,
        .compare = binding->compares ? gl_compare_to_pipe(sampling->compare_function) : 0,
        .seamless_cube = is_cube && (binding->is_seamless || sampling->is_seamless),
        .reduction = translate_reduction(sampling->reduction_mode),
        .max_anisotropy = (uint8_t)sampling->max_anisotropy,
    };
    bool filters = desc.min_filter == PIPE_FILTER_LINEAR || desc.mag_filter == PIPE_FILTER_LINEAR;
    for (unsigned axis = 0; axis < target->spatial_dimensions; axis++) {
        desc.wrap[axis] = desc.seamless_cube ? PIPE_WRAP_CLAMP_TO_EDGE : translate_wrap(sampling->wrap[axis], filters);
        if (BIT(desc.wrap[axis]) & WRAPS_WITH_BORDER)
            desc.border = sampling->border;
    }
    return desc;
}

static void compose_swizzles(uint8_t swizzles[4], const gl_texture *texture, const st_texture_binding *binding)
{
    /* Depth arrives in red, with zeros in green and blue. */
    static const uint8_t depth_as_alpha[] = {SWIZZLE_ZERO, SWIZZLE_ZERO, SWIZZLE_ZERO, SWIZZLE_X};
    GLenum base = gl_texture_sampled_base(texture);
    const uint8_t *texel = gl_base_swizzles(base);
    if (base == GL_ALPHA && !gl_base_is_color(gl_texture_image(texture, 0, texture->levels.first)->shape.format->base))
        texel = binding->shadow_kind == SHADOW_SCALAR ? gl_base_swizzles(GL_INTENSITY) : depth_as_alpha;

    for (unsigned c = 0; c < 4; c++) {
        GLenum source = texture->parameters.swizzle[c];
        if (source == GL_ZERO || source == GL_ONE)
            swizzles[c] = source == GL_ZERO ? SWIZZLE_ZERO : SWIZZLE_ONE;
        else
            swizzles[c] = texel[source - GL_RED];
    }
}

static pipe_view_desc describe_view(const gl_context *ctx, const gl_texture *texture, const gl_sampling *sampling,
                                    const st_texture_binding *binding)
{
    const gl_image_shape *shape = &gl_texture_image(texture, 0, texture->levels.first)->shape;
    pixel_format format = gl_format_storage(shape->format);
    pipe_view_desc desc = {
        .format = sampling->srgb_decode == GL_SKIP_DECODE_EXT && !binding->is_fetched ? format_linear(format) : format,
        .target = gl_texture_targets[texture->target].resource_target,
        .layer_count = 1,
        .level_count = 1,
        .reads_stencil = gl_texture_reads_stencil(texture),
    };
    compose_swizzles(desc.swizzle, texture, binding);
    if (texture->target == TEXTURE_BUFFER) {
        desc.offset = gl_buffer_binding_range(&texture->buffer).offset;
        desc.format = gl_texture_buffer_format(texture);
        desc.size = format_row_bytes(desc.format, gl_texture_buffer_texels(ctx, texture));
        return desc;
    }
    const gl_image *base = gl_texture_image(texture, 0, texture->levels.first);
    desc.first_level = base->level;
    desc.first_layer = base->first_layer;
    desc.level_count = texture->levels.last - texture->levels.first + 1;
    desc.layer_count = shape->depth * gl_texture_face_count(texture);
    return desc;
}

/* A view holds its resource, so an equal pointer is the same resource. */
bool st_update_view(gl_context *ctx, gl_cached_view *cached, pipe_resource *resource, const pipe_view_desc *desc)
{
    if (cached->resource == resource && memcmp(desc, &cached->desc, sizeof(*desc)) == 0)
        return true;
    pipe_view *view = resource ? ctx->screen->create_view(ctx->screen, resource, desc) : NULL;
    if (resource && !view)
        return false;
    if (cached->view)
        ctx->screen->destroy_view(ctx->screen, cached->view);
    *cached = (gl_cached_view){view, *desc, resource};
    return true;
}

bool st_gather_texture(gl_context *ctx, gl_texture *texture)
{
    if (!texture->is_gathered) {
        texture->is_gathered = texture->target == TEXTURE_BUFFER ||
                               gl_texture_gather_locked(ctx, texture, texture->levels.first, texture->levels.last);
    }
    return texture->is_gathered;
}

pipe_resource *st_texture_resource(const gl_texture *texture)
{
    return texture->target == TEXTURE_BUFFER ? gl_buffer_binding_range(&texture->buffer).buffer : texture->resource;
}

/* With the texture's lock held. Brings its view up to date, and returns the sampler; or NULL without memory. */
static pipe_sampler *prepare_texture(gl_context *ctx, gl_texture *texture, const gl_sampling *sampling,
                                     const st_texture_binding *binding)
{
    if (!st_gather_texture(ctx, texture))
        return NULL;
    pipe_view_desc view_desc = describe_view(ctx, texture, sampling, binding);
    pipe_sampler_desc sampler_desc = describe_sampler(texture, sampling, binding);
    bool has_view = st_update_view(ctx, &texture->view, st_texture_resource(texture), &view_desc);
    return has_view ? pipe_cached_sampler(&ctx->st->cache, &sampler_desc) : NULL;
}

/* With the texture's lock held. */
static bool bind_texture(gl_context *ctx, shader_stage stage, unsigned index, gl_texture *texture,
                         const gl_sampling *sampling, st_texture_binding *binding)
{
    pipe_sampler *sampler = prepare_texture(ctx, texture, sampling, binding);
    if (!sampler)
        return false;
    binding->texture_stamp = texture->stamp;
    ctx->st->pipe->bind_texture(ctx->st->pipe, stage, index, texture->view.view, sampler);
    ctx->st->textures.bindings[stage][index] = *binding;
    ctx->st->textures.bound_masks[stage] |= BIT(index);
    return true;
}

static void unbind_texture(st_context *st, shader_stage stage, unsigned index)
{
    if (st->textures.bound_masks[stage] & BIT(index))
        st->pipe->bind_texture(st->pipe, stage, index, NULL, NULL);
    st->textures.bindings[stage][index] = (st_texture_binding){0};
    st->textures.bound_masks[stage] &= ~BIT(index);
}

/* NULL for fixed function. */
static const nir_shader *code_of(const st_stage_state *shader, shader_stage stage)
{
    return shader->executable ? shader->executable->linked->stages[stage].shader : NULL;
}

static bool update_sampler(gl_context *ctx, shader_stage stage, unsigned index)
{
    const st_stage_state *shader = &ctx->st->shaders.stages[stage];
    const nir_shader *code = code_of(shader, stage);
    const st_sampler *wanted = &shader->samplers[index];
    const gl_texture_unit *unit = &ctx->textures.units[wanted->unit];
    gl_texture_target target = gl_texture_target_of_shape(wanted->shape);
    gl_texture *texture = gl_texture_bound(ctx, wanted->unit, target);
    st_texture_binding binding = {
        .texture_stamp = texture->stamp,
        .sampler_stamp = unit->sampler ? unit->sampler->stamp : 0,
        .lod_bias = unit->lod_bias,
        .is_seamless = ctx->textures.seamless_cube,
        .is_fetched = code && code->usage.fetched_texture_units & BIT(index),
        .shadow_kind = !wanted->shape.is_shadow                ? SHADOW_NONE
                       : code && code->language_version >= 130 ? SHADOW_SCALAR
                                                               : SHADOW_BY_DEPTH_MODE,
    };
    st_texture_binding *bound = &ctx->st->textures.bindings[stage][index];
    binding.compares = bound->compares;
    /* A buffer's resource can change without its texture. */
    if (memcmp((void *)&binding, (void *)bound, sizeof(binding)) == 0 && target != TEXTURE_BUFFER)
        return true;
    if (!gl_texture_sampled(ctx, wanted->unit, target)) {
        unbind_texture(ctx->st, stage, index);
        return true;
    }
    binding.compares = wanted->shape.is_shadow && gl_texture_compares(ctx, wanted->unit, texture);
    pthread_mutex_lock(&texture->lock);
    bool succeeded =
        bind_texture(ctx, stage, index, texture, gl_texture_sampling(ctx, wanted->unit, texture), &binding);
    pthread_mutex_unlock(&texture->lock);
    return succeeded;
}

/* `binding` has what comes from a unit. */
static bool set_handle(gl_context *ctx, uint32_t index, gl_texture *texture, const gl_sampling *sampling,
                       st_texture_binding binding)
{
    pipe_context *pipe = ctx->st->pipe;
    binding.compares = gl_sampling_compares(sampling, texture);
    binding.shadow_kind = binding.compares ? SHADOW_SCALAR : SHADOW_NONE;
    pthread_mutex_lock(&texture->lock);
    pipe_sampler *sampler = prepare_texture(ctx, texture, sampling, &binding);
    bool succeeded = sampler && pipe->set_handle(pipe, index, texture->view.view, sampler, false);
    pthread_mutex_unlock(&texture->lock);
    return succeeded;
}

bool st_set_texture_handle(gl_context *ctx, uint32_t index, gl_texture *texture, const gl_sampling *sampling)
{
    /* The texture may have lost the drawable that it showed. */
    return !gl_texture_is_complete(ctx, texture, sampling) ||
           set_handle(ctx, index, texture, sampling, (st_texture_binding){0});
}

bool st_remove_handle(gl_context *ctx, uint32_t index)
{
    return ctx->st->pipe->set_handle(ctx->st->pipe, index, NULL, NULL, false);
}

/* Any unit may be what a bindless uniform names. They go when no shader needs them, as they hold on to textures. */
static bool update_unit_handles(gl_context *ctx, bool are_needed)
{
    if (LIKELY(!are_needed && !ctx->st->textures.has_unit_handles))
        return true;
    ctx->st->textures.has_unit_handles = are_needed;
    for (unsigned unit = 0; unit < MAX(ctx->textures.used_units, 1); unit++) {
        st_texture_binding binding = {.lod_bias = ctx->textures.units[unit].lod_bias,
                                      .is_seamless = ctx->textures.seamless_cube};
        for (gl_texture_target target = 0; target < TEXTURE_TARGET_COUNT; target++) {
            gl_texture *texture = are_needed ? gl_texture_sampled(ctx, unit, target) : NULL;
            uint32_t index = gl_handle_of_texture_binding(unit, target);
            if (!(texture ? set_handle(ctx, index, texture, gl_texture_sampling(ctx, unit, texture), binding)
                          : st_remove_handle(ctx, index)))
                return false;
        }
    }
    return st_update_image_unit_handles(ctx, are_needed);
}

static bool uses_handles(const st_context *st, shader_stage stage)
{
    const nir_shader *code = code_of(&st->shaders.stages[stage], stage);
    return code && code->usage.uses_handles;
}

static inline bool update_stage(gl_context *ctx, shader_stage stage)
{
    st_context *st = ctx->st;
    const st_stage_state *shader = &st->shaders.stages[stage];
    bits_foreach (index, st->textures.bound_masks[stage] & ~shader->sampler_mask)
        unbind_texture(st, stage, index);
    bits_foreach (index, shader->sampler_mask) {
        if (!update_sampler(ctx, stage, index))
            return false;
    }
    return !(shader->image_count | st->textures.image_counts[stage]) || st_update_stage_images(ctx, stage);
}

bool st_update_compute_textures(gl_context *ctx)
{
    return update_stage(ctx, STAGE_COMPUTE) &&
           (!uses_handles(ctx->st, STAGE_COMPUTE) || update_unit_handles(ctx, true));
}

bool st_update_textures(gl_context *ctx)
{
    bool needs_handles = false;
    for (shader_stage stage = 0; stage < STAGE_COMPUTE; stage++) {
        if (!update_stage(ctx, stage))
            return false;
        needs_handles |= uses_handles(ctx->st, stage);
    }
    if (!update_unit_handles(ctx, needs_handles))
        return false;
    /* Gathering a texture's levels may have moved one that is attached. */
    if (ctx->framebuffers.draw->epoch != atomic_load_explicit(&gl_image_epoch, memory_order_relaxed))
        st_update_framebuffer(ctx);
    return true;
}
