/* glCopyImageSubData (GL 4.6, 18.3.2): bits go from one image to another as they are. */
#include "gl/framebuffer/framebuffer.h"
#include "gl/state_tracker/images.h"
#include "gl/texture/image_calls.h"

/* One side of a copy. A cube's faces count as its layers. */
typedef struct copy_side {
    gl_texture *texture;
    gl_image *image;
    const format_info *info;
    pipe_box box;
} copy_side;

static bool find_texture(gl_context *ctx, const gl_copy_operand *operand, copy_side *side)
{
    gl_texture_target target = gl_texture_target_find(ctx, operand->target);
    gl_texture *texture = gl_object_find(ctx, &gl_texture_class, operand->name);
    if (target == TEXTURE_TARGET_COUNT || target == TEXTURE_BUFFER || target == TEXTURE_EXTERNAL ||
        (texture && texture->target != target)) {
        gl_error_enum(ctx, operand->target, "this object's target, or one with images");
        return false;
    }
    if (!texture) {
        bool is_reserved = operand->name && gl_names_in_use(ctx->names[NAMES_TEXTURE], operand->name);
        gl_error(ctx, is_reserved ? GL_INVALID_OPERATION : GL_INVALID_VALUE, "%u is not a texture", operand->name);
        return false;
    }
    if (!gl_check_level(ctx, target, operand->level))
        return false;
    const gl_texture_levels *levels = gl_texture_get_levels(texture);
    bool needs_mipmaps =
        gl_sampling_uses_mipmaps(&texture->parameters.sampling) && gl_texture_targets[target].has_mipmaps;
    if (!levels->is_base_complete || (needs_mipmaps && !levels->is_mipmap_complete)) {
        gl_error(ctx, GL_INVALID_OPERATION, "texture %u is not complete", operand->name);
        return false;
    }
    side->texture = texture;
    side->image =
        gl_texture_level_is_uniform(texture, operand->level) ? gl_texture_image(texture, 0, operand->level) : NULL;
    return true;
}

static bool find_side(gl_context *ctx, const gl_copy_operand *operand, copy_side *side)
{
    *side = (copy_side){.box = {.x = operand->x, .y = operand->y, .z = operand->z}};
    if (operand->target == GL_RENDERBUFFER) {
        gl_renderbuffer *renderbuffer = gl_object_find(ctx, &gl_renderbuffer_class, operand->name);
        side->image = renderbuffer && operand->level == 0 ? &renderbuffer->image : NULL;
    } else if (!find_texture(ctx, operand, side)) {
        return false;
    }
    if (!side->image || !side->image->shape.format) {
        bool lacks_storage = operand->target == GL_RENDERBUFFER && operand->level == 0 &&
                             gl_names_in_use(ctx->names[NAMES_RENDERBUFFER], operand->name);
        gl_error(ctx, lacks_storage ? GL_INVALID_OPERATION : GL_INVALID_VALUE, "object %u has no image at level %d",
                 operand->name, operand->level);
        return false;
    }
    side->info = format_describe(side->image->shape.format->format);
    return true;
}

static bool formats_are_compatible(const copy_side *a, const copy_side *b)
{
    const gl_internal_format *first = a->image->shape.format;
    const gl_internal_format *second = b->image->shape.format;
    if (gl_format_is_compressed(first) == gl_format_is_compressed(second))
        return gl_formats_share_class(first, second) ||
               (first->format == second->format && first->base == second->base);
    /* Table 18.4: a block is one texel of a format that has no padding. */
    const gl_internal_format *plain = gl_format_is_compressed(first) ? second : first;
    return a->info->block_bytes == b->info->block_bytes && plain->flags & INTERNAL_VIEWABLE && plain->base != GL_RGB;
}

/* A span may end in the part of a block that lies beyond the image. */
static bool check_span(int32_t start, int32_t *length, int32_t size, int32_t block)
{
    int64_t end = (int64_t)start + *length;
    if (start < 0 || start % block || end > ALIGN_UP(size, block) || (end % block && end != size))
        return false;
    *length = (int32_t)MAX(MIN(end, size) - start, 0);
    return true;
}

