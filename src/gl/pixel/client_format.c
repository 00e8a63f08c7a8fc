#include "gl/pixel/client_format.h"

#include "gl/context.h"

typedef struct format_row {
    GLenum name;
    /* The same components as integers, or GL_NONE. */
    GLenum integer_name;
    gl_pixel_kind kind;
    /* In memory order. L is luminance. */
    const char *components;
} format_row;

static const format_row formats[] = {
    {GL_RGBA, GL_RGBA_INTEGER, PIXELS_COLOR, "RGBA"},
    {GL_BGRA, GL_BGRA_INTEGER, PIXELS_COLOR, "BGRA"},
    {GL_ABGR_EXT, GL_NONE, PIXELS_COLOR, "ABGR"},
    {GL_RGB, GL_RGB_INTEGER, PIXELS_COLOR, "RGB"},
    {GL_BGR, GL_BGR_INTEGER, PIXELS_COLOR, "BGR"},
    {GL_RG, GL_RG_INTEGER, PIXELS_COLOR, "RG"},
    {GL_RED, GL_RED_INTEGER, PIXELS_COLOR, "R"},
    {GL_GREEN, GL_GREEN_INTEGER, PIXELS_COLOR, "G"},
    {GL_BLUE, GL_BLUE_INTEGER, PIXELS_COLOR, "B"},
    {GL_ALPHA, GL_ALPHA_INTEGER, PIXELS_COLOR, "A"},
    {GL_LUMINANCE, GL_LUMINANCE_INTEGER_EXT, PIXELS_COLOR, "L"},
    {GL_LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA_INTEGER_EXT, PIXELS_COLOR, "LA"},
    /* EXT_sRGB's names for ES 2.0. */
    {GL_SRGB, GL_NONE, PIXELS_COLOR, "RGB"},
    {GL_SRGB_ALPHA, GL_NONE, PIXELS_COLOR, "RGBA"},
    {GL_COLOR_INDEX, GL_NONE, PIXELS_COLOR_INDEX, "R"},
    {GL_DEPTH_COMPONENT, GL_NONE, PIXELS_DEPTH, "R"},
    {GL_STENCIL_INDEX, GL_NONE, PIXELS_STENCIL, "R"},
    {GL_DEPTH_STENCIL, GL_NONE, PIXELS_DEPTH_STENCIL, "RG"},
};

/* A type has a pixel format for one component or, if it is packed, for all. */
typedef struct type_row {
    GLenum name;
    /* 0 unless it is packed. */
    uint8_t component_count;
    pixel_format normalized;
    pixel_format integer;
} type_row;

static const type_row types[] = {
    {GL_UNSIGNED_BYTE, 0, FORMAT_R8_UNORM, FORMAT_R8_UINT},
    {GL_BYTE, 0, FORMAT_R8_SNORM, FORMAT_R8_SINT},
    {GL_UNSIGNED_SHORT, 0, FORMAT_R16_UNORM, FORMAT_R16_UINT},
    {GL_SHORT, 0, FORMAT_R16_SNORM, FORMAT_R16_SINT},
    {GL_UNSIGNED_INT, 0, FORMAT_R32_UNORM, FORMAT_R32_UINT},
    {GL_INT, 0, FORMAT_R32_SNORM, FORMAT_R32_SINT},
    {GL_FLOAT, 0, FORMAT_R32_FLOAT, FORMAT_NONE},
    {GL_HALF_FLOAT, 0, FORMAT_R16_FLOAT, FORMAT_NONE},
    {GL_HALF_FLOAT_OES, 0, FORMAT_R16_FLOAT, FORMAT_NONE},
    {GL_BITMAP, 0, FORMAT_NONE, FORMAT_NONE},
    {GL_UNSIGNED_BYTE_3_3_2, 3, FORMAT_B2G3R3_UNORM, FORMAT_B2G3R3_UINT},
    {GL_UNSIGNED_BYTE_2_3_3_REV, 3, FORMAT_R3G3B2_UNORM, FORMAT_R3G3B2_UINT},
    {GL_UNSIGNED_SHORT_5_6_5, 3, FORMAT_B5G6R5_UNORM, FORMAT_B5G6R5_UINT},
    {GL_UNSIGNED_SHORT_5_6_5_REV, 3, FORMAT_R5G6B5_UNORM, FORMAT_R5G6B5_UINT},
    {GL_UNSIGNED_SHORT_4_4_4_4, 4, FORMAT_A4B4G4R4_UNORM, FORMAT_A4B4G4R4_UINT},
    {GL_UNSIGNED_SHORT_4_4_4_4_REV, 4, FORMAT_R4G4B4A4_UNORM, FORMAT_R4G4B4A4_UINT},
    {GL_UNSIGNED_SHORT_5_5_5_1, 4, FORMAT_A1B5G5R5_UNORM, FORMAT_A1B5G5R5_UINT},
    {GL_UNSIGNED_SHORT_1_5_5_5_REV, 4, FORMAT_R5G5B5A1_UNORM, FORMAT_R5G5B5A1_UINT},
    {GL_UNSIGNED_INT_8_8_8_8, 4, FORMAT_A8B8G8R8_UNORM, FORMAT_A8B8G8R8_UINT},
    {GL_UNSIGNED_INT_8_8_8_8_REV, 4, FORMAT_R8G8B8A8_UNORM, FORMAT_R8G8B8A8_UINT},
    {GL_UNSIGNED_INT_10_10_10_2, 4, FORMAT_A2B10G10R10_UNORM, FORMAT_A2B10G10R10_UINT},
    {GL_UNSIGNED_INT_2_10_10_10_REV, 4, FORMAT_R10G10B10A2_UNORM, FORMAT_R10G10B10A2_UINT},
    {GL_UNSIGNED_INT_10F_11F_11F_REV, 3, FORMAT_R11G11B10_FLOAT, FORMAT_NONE},
    {GL_UNSIGNED_INT_5_9_9_9_REV, 3, FORMAT_R9G9B9E5_FLOAT, FORMAT_NONE},
    {GL_UNSIGNED_INT_24_8, 2, FORMAT_S8_UINT_Z24_UNORM, FORMAT_NONE},
    {GL_FLOAT_32_UNSIGNED_INT_24_8_REV, 2, FORMAT_Z32_FLOAT_S8X24_UINT, FORMAT_NONE},
};

