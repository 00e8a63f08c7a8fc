/* Says where an array lies and what it holds (GL 4.6 compatibility, 10.3.1 and 10.3.2). */
#include "gl/draw/array_pointer.h"

#include "gl/draw/commands.h"
#include "gl/state/setters.h"

_Static_assert((int)ARRAY_TEXTURE_COORD == (int)ATTRIBUTE_TEXCOORD0, "fixed-function kinds are their slots");

/* Integers come in pairs of signed and unsigned, and each pair, like each float, is twice as wide as the last. */
typedef enum array_type {
    ELEMENT_BYTE,
    ELEMENT_UNSIGNED_BYTE,
    ELEMENT_SHORT,
    ELEMENT_UNSIGNED_SHORT,
    ELEMENT_INT,
    ELEMENT_UNSIGNED_INT,
    ELEMENT_HALF,
    ELEMENT_FLOAT,
    ELEMENT_DOUBLE,
    ELEMENT_FIXED,
    ELEMENT_PACKED,
    ELEMENT_UNSIGNED_PACKED,
    ELEMENT_PACKED_FLOAT,
    ELEMENT_64_BIT_INTEGER,
    /* In no kind's mask. */
    ELEMENT_UNKNOWN,
} array_type;

#define INTEGERS (BIT(ELEMENT_HALF) - 1)
#define FLOATS (BIT(ELEMENT_HALF) | BIT(ELEMENT_FLOAT) | BIT(ELEMENT_DOUBLE))
#define PACKED (BIT(ELEMENT_PACKED) | BIT(ELEMENT_UNSIGNED_PACKED))
#define COORDINATES (BIT(ELEMENT_SHORT) | BIT(ELEMENT_INT) | FLOATS | PACKED)
#define COLORS (INTEGERS | FLOATS | PACKED)
#define GENERICS (BIT(ELEMENT_64_BIT_INTEGER) - 1)
#define ES1_REALS (BIT(ELEMENT_FLOAT) | BIT(ELEMENT_FIXED))
#define ES1_COORDINATES (BIT(ELEMENT_BYTE) | BIT(ELEMENT_SHORT) | ES1_REALS)
#define INDICES (BIT(ELEMENT_UNSIGNED_BYTE) | BIT(ELEMENT_SHORT) | BIT(ELEMENT_INT) | (FLOATS & ~BIT(ELEMENT_HALF)))

static const struct array_rules {
    uint16_t types;
    uint16_t es1_types;
    /* 0 where the command has no size to choose. */
    uint8_t min_size;
    uint8_t es1_min_size;
    bool normalized;
    bool may_be_bgra;
} kinds[ARRAY_KIND_COUNT] = {
    [ARRAY_VERTEX] = {.types = COORDINATES, .min_size = 2, .es1_types = ES1_COORDINATES, .es1_min_size = 2},
    [ARRAY_NORMAL] = {.types = COORDINATES | BIT(ELEMENT_BYTE), .es1_types = ES1_COORDINATES, .normalized = true},
    [ARRAY_COLOR] = {.types = COLORS,
                     .min_size = 3,
                     .es1_types = BIT(ELEMENT_UNSIGNED_BYTE) | ES1_REALS,
                     .es1_min_size = 4,
                     .normalized = true,
                     .may_be_bgra = true},
    [ARRAY_SECONDARY_COLOR] = {.types = COLORS, .min_size = 3, .normalized = true, .may_be_bgra = true},
    [ARRAY_FOG_COORD] = {.types = FLOATS},
    [ARRAY_INDEX] = {.types = INDICES},
    [ARRAY_EDGE_FLAG] = {.types = BIT(ELEMENT_UNSIGNED_BYTE)},
    [ARRAY_POINT_SIZE] = {.es1_types = ES1_REALS},
    [ARRAY_TEXTURE_COORD] = {.types = COORDINATES, .min_size = 1, .es1_types = ES1_COORDINATES, .es1_min_size = 2},
    [ARRAY_GENERIC] = {.types = GENERICS, .min_size = 1, .may_be_bgra = true},
    [ARRAY_GENERIC_NORMALIZED] = {.types = GENERICS, .min_size = 1, .normalized = true, .may_be_bgra = true},
    [ARRAY_GENERIC_INTEGER] = {.types = INTEGERS, .min_size = 1},
    [ARRAY_GENERIC_LONG] = {.types = BIT(ELEMENT_DOUBLE) | BIT(ELEMENT_64_BIT_INTEGER), .min_size = 1},
};