static bool check_region(gl_context *ctx, copy_side *side)
{
    const gl_image_shape *shape = &side->image->shape;
    int32_t layers = shape->depth * (side->texture ? (int32_t)gl_texture_face_count(side->texture) : 1);
    pipe_box *box = &side->box;
    if (check_span(box->x, &box->width, shape->width, side->info->block_width) &&
        check_span(box->y, &box->height, shape->height, side->info->block_height) &&
        check_span(box->z, &box->depth, layers, 1))
        return true;
    gl_error(ctx, GL_INVALID_VALUE, "a region reaches outside its image, or splits a compressed block");
    return false;
}

/* The image that holds one layer of a side's region, and that layer's box in it. */
static gl_image *find_layer(const copy_side *side, int32_t layer, pipe_box *box)
{
    *box = side->box;
    box->z += layer;
    box->depth = 1;
    if (!side->texture || side->texture->target != TEXTURE_CUBE)
        return side->image;
    gl_image *face = gl_texture_image(side->texture, box->z, side->image - side->texture->images);
    box->z = 0;
    return face;
}

/* Moves a box of plain texels to or from the blocks that they stand for. */
static bool exchange_texels(gl_context *ctx, const gl_image *image, const pipe_box *box, const gl_client_image *blocks,
                            bool writes)
{
    pipe_mapping mapping;
    if (!st_image_map(ctx, image, box, writes ? PIPE_MAP_WRITE | PIPE_MAP_DISCARD_BOX : PIPE_MAP_READ, &mapping))
        return false;
    pixel_rows mapped = st_mapped_rows(image, &mapping, 0);
    pixel_rows texels = gl_client_rows(blocks, mapped.format, 0, 0, 0);
    format_convert(writes ? &mapped : &texels, writes ? &texels : &mapped, box->width, box->height);
    st_image_unmap(ctx, &mapping);
    return true;
}

static bool copy_blocks(gl_context *ctx, gl_image *to, const pipe_box *to_box, const gl_image *from,
                        const pipe_box *from_box)
{
    pixel_format format = from->shape.format->format;
    gl_client_image blocks;
    if (!gl_client_image_allocate(ctx, &blocks, format,
                                  DIVIDE_ROUND_UP(from_box->width, format_describe(format)->block_width),
                                  (int32_t)format_row_count(format, from_box->height)))
        return false;
    if (from->blocks)
        gl_image_read_blocks(from, from_box, &blocks);
    bool succeeded = (from->blocks || exchange_texels(ctx, from, from_box, &blocks, false)) &&
                     (to->blocks ? gl_image_write_blocks(ctx, to, to_box, &blocks)
                                 : exchange_texels(ctx, to, to_box, &blocks, true));
    gl_client_image_close(ctx, &blocks);
    return succeeded;
}

static int32_t convert_length(int32_t length, int32_t from_block, int32_t to_block)
{
    if (from_block == to_block)
        return length;
    return (int32_t)MIN(DIVIDE_ROUND_UP((int64_t)length, from_block) * to_block, INT32_MAX);
}

void gl_copy_texels(gl_context *ctx, const gl_copy_operand *source, const gl_copy_operand *destination,
                    const pipe_box *size, bool may_reinterpret)
{
    copy_side from;
    copy_side to;
    if (!find_side(ctx, source, &from) || !find_side(ctx, destination, &to) || !gl_check_box_size(ctx, size))
        return;
    from.box.width = size->width;
    from.box.height = size->height;
    to.box.width = convert_length(size->width, from.info->block_width, to.info->block_width);
    to.box.height = convert_length(size->height, from.info->block_height, to.info->block_height);
    from.box.depth = to.box.depth = size->depth;
    if (!check_region(ctx, &from) || !check_region(ctx, &to))
        return;
    bool suits =
        may_reinterpret ? formats_are_compatible(&from, &to) : from.image->shape.format == to.image->shape.format;
    if (!suits || from.image->shape.samples != to.image->shape.samples) {
        gl_error(ctx, GL_INVALID_OPERATION, "the images differ in their samples or in the class of their formats");
        return;
    }
    for (int32_t layer = 0; layer < size->depth && from.box.width && from.box.height; layer++) {
        pipe_box from_box;
        pipe_box to_box;
        const gl_image *from_image = find_layer(&from, layer, &from_box);
        gl_image *to_image = find_layer(&to, layer, &to_box);
        if (!(from_image->blocks || to_image->blocks ? copy_blocks(ctx, to_image, &to_box, from_image, &from_box)
                                                     : st_image_copy(ctx, to_image, &to_box, from_image, &from_box)))
            return;
    }
}