/* Layouts that drivers can read into at once, though their channels are not red, green, blue and alpha in turn. */
static const struct {
    GLenum format;
    pixel_format memory;
    pixel_format direct;
} direct_formats[] = {
    {GL_BGRA, FORMAT_R8G8B8A8_UNORM, FORMAT_B8G8R8A8_UNORM},  {GL_BGR, FORMAT_R8G8B8_UNORM, FORMAT_B8G8R8_UNORM},
    {GL_DEPTH_COMPONENT, FORMAT_R16_UNORM, FORMAT_Z16_UNORM}, {GL_DEPTH_COMPONENT, FORMAT_R32_UNORM, FORMAT_Z32_UNORM},
    {GL_DEPTH_COMPONENT, FORMAT_R32_FLOAT, FORMAT_Z32_FLOAT}, {GL_STENCIL_INDEX, FORMAT_R8_UINT, FORMAT_S8_UINT},
};

static const format_row *find_format(const gl_context *ctx, GLenum name)
{
    bool is_srgb = name == GL_SRGB || name == GL_SRGB_ALPHA;
    if (name == GL_NONE || !gl_knows_enum(ctx, name) || (is_srgb && !gl_is_es(ctx)))
        return NULL;
    for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
        if (formats[i].name == name || formats[i].integer_name == name)
            return &formats[i];
    }
    return NULL;
}

static const type_row *find_type(const gl_context *ctx, GLenum name)
{
    for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
        if (types[i].name == name)
            return gl_knows_enum(ctx, name) ? &types[i] : NULL;
    }
    return NULL;
}

static bool is_index(gl_pixel_kind kind)
{
    return kind == PIXELS_COLOR_INDEX || kind == PIXELS_STENCIL;
}

/* GL 3.3, 3.7.4. */
static GLenum check_pair(const format_row *format, bool is_integer, const type_row *type)
{
    bool packs_depth = format_describe(type->normalized)->has_depth;
    if (type->name == GL_BITMAP)
        return is_index(format->kind) ? GL_NO_ERROR : GL_INVALID_ENUM;
    if (format->kind == PIXELS_DEPTH_STENCIL)
        return packs_depth ? GL_NO_ERROR : GL_INVALID_ENUM;
    if (is_integer && type->integer == FORMAT_NONE && !type->component_count)
        return GL_INVALID_ENUM;
    if (packs_depth || (is_integer && type->integer == FORMAT_NONE))
        return GL_INVALID_OPERATION;
    if (type->component_count && (type->component_count != strlen(format->components) || format->name == GL_BGR))
        return GL_INVALID_OPERATION;
    return GL_NO_ERROR;
}

static void set_swizzles(gl_client_format *found, const char *components)
{
    static const char order[] = "RGBA";
    memset(found->to_rgba, SWIZZLE_ZERO, sizeof(found->to_rgba));
    found->to_rgba[3] = SWIZZLE_ONE;
    memcpy(found->from_rgba, SWIZZLES_IDENTITY, sizeof(found->from_rgba));
    for (unsigned i = 0; components[i]; i++) {
        if (components[i] == 'L') {
            found->is_luminance = true;
            memset(found->to_rgba, (int)i, 3);
            continue;
        }
        found->from_rgba[i] = strchr(order, components[i]) - order;
        found->to_rgba[found->from_rgba[i]] = i;
    }
}