/* Textures share several of these enums, so gl_knows_enum() alone cannot tell. */
static array_type find_type(const gl_context *ctx, GLenum type)
{
    bool has_packed = gl_version_at_least(ctx, 33, 30) || gl_has(ctx, ARB_vertex_type_2_10_10_10_rev);
    switch (type) {
    case GL_BYTE ... GL_UNSIGNED_SHORT:
        return ELEMENT_BYTE + (type - GL_BYTE);
    case GL_INT ... GL_UNSIGNED_INT:
        return gl_version_at_least(ctx, 10, 30) ? ELEMENT_INT + (type - GL_INT) : ELEMENT_UNKNOWN;
    case GL_FLOAT:
        return ELEMENT_FLOAT;
    case GL_DOUBLE:
        return gl_is_es(ctx) ? ELEMENT_UNKNOWN : ELEMENT_DOUBLE;
    case GL_INT64_ARB:
    case GL_UNSIGNED_INT64_ARB:
        return gl_knows_enum(ctx, type) ? ELEMENT_64_BIT_INTEGER : ELEMENT_UNKNOWN;
    case GL_FIXED:
        return gl_knows_enum(ctx, type) ? ELEMENT_FIXED : ELEMENT_UNKNOWN;
    case GL_HALF_FLOAT:
        return gl_version_at_least(ctx, 30, 30) || gl_has(ctx, ARB_half_float_vertex) ? ELEMENT_HALF : ELEMENT_UNKNOWN;
    case GL_HALF_FLOAT_OES:
        return gl_has(ctx, OES_vertex_half_float) ? ELEMENT_HALF : ELEMENT_UNKNOWN;
    case GL_INT_2_10_10_10_REV:
        return has_packed ? ELEMENT_PACKED : ELEMENT_UNKNOWN;
    case GL_UNSIGNED_INT_2_10_10_10_REV:
        return has_packed ? ELEMENT_UNSIGNED_PACKED : ELEMENT_UNKNOWN;
    case GL_UNSIGNED_INT_10F_11F_11F_REV:
        return gl_has(ctx, ARB_vertex_type_10f_11f_11f_rev) ? ELEMENT_PACKED_FLOAT : ELEMENT_UNKNOWN;
    default:
        return ELEMENT_UNKNOWN;
    }
}

static pixel_format find_format(gl_array_kind kind, array_type type, GLint size)
{
    /* By order of channels, sign, and whether they are normalised. */
    static const pixel_format packed[2][2][2] = {
        {{FORMAT_R10G10B10A2_USCALED, FORMAT_R10G10B10A2_UNORM},
         {FORMAT_R10G10B10A2_SSCALED, FORMAT_R10G10B10A2_SNORM}},
        {{FORMAT_B10G10R10A2_USCALED, FORMAT_B10G10R10A2_UNORM},
         {FORMAT_B10G10R10A2_SSCALED, FORMAT_B10G10R10A2_SNORM}},
    };
    bool normalized = kinds[kind].normalized;
    if (kind == ARRAY_GENERIC_LONG)
        return gl_long_format(size);
    if (BIT(type) & PACKED)
        return packed[size == GL_BGRA][type == ELEMENT_PACKED][normalized];
    if (type == ELEMENT_PACKED_FLOAT)
        return FORMAT_R11G11B10_FLOAT;
    if (size == GL_BGRA)
        return FORMAT_B8G8R8A8_UNORM;
    if (type == ELEMENT_FIXED)
        return format_find_array(CHANNEL_FIXED, 32, size);
    if (BIT(type) & FLOATS)
        return format_find_array(CHANNEL_FLOAT, 16 << (type - ELEMENT_HALF), size);

    bool is_signed = type % 2 == 0;
    channel_type channel = is_signed ? CHANNEL_SSCALED : CHANNEL_USCALED;
    if (kind == ARRAY_GENERIC_INTEGER)
        channel = is_signed ? CHANNEL_SINT : CHANNEL_UINT;
    else if (normalized)
        channel = is_signed ? CHANNEL_SNORM : CHANNEL_UNORM;
    return format_find_array(channel, 8 << type / 2, size);
}

