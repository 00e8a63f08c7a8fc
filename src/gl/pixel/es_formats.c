/* The combinations of internal format, format and type that ES allows (ES 3.0, tables 3.2 and 3.3, and extensions). */
#include "gl/pixel/client_format.h"

typedef struct es_combination {
    uint16_t sized;
    uint16_t format;
    uint16_t types[3];
    /* With the format as its internal format, and one of these types, an image gets the first such row's size. */
    bool serves_unsized;
} es_combination;

static const es_combination combinations[] = {
    {GL_RGBA8, GL_RGBA, {GL_UNSIGNED_BYTE}, true},
    {GL_RGBA8_SNORM, GL_RGBA, {GL_BYTE}, false},
    {GL_RGBA32F, GL_RGBA, {GL_FLOAT}, true},
    {GL_RGBA16F, GL_RGBA, {GL_HALF_FLOAT, GL_HALF_FLOAT_OES, GL_FLOAT}, true},
    {GL_RGBA16, GL_RGBA, {GL_UNSIGNED_SHORT}, false},
    {GL_RGBA16_SNORM, GL_RGBA, {GL_SHORT}, false},
    {GL_RGBA8UI, GL_RGBA_INTEGER, {GL_UNSIGNED_BYTE}, false},
    {GL_RGBA8I, GL_RGBA_INTEGER, {GL_BYTE}, false},
    {GL_RGBA16UI, GL_RGBA_INTEGER, {GL_UNSIGNED_SHORT}, false},
    {GL_RGBA16I, GL_RGBA_INTEGER, {GL_SHORT}, false},
    {GL_RGBA32UI, GL_RGBA_INTEGER, {GL_UNSIGNED_INT}, false},
    {GL_RGBA32I, GL_RGBA_INTEGER, {GL_INT}, false},
    {GL_RGB8, GL_RGB, {GL_UNSIGNED_BYTE}, true},
    {GL_RGB8_SNORM, GL_RGB, {GL_BYTE}, false},
    {GL_RGB32F, GL_RGB, {GL_FLOAT}, true},
    {GL_RGB16F, GL_RGB, {GL_HALF_FLOAT, GL_HALF_FLOAT_OES, GL_FLOAT}, true},
    {GL_RGB16, GL_RGB, {GL_UNSIGNED_SHORT}, false},
    {GL_RGB16_SNORM, GL_RGB, {GL_SHORT}, false},
    {GL_RGB8UI, GL_RGB_INTEGER, {GL_UNSIGNED_BYTE}, false},
    {GL_RGB8I, GL_RGB_INTEGER, {GL_BYTE}, false},
    {GL_RGB16UI, GL_RGB_INTEGER, {GL_UNSIGNED_SHORT}, false},
    {GL_RGB16I, GL_RGB_INTEGER, {GL_SHORT}, false},
    {GL_RGB32UI, GL_RGB_INTEGER, {GL_UNSIGNED_INT}, false},
    {GL_RGB32I, GL_RGB_INTEGER, {GL_INT}, false},
    {GL_RG8, GL_RG, {GL_UNSIGNED_BYTE}, true},
    {GL_RG8_SNORM, GL_RG, {GL_BYTE}, false},
    {GL_RG32F, GL_RG, {GL_FLOAT}, true},
    {GL_RG16F, GL_RG, {GL_HALF_FLOAT, GL_HALF_FLOAT_OES, GL_FLOAT}, true},
    {GL_RG16, GL_RG, {GL_UNSIGNED_SHORT}, false},
    {GL_RG16_SNORM, GL_RG, {GL_SHORT}, false},
    {GL_RG8UI, GL_RG_INTEGER, {GL_UNSIGNED_BYTE}, false},
    {GL_RG8I, GL_RG_INTEGER, {GL_BYTE}, false},
    {GL_RG16UI, GL_RG_INTEGER, {GL_UNSIGNED_SHORT}, false},
    {GL_RG16I, GL_RG_INTEGER, {GL_SHORT}, false},
    {GL_RG32UI, GL_RG_INTEGER, {GL_UNSIGNED_INT}, false},
    {GL_RG32I, GL_RG_INTEGER, {GL_INT}, false},
    {GL_R8, GL_RED, {GL_UNSIGNED_BYTE}, true},
    {GL_R8_SNORM, GL_RED, {GL_BYTE}, false},
    {GL_R32F, GL_RED, {GL_FLOAT}, true},
    {GL_R16F, GL_RED, {GL_HALF_FLOAT, GL_HALF_FLOAT_OES, GL_FLOAT}, true},
    {GL_R16, GL_RED, {GL_UNSIGNED_SHORT}, false},
    {GL_R16_SNORM, GL_RED, {GL_SHORT}, false},
    {GL_R8UI, GL_RED_INTEGER, {GL_UNSIGNED_BYTE}, false},
    {GL_R8I, GL_RED_INTEGER, {GL_BYTE}, false},
    {GL_R16UI, GL_RED_INTEGER, {GL_UNSIGNED_SHORT}, false},
    {GL_R16I, GL_RED_INTEGER, {GL_SHORT}, false},
    {GL_R32UI, GL_RED_INTEGER, {GL_UNSIGNED_INT}, false},
    {GL_R32I, GL_RED_INTEGER, {GL_INT}, false},
    {GL_RGB10_A2, GL_RGBA, {GL_UNSIGNED_INT_2_10_10_10_REV}, true},
    {GL_RGB10, GL_RGB, {GL_UNSIGNED_INT_2_10_10_10_REV}, true},
    {GL_RGB10_A2UI, GL_RGBA_INTEGER, {GL_UNSIGNED_INT_2_10_10_10_REV}, false},
    {GL_RGBA4, GL_RGBA, {GL_UNSIGNED_SHORT_4_4_4_4, GL_UNSIGNED_BYTE}, true},
    {GL_RGB5_A1, GL_RGBA, {GL_UNSIGNED_SHORT_5_5_5_1, GL_UNSIGNED_BYTE, GL_UNSIGNED_INT_2_10_10_10_REV}, true},
    {GL_RGB565, GL_RGB, {GL_UNSIGNED_SHORT_5_6_5, GL_UNSIGNED_BYTE}, true},
    {GL_R11F_G11F_B10F, GL_RGB, {GL_UNSIGNED_INT_10F_11F_11F_REV, GL_HALF_FLOAT, GL_FLOAT}, false},
    {GL_RGB9_E5, GL_RGB, {GL_UNSIGNED_INT_5_9_9_9_REV, GL_HALF_FLOAT, GL_FLOAT}, false},
    {GL_SRGB8_ALPHA8, GL_RGBA, {GL_UNSIGNED_BYTE}, false},
    {GL_SRGB8, GL_RGB, {GL_UNSIGNED_BYTE}, false},
    {GL_SRG8_EXT, GL_RG, {GL_UNSIGNED_BYTE}, false},
    {GL_SR8_EXT, GL_RED, {GL_UNSIGNED_BYTE}, false},
    {GL_SRGB8_ALPHA8, GL_SRGB_ALPHA, {GL_UNSIGNED_BYTE}, true},
    {GL_SRGB8, GL_SRGB, {GL_UNSIGNED_BYTE}, true},
    {GL_BGRA8_EXT, GL_BGRA, {GL_UNSIGNED_BYTE}, true},
    {GL_ALPHA8, GL_ALPHA, {GL_UNSIGNED_BYTE}, true},
    {GL_ALPHA32F_ARB, GL_ALPHA, {GL_FLOAT}, true},
    {GL_ALPHA16F_ARB, GL_ALPHA, {GL_HALF_FLOAT, GL_HALF_FLOAT_OES, GL_FLOAT}, true},
    {GL_LUMINANCE8, GL_LUMINANCE, {GL_UNSIGNED_BYTE}, true},
    {GL_LUMINANCE32F_ARB, GL_LUMINANCE, {GL_FLOAT}, true},
    {GL_LUMINANCE16F_ARB, GL_LUMINANCE, {GL_HALF_FLOAT, GL_HALF_FLOAT_OES, GL_FLOAT}, true},
    {GL_LUMINANCE8_ALPHA8, GL_LUMINANCE_ALPHA, {GL_UNSIGNED_BYTE}, true},
    {GL_LUMINANCE_ALPHA32F_ARB, GL_LUMINANCE_ALPHA, {GL_FLOAT}, true},
    {GL_LUMINANCE_ALPHA16F_ARB, GL_LUMINANCE_ALPHA, {GL_HALF_FLOAT, GL_HALF_FLOAT_OES, GL_FLOAT}, true},
    {GL_LUMINANCE4_ALPHA4, GL_LUMINANCE_ALPHA, {GL_UNSIGNED_BYTE}, false},
    {GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, {GL_UNSIGNED_INT}, true},
    {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, {GL_UNSIGNED_SHORT, GL_UNSIGNED_INT}, true},
    {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, {GL_FLOAT}, false},
    {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, {GL_UNSIGNED_INT_24_8}, true},
    {GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL, {GL_FLOAT_32_UNSIGNED_INT_24_8_REV}, false},
    {GL_STENCIL_INDEX8, GL_STENCIL_INDEX, {GL_UNSIGNED_BYTE}, false},
};

const gl_internal_format *gl_es_effective_format(GLenum internal_format, GLenum format, GLenum type)
{
    for (size_t i = 0; i < ARRAY_SIZE(combinations); i++) {
        const es_combination *row = &combinations[i];
        if (row->format != format || (row->types[0] != type && row->types[1] != type && row->types[2] != type))
            continue;
        if (internal_format == row->sized || (internal_format == format && row->serves_unsized))
            return gl_internal_format_named(row->sized);
    }
    return NULL;
}
