#include "gl/texture/internal_format.h"

#include "gl/context.h"
#include "gl/state/lookup.h"

const gl_internal_format *gl_internal_format_named(GLenum name)
{
    for (size_t i = 0; i < gl_internal_format_count; i++) {
        if (gl_internal_formats[i].name == name)
            return &gl_internal_formats[i];
    }
    return NULL;
}

/* Enums such as GL_RED and GL_BGRA were client formats before they were internal ones, if they ever are. */
static bool context_has_format(const gl_context *ctx, const gl_internal_format *format)
{
    if (ctx->api == GL_API_CORE && gl_base_is_legacy(format->base))
        return false;
    if (format->name == GL_BGRA || format->name == GL_BGRA8_EXT)
        return gl_has(ctx, EXT_texture_format_BGRA8888);
    if (format->name == GL_COMPRESSED_LUMINANCE_ALPHA_3DC_ATI)
        return gl_has(ctx, ATI_texture_compression_3dc);
    if (format->name == GL_RED)
        return gl_knows_enum(ctx, GL_RG);
    return gl_knows_enum(ctx, format->name);
}

const gl_internal_format *gl_internal_format_find(const gl_context *ctx, GLenum name)
{
    /* OpenGL 1.0 gave the number of components. */
    static const GLenum by_count[] = {GL_LUMINANCE, GL_LUMINANCE_ALPHA, GL_RGB, GL_RGBA};
    if (ctx->api == GL_API_COMPATIBILITY && name >= 1 && name <= ARRAY_SIZE(by_count))
        name = by_count[name - 1];
    const gl_internal_format *format = gl_internal_format_named(name);
    return format && context_has_format(ctx, format) ? format : NULL;
}

static GLenum natural_base(const format_info *info)
{
    if (info->has_stencil)
        return info->has_depth ? GL_DEPTH_STENCIL : GL_STENCIL_INDEX;
    if (info->has_depth)
        return GL_DEPTH_COMPONENT;
    static const GLenum bases[] = {GL_RED, GL_RG, GL_RGB, GL_RGBA};
    unsigned last = 3;
    while (last > 0 && info->swizzle[last] > SWIZZLE_W)
        last--;
    return bases[last];
}

const gl_internal_format *gl_internal_format_like(pixel_format format)
{
    const format_info *info = format_describe(format);
    GLenum base = natural_base(info);
    const gl_internal_format *first = NULL;
    for (size_t i = 0; i < gl_internal_format_count; i++) {
        const gl_internal_format *candidate = &gl_internal_formats[i];
        const format_info *stored = format_describe(candidate->format);
        if (candidate->base != base || stored->is_srgb != info->is_srgb)
            continue;
        if (stored->channels[0].type == info->channels[0].type && stored->channels[0].bits == info->channels[0].bits)
            return candidate;
        first = first ? first : candidate;
    }
    return first;
}

const uint8_t *gl_base_swizzles(GLenum base)
{
    static const uint8_t colors[] = {SWIZZLE_X, SWIZZLE_Y, SWIZZLE_Z, SWIZZLE_W};
    static const uint8_t luminance[] = {SWIZZLE_X, SWIZZLE_X, SWIZZLE_X, SWIZZLE_W};
    static const uint8_t intensity[] = {SWIZZLE_X, SWIZZLE_X, SWIZZLE_X, SWIZZLE_X};
    if (base == GL_LUMINANCE || base == GL_LUMINANCE_ALPHA)
        return luminance;
    return base == GL_INTENSITY ? intensity : colors;
}

bool gl_formats_share_class(const gl_internal_format *a, const gl_internal_format *b)
{
    const format_info *first = format_describe(a->format);
    const format_info *second = format_describe(b->format);
    /* Compressed formats of one class differ only in what follows the last underscore of their names. */
    if (gl_format_is_compressed(a) && gl_format_is_compressed(b)) {
        ptrdiff_t stem = strrchr(first->name, '_') - first->name;
        return stem == strrchr(second->name, '_') - second->name && strncmp(first->name, second->name, stem) == 0;
    }
    bool is_padded_alike = (first->channels[3].bits && !first->channels[3].type) ==
                           (second->channels[3].bits && !second->channels[3].type);
    return a == b ||
           (a->flags & b->flags & INTERNAL_VIEWABLE && first->block_bytes == second->block_bytes && is_padded_alike);
}

