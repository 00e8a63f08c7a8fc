/* Binds the images that the shaders load and store. Each image unit keeps its view, which the stages share. */
#include "gl/state_tracker/state_tracker.h"
#include "gl/texture/handle.h"
#include "gl/texture/image_unit.h"

static pipe_view_desc describe_view(const gl_context *ctx, const gl_image_unit *unit)
{
    const gl_texture *texture = unit->texture;
    const gl_target_info *target = &gl_texture_targets[texture->target];
    pipe_view_desc desc = {
        .format = gl_internal_format_named(unit->format)->format,
        .target = target->resource_target,
        .layer_count = 1,
        .level_count = 1,
        .swizzle = {SWIZZLE_X, SWIZZLE_Y, SWIZZLE_Z, SWIZZLE_W},
    };
    if (texture->target == TEXTURE_BUFFER) {
        desc.offset = gl_buffer_binding_range(&texture->buffer).offset;
        desc.size = format_row_bytes(desc.format, gl_texture_buffer_texels(ctx, texture));
        return desc;
    }
    const gl_image *image = gl_texture_image(texture, 0, unit->level);
    desc.first_level = image->level;
    desc.first_layer = image->first_layer + gl_image_unit_first_layer(unit);
    /* For AMD_shader_image_load_store_lod. A slice of a 3D texture is in no other level. */
    if (texture->target != TEXTURE_3D || unit->is_layered)
        desc.level_count = texture->levels.last - unit->level + 1;
    if (gl_image_unit_selects_layer(unit))
        desc.target = target->spatial_dimensions == 1 ? PIPE_TARGET_1D : PIPE_TARGET_2D;
    else
        desc.layer_count = image->shape.depth * gl_texture_face_count(texture);
    return desc;
}

static bool update_view(gl_context *ctx, const gl_image_unit *unit, gl_cached_view *view)
{
    if (!gl_image_unit_is_valid(ctx, unit))
        return st_update_view(ctx, view, NULL, &(pipe_view_desc){0});

    gl_texture *texture = unit->texture;
    if (texture->buffer.buffer)
        gl_buffer_note_device_write(texture->buffer.buffer);
    pthread_mutex_lock(&texture->lock);
    bool succeeded = st_gather_texture(ctx, texture);
    if (succeeded) {
        pipe_view_desc desc = describe_view(ctx, unit);
        succeeded = st_update_view(ctx, view, st_texture_resource(texture), &desc);
    }
    pthread_mutex_unlock(&texture->lock);
    return succeeded;
}

bool st_update_stage_images(gl_context *ctx, shader_stage stage)
{
    st_context *st = ctx->st;
    const st_stage_state *shader = &st->shaders.stages[stage];
    for (unsigned slot = 0; slot < MAX(shader->image_count, st->textures.image_counts[stage]); slot++) {
        pipe_view *view = NULL;
        unsigned unit = shader->images[slot].unit;
        if (slot < shader->image_count && unit < MAX_IMAGE_UNITS) {
            if (!update_view(ctx, &ctx->textures.image_units[unit], &ctx->textures.image_views[unit]))
                return false;
            view = ctx->textures.image_views[unit].view;
        }
        /* The driver holds what is bound, so an equal pointer is the same view. */
        if (view != st->textures.images[stage][slot])
            st->pipe->bind_image(st->pipe, stage, slot, view);
        st->textures.images[stage][slot] = view;
    }
    st->textures.image_counts[stage] = shader->image_count;
    return true;
}

static bool set_handle(gl_context *ctx, uint32_t index, const gl_image_unit *image, gl_cached_view *view)
{
    pipe_context *pipe = ctx->st->pipe;
    return update_view(ctx, image, view) &&
           pipe->set_handle(pipe, index, view->view, NULL, image->access != GL_READ_ONLY);
}

bool st_set_image_handle(gl_context *ctx, uint32_t index, const gl_image_unit *image)
{
    gl_cached_view view = {0};
    bool succeeded = set_handle(ctx, index, image, &view);
    if (view.view)
        ctx->screen->destroy_view(ctx->screen, view.view);
    return succeeded;
}

bool st_update_image_unit_handles(gl_context *ctx, bool are_needed)
{
    gl_texture_state *state = &ctx->textures;
    for (unsigned unit = 0; unit < MAX_IMAGE_UNITS; unit++) {
        uint32_t index = gl_handle_of_image_unit(unit);
        if (!(are_needed ? set_handle(ctx, index, &state->image_units[unit], &state->image_views[unit])
                         : st_remove_handle(ctx, index)))
            return false;
    }
    return true;
}