static const char *find_mismatch(gl_array_kind kind, array_type type, GLint size)
{
    if (size == GL_BGRA && !(BIT(type) & (PACKED | BIT(ELEMENT_UNSIGNED_BYTE))))
        return "GL_BGRA needs unsigned bytes or a packed type";
    if (size == GL_BGRA && !kinds[kind].normalized)
        return "a GL_BGRA array must be normalised";
    if (BIT(type) & PACKED && size != 4 && size != GL_BGRA && kind != ARRAY_NORMAL)
        return "this packed type needs a size of 4 or GL_BGRA";
    if (type == ELEMENT_PACKED_FLOAT && size != 3)
        return "this packed type needs a size of 3";
    return NULL;
}

/* FORMAT_NONE comes with an error. */
static pixel_format check_format(gl_context *ctx, gl_array_kind kind, GLint size, GLenum type)
{
    const struct array_rules *rules = &kinds[kind];
    bool is_es1 = ctx->api == GL_API_ES1;
    array_type found = find_type(ctx, type);
    if (!(BIT(found) & (is_es1 ? rules->es1_types : rules->types))) {
        gl_error_enum(ctx, type, "a type for this array");
        return FORMAT_NONE;
    }

    bool has_bgra =
        rules->may_be_bgra && (gl_version_at_least(ctx, 32, NO_VERSION) || gl_has(ctx, ARB_vertex_array_bgra));
    if (size == GL_BGRA ? !has_bgra : size < (is_es1 ? rules->es1_min_size : rules->min_size) || size > 4) {
        gl_error(ctx, GL_INVALID_VALUE, "this array cannot have a size of %d", size);
        return FORMAT_NONE;
    }
    const char *mismatch = find_mismatch(kind, found, size);
    if (mismatch) {
        gl_error(ctx, GL_INVALID_OPERATION, "%s", mismatch);
        return FORMAT_NONE;
    }
    return find_format(kind, found, size);
}

static void store_format(gl_context *ctx, gl_vertex_attribute *attribute, gl_array_kind kind, pixel_format format,
                         GLint size, GLenum type)
{
    gl_update(ctx, attribute->format, format, DIRTY_VERTEX_LAYOUT);
    attribute->is_long = kind == ARRAY_GENERIC_LONG;
    gl_update(ctx, attribute->bytes,
              attribute->is_long ? size * sizeof(GLdouble) : format_describe(format)->block_bytes, DIRTY_VERTEX_LAYOUT);
    attribute->normalized = kinds[kind].normalized;
    attribute->is_integer = kind == ARRAY_GENERIC_INTEGER;
    attribute->size = size;
    attribute->type = type;
}

void gl_set_array_format(gl_context *ctx, gl_vertex_array *array, gl_array_kind kind, GLuint index, GLint size,
                         GLenum type, GLuint relative_offset)
{
    if (!array || !gl_check_index(ctx, index, MAX_VERTEX_ATTRIBUTES, "attribute"))
        return;
    if (relative_offset > MAX_VERTEX_RELATIVE_OFFSET) {
        gl_error(ctx, GL_INVALID_VALUE, "the relative offset may be at most %d", MAX_VERTEX_RELATIVE_OFFSET);
        return;
    }
    pixel_format format = check_format(ctx, kind, size, type);
    if (format == FORMAT_NONE)
        return;
    gl_vertex_attribute *attribute = &array->attributes[ATTRIBUTE_GENERIC0 + index];
    store_format(ctx, attribute, kind, format, size, type);
    gl_update(ctx, attribute->relative_offset, relative_offset, DIRTY_VERTEX_LAYOUT);
}

static bool check_location(gl_context *ctx, GLsizei stride, const void *pointer)
{
    if (!gl_check_vertex_array_bound(ctx) || !gl_check_not_negative(ctx, stride, "the stride"))
        return false;
    if (stride > MAX_VERTEX_STRIDE && gl_version_at_least(ctx, 44, 31)) {
        gl_error(ctx, GL_INVALID_VALUE, "the stride may be at most %d", MAX_VERTEX_STRIDE);
        return false;
    }
    if (pointer && !ctx->buffers.bound[BUFFER_ARRAY] && ctx->arrays.bound != ctx->arrays.default_array) {
        gl_error(ctx, GL_INVALID_OPERATION, "a vertex array object's arrays must lie in buffers, and none is bound");
        return false;
    }
    return true;
}