static pixel_format find_direct(const gl_client_format *found, GLenum format)
{
    for (size_t i = 0; i < ARRAY_SIZE(direct_formats); i++) {
        if (direct_formats[i].format == format && direct_formats[i].memory == found->memory)
            return direct_formats[i].direct;
    }
    bool is_in_order = !found->is_luminance && memcmp(found->from_rgba, SWIZZLES_IDENTITY, 4) == 0;
    return is_in_order && found->kind != PIXELS_DEPTH && !is_index(found->kind) ? found->memory : FORMAT_NONE;
}

GLenum gl_client_format_find(const gl_context *ctx, GLenum format, GLenum type, gl_client_format *found)
{
    const format_row *row = find_format(ctx, format);
    const type_row *packing = find_type(ctx, type);
    if (!row || !packing)
        return GL_INVALID_ENUM;
    bool is_integer = format == row->integer_name;
    /* EXT_texture_type_2_10_10_10_REV. */
    bool ignores_alpha = gl_is_es(ctx) && format == GL_RGB && type == GL_UNSIGNED_INT_2_10_10_10_REV;
    GLenum error = ignores_alpha ? GL_NO_ERROR : check_pair(row, is_integer, packing);
    if (error)
        return error;

    bool keeps_integers = (is_integer || is_index(row->kind)) && packing->integer;
    pixel_format element = keeps_integers ? packing->integer : packing->normalized;
    const format_info *info = format_describe(element);
    *found = (gl_client_format){
        .kind = is_integer ? PIXELS_INTEGER : row->kind,
        .memory = element,
        .element_bytes = CLAMP(info->block_bytes, 1, 4),
    };
    if (element && !packing->component_count)
        found->memory = format_find_array(info->channels[0].type, info->channels[0].bits, strlen(row->components));
    if (ignores_alpha)
        found->memory = FORMAT_R10G10B10X2_UNORM;
    set_swizzles(found, row->components);
    found->direct = find_direct(found, format);
    return GL_NO_ERROR;
}

bool gl_check_client_format(gl_context *ctx, GLenum format, GLenum type, gl_client_format *found)
{
    GLenum error = gl_client_format_find(ctx, format, type, found);
    if (!error)
        return true;
    if (!find_format(ctx, format))
        gl_error_enum(ctx, format, "a pixel format");
    else if (!find_type(ctx, type))
        gl_error_enum(ctx, type, "a pixel type");
    else
        gl_error(ctx, gl_is_es(ctx) ? GL_INVALID_OPERATION : error, "type 0x%04x does not suit format 0x%04x", type,
                 format);
    return false;
}

gl_client_format gl_client_format_of(pixel_format format)
{
    const format_info *info = format_describe(format);
    gl_client_format found = {.memory = format, .direct = format, .element_bytes = 1};
    if (info->has_stencil)
        found.kind = info->has_depth ? PIXELS_DEPTH_STENCIL : PIXELS_STENCIL;
    else if (info->has_depth)
        found.kind = PIXELS_DEPTH;
    else
        found.kind = info->is_integer ? PIXELS_INTEGER : PIXELS_COLOR;
    set_swizzles(&found, "RGBA");
    return found;
}

static GLenum natural_type(pixel_format stored)
{
    const format_info *info = format_describe(stored);
    const format_channel *first = &info->channels[0];
    if (info->has_depth && info->has_stencil)
        return first->type == CHANNEL_FLOAT ? GL_FLOAT_32_UNSIGNED_INT_24_8_REV : GL_UNSIGNED_INT_24_8;
    pixel_format element =
        first->bits % 8 ? stored : format_find_array(first->type, first->bits == 24 ? 32 : first->bits, 1);
    for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
        if (types[i].normalized == element || types[i].integer == element)
            return types[i].name;
    }
    return GL_UNSIGNED_SHORT;
}

gl_pixel_pair gl_natural_pixel_pair(const gl_internal_format *format)
{
    GLenum base = format->base;
    if (gl_base_is_legacy(base))
        base = base == GL_LUMINANCE || base == GL_INTENSITY ? GL_RED : GL_RGBA;
    gl_pixel_pair pair = {base, natural_type(gl_format_storage(format))};
    for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
        if (formats[i].name == base && format_describe(format->format)->is_integer)
            pair.format = formats[i].integer_name;
    }
    return pair;
}