bool gl_format_is_renderable(const gl_context *ctx, const gl_internal_format *format)
{
    bool is_snorm = format_describe(format->format)->channels[0].type == CHANNEL_SNORM;
    if (gl_is_es(ctx))
        return format->flags & INTERNAL_ES_RENDERABLE && (!is_snorm || gl_has(ctx, EXT_render_snorm));
    return format_describe(format->format)->layout == FORMAT_LAYOUT_PLAIN &&
           !(format->flags & INTERNAL_GENERIC_COMPRESSED);
}

uint32_t gl_format_target_usage(pixel_format format)
{
    const format_info *info = format_describe(format);
    return info->has_depth || info->has_stencil ? PIPE_USAGE_DEPTH_STENCIL_TARGET : PIPE_USAGE_COLOR_TARGET;
}

unsigned gl_format_choose_samples(const gl_context *ctx, pixel_format format, unsigned wanted)
{
    /* ES 3.0 has no multisampled integers. */
    if (format_describe(format)->is_integer && !gl_version_at_least(ctx, 0, 31))
        return 0;
    for (unsigned samples = MAX(wanted, 2); samples <= ctx->caps->max_samples; samples++) {
        if (ctx->screen->supports_format(ctx->screen, format, gl_format_target_usage(format), samples))
            return samples;
    }
    return 0;
}

static const format_channel *component_channel(pixel_format format, GLenum base, gl_component component)
{
    const format_info *info = format_describe(format);
    gl_component first = COMPONENT_RED;
    if (base == GL_LUMINANCE || base == GL_LUMINANCE_ALPHA)
        first = COMPONENT_LUMINANCE;
    else if (base == GL_INTENSITY)
        first = COMPONENT_INTENSITY;

    bool is_color = gl_base_is_color(base);
    const gl_component held[4] = {is_color ? first : COMPONENT_DEPTH, is_color ? COMPONENT_GREEN : COMPONENT_STENCIL,
                                  COMPONENT_BLUE, COMPONENT_ALPHA};
    for (unsigned i = 0; i < 4 && format != FORMAT_NONE; i++) {
        if (held[i] == component && info->swizzle[i] <= SWIZZLE_W)
            return &info->channels[info->swizzle[i]];
    }
    return NULL;
}

unsigned gl_component_bits(pixel_format format, GLenum base, gl_component component)
{
    const format_channel *channel = component_channel(format, base, component);
    return channel ? channel->bits : 0;
}

GLenum gl_component_type(pixel_format format, GLenum base, gl_component component)
{
    static const GLenum types[CHANNEL_FLOAT + 1] = {
        [CHANNEL_UNORM] = GL_UNSIGNED_NORMALIZED,
        [CHANNEL_SNORM] = GL_SIGNED_NORMALIZED,
        [CHANNEL_UINT] = GL_UNSIGNED_INT,
        [CHANNEL_SINT] = GL_INT,
        [CHANNEL_FLOAT] = GL_FLOAT,
    };
    const format_channel *channel = component_channel(format, base, component);
    return channel ? types[channel->type] : GL_NONE;
}

static bool is_listed(const gl_context *ctx, const gl_internal_format *format)
{
    return gl_format_is_compressed(format) && context_has_format(ctx, format) &&
           (gl_is_es(ctx) || format->flags & INTERNAL_GENERAL_PURPOSE);
}

unsigned gl_list_compressed_formats(const gl_context *ctx, gl_value *value)
{
    unsigned count = 0;
    for (size_t i = 0; i < gl_internal_format_count; i++) {
        if (!is_listed(ctx, &gl_internal_formats[i]))
            continue;
        count++;
        if (value)
            gl_value_add(value, gl_internal_formats[i].name);
    }
    for (GLenum name = GL_PALETTE4_RGB8_OES; name <= GL_PALETTE8_RGB5_A1_OES && gl_knows_enum(ctx, name); name++) {
        count++;
        if (value)
            gl_value_add(value, name);
    }
    return count;
}