void gl_set_array(gl_context *ctx, gl_array_kind kind, GLuint index, GLint size, GLenum type, GLsizei stride,
                  const void *pointer)
{
    if (!gl_check_index(ctx, index, MAX_VERTEX_ATTRIBUTES, "attribute") || !check_location(ctx, stride, pointer))
        return;
    pixel_format format = check_format(ctx, kind, size, type);
    if (format == FORMAT_NONE)
        return;

    attribute_slot slot = kind >= ARRAY_GENERIC ? ATTRIBUTE_GENERIC0 + index : (attribute_slot)kind;
    if (kind == ARRAY_TEXTURE_COORD)
        slot = gl_client_texcoord_slot(ctx);

    gl_vertex_attribute *attribute = &ctx->arrays.bound->attributes[slot];
    store_format(ctx, attribute, kind, format, size, type);
    gl_update(ctx, attribute->relative_offset, 0, DIRTY_VERTEX_LAYOUT);
    gl_update(ctx, attribute->binding, slot, DIRTY_VERTEX_LAYOUT);
    attribute->stride = stride;
    attribute->pointer = pointer;

    gl_vertex_binding *binding = &ctx->arrays.bound->bindings[slot];
    gl_object_assign(ctx, &binding->buffer, ctx->buffers.bound[BUFFER_ARRAY]);
    binding->offset = (GLintptr)pointer;
    binding->given_offset = binding->offset;
    binding->stride = stride ? stride : attribute->bytes;
    ctx->dirty |= DIRTY_VERTEX_BUFFERS;
}

/* GL 2.1, table 2.5: the components of each array, in the order of the enums from GL_V2F. */
static const struct interleaved_format {
    uint8_t texcoords;
    uint8_t colors;
    bool has_byte_colors;
    uint8_t normals;
    uint8_t positions;
} interleaved_formats[] = {
    {.positions = 2},
    {.positions = 3},
    {.colors = 4, .has_byte_colors = true, .positions = 2},
    {.colors = 4, .has_byte_colors = true, .positions = 3},
    {.colors = 3, .positions = 3},
    {.normals = 3, .positions = 3},
    {.colors = 4, .normals = 3, .positions = 3},
    {.texcoords = 2, .positions = 3},
    {.texcoords = 4, .positions = 4},
    {.texcoords = 2, .colors = 4, .has_byte_colors = true, .positions = 3},
    {.texcoords = 2, .colors = 3, .positions = 3},
    {.texcoords = 2, .normals = 3, .positions = 3},
    {.texcoords = 2, .colors = 4, .normals = 3, .positions = 3},
    {.texcoords = 4, .colors = 4, .normals = 3, .positions = 4},
};

void gl_interleaved_arrays(gl_context *ctx, GLenum format, GLsizei stride, const void *pointer)
{
    if (!check_location(ctx, stride, pointer))
        return;
    if (format - GL_V2F >= ARRAY_SIZE(interleaved_formats)) {
        gl_error_enum(ctx, format, "an interleaved format");
        return;
    }
    const struct interleaved_format *row = &interleaved_formats[format - GL_V2F];
    const struct {
        gl_array_kind kind;
        GLenum name;
        GLint size;
        bool is_bytes;
    } parts[] = {
        {ARRAY_TEXTURE_COORD, GL_TEXTURE_COORD_ARRAY, row->texcoords, false},
        {ARRAY_COLOR, GL_COLOR_ARRAY, row->colors, row->has_byte_colors},
        {ARRAY_NORMAL, GL_NORMAL_ARRAY, row->normals, false},
        {ARRAY_VERTEX, GL_VERTEX_ARRAY, row->positions, false},
    };
    unsigned words = row->texcoords + (row->has_byte_colors ? 1 : row->colors) + row->normals + row->positions;
    stride = stride ? stride : (GLsizei)(words * sizeof(GLfloat));

    uintptr_t address = (uintptr_t)pointer;
    for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
        gl_set_client_state(ctx, parts[i].name, parts[i].size > 0);
        if (parts[i].size > 0) {
            GLenum type = parts[i].is_bytes ? GL_UNSIGNED_BYTE : GL_FLOAT;
            gl_set_array(ctx, parts[i].kind, 0, parts[i].size, type, stride, (const void *)address);
            address += parts[i].size * (parts[i].is_bytes ? sizeof(GLubyte) : sizeof(GLfloat));
        }
    }
    ctx->arrays.bound->enabled &=
        ~(BIT(ATTRIBUTE_EDGE_FLAG) | BIT(ATTRIBUTE_COLOR_INDEX) | BIT(ATTRIBUTE_COLOR1) | BIT(ATTRIBUTE_FOG));
    ctx->dirty |= DIRTY_VERTEX_LAYOUT;
}
