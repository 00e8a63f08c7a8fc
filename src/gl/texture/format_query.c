/* glGetInternalformativ (GL 4.6, 22.3): what an internal format can do in a target. */
#include "gl/framebuffer/attachment.h"
#include "gl/pixel/client_format.h"
#include "gl/state/lookup.h"
#include "gl/texture/image_calls.h"
#include "gl/texture/image_unit.h"

/* What is true of a format in a target. Without CAN_EXIST, nothing is. */
typedef enum ability {
    CAN_EXIST = BIT(0),
    HAS_COLOR = BIT(1),
    HAS_DEPTH = BIT(2),
    HAS_STENCIL = BIT(3),
    IS_SRGB = BIT(4),
    IS_COMPRESSED = BIT(5),
    IS_FRACTIONAL = BIT(6),
    IS_TEXTURE = BIT(7),
    /* A texture whose images the program specifies and reads. */
    HAS_PIXELS = BIT(8),
    HAS_LAYERS = BIT(9),
    HAS_MIPMAPS = BIT(10),
    HAS_VIEWS = BIT(11),
    IS_BUFFER = BIT(12),
    CAN_RENDER = BIT(13),
    CAN_FILTER = BIT(14),
    CAN_GATHER = BIT(15),
    CAN_CLEAR = BIT(16),
    CAN_BE_IMAGE = BIT(17),
    HAS_ATOMICS = BIT(18),
} ability;

typedef struct subject {
    /* TEXTURE_TARGET_COUNT for a renderbuffer. */
    gl_texture_target target;
    const gl_internal_format *format;
    uint32_t abilities;
} subject;

/* The properties that have one value if the subject has some abilities, and are 0 otherwise. */
static const struct {
    uint16_t name;
    uint16_t value;
    uint32_t needs;
} plain_properties[] = {
    {GL_INTERNALFORMAT_SUPPORTED, GL_TRUE, CAN_EXIST},
    {GL_COLOR_COMPONENTS, GL_TRUE, HAS_COLOR},
    {GL_DEPTH_COMPONENTS, GL_TRUE, HAS_DEPTH},
    {GL_STENCIL_COMPONENTS, GL_TRUE, HAS_STENCIL},
    {GL_COLOR_RENDERABLE, GL_TRUE, HAS_COLOR | CAN_RENDER},
    {GL_DEPTH_RENDERABLE, GL_TRUE, HAS_DEPTH | CAN_RENDER},
    {GL_STENCIL_RENDERABLE, GL_TRUE, HAS_STENCIL | CAN_RENDER},
    {GL_MIPMAP, GL_TRUE, HAS_MIPMAPS},
    {GL_TEXTURE_COMPRESSED, GL_TRUE, IS_COMPRESSED},
    {GL_FRAMEBUFFER_RENDERABLE, GL_FULL_SUPPORT, CAN_RENDER},
    {GL_FRAMEBUFFER_RENDERABLE_LAYERED, GL_FULL_SUPPORT, CAN_RENDER | HAS_LAYERS},
    {GL_FRAMEBUFFER_BLEND, GL_FULL_SUPPORT, CAN_RENDER | HAS_COLOR | IS_FRACTIONAL},
    {GL_READ_PIXELS, GL_FULL_SUPPORT, CAN_RENDER},
    {GL_MANUAL_GENERATE_MIPMAP, GL_FULL_SUPPORT, HAS_MIPMAPS | CAN_FILTER},
    {GL_AUTO_GENERATE_MIPMAP, GL_FULL_SUPPORT, HAS_MIPMAPS | CAN_FILTER},
    {GL_SRGB_READ, GL_FULL_SUPPORT, IS_SRGB},
    {GL_SRGB_WRITE, GL_FULL_SUPPORT, IS_SRGB | CAN_RENDER},
    {GL_SRGB_DECODE_ARB, GL_FULL_SUPPORT, IS_SRGB | IS_TEXTURE},
    {GL_FILTER, GL_FULL_SUPPORT, CAN_FILTER},
    {GL_TEXTURE_REDUCTION_MODE_ARB, GL_TRUE, CAN_FILTER},
    {GL_VERTEX_TEXTURE, GL_FULL_SUPPORT, IS_TEXTURE},
    {GL_TESS_CONTROL_TEXTURE, GL_FULL_SUPPORT, IS_TEXTURE},
    {GL_TESS_EVALUATION_TEXTURE, GL_FULL_SUPPORT, IS_TEXTURE},
    {GL_GEOMETRY_TEXTURE, GL_FULL_SUPPORT, IS_TEXTURE},
    {GL_FRAGMENT_TEXTURE, GL_FULL_SUPPORT, IS_TEXTURE},
    {GL_COMPUTE_TEXTURE, GL_FULL_SUPPORT, IS_TEXTURE},
    {GL_TEXTURE_SHADOW, GL_FULL_SUPPORT, HAS_PIXELS | HAS_DEPTH},
    {GL_TEXTURE_GATHER, GL_FULL_SUPPORT, CAN_GATHER},
    {GL_TEXTURE_GATHER_SHADOW, GL_FULL_SUPPORT, CAN_GATHER | HAS_DEPTH},
    {GL_SHADER_IMAGE_LOAD, GL_FULL_SUPPORT, CAN_BE_IMAGE},
    {GL_SHADER_IMAGE_STORE, GL_FULL_SUPPORT, CAN_BE_IMAGE},
    {GL_SHADER_IMAGE_ATOMIC, GL_FULL_SUPPORT, CAN_BE_IMAGE | HAS_ATOMICS},
    {GL_IMAGE_FORMAT_COMPATIBILITY_TYPE, GL_IMAGE_FORMAT_COMPATIBILITY_BY_SIZE, HAS_VIEWS},
    {GL_SIMULTANEOUS_TEXTURE_AND_DEPTH_TEST, GL_FULL_SUPPORT, IS_TEXTURE | CAN_RENDER | HAS_DEPTH},
    {GL_SIMULTANEOUS_TEXTURE_AND_STENCIL_TEST, GL_FULL_SUPPORT, IS_TEXTURE | CAN_RENDER | HAS_STENCIL},
    {GL_SIMULTANEOUS_TEXTURE_AND_DEPTH_WRITE, GL_NONE, 0},
    {GL_SIMULTANEOUS_TEXTURE_AND_STENCIL_WRITE, GL_NONE, 0},
    {GL_CLEAR_BUFFER, GL_FULL_SUPPORT, IS_BUFFER},
    {GL_CLEAR_TEXTURE, GL_FULL_SUPPORT, CAN_CLEAR},
    {GL_TEXTURE_VIEW, GL_FULL_SUPPORT, HAS_VIEWS},
};

static uint32_t only_if(bool condition, uint32_t abilities)
{
    return condition ? abilities : 0;
}

static bool is_multisampled(gl_texture_target target)
{
    return target == TEXTURE_TARGET_COUNT || gl_texture_targets[target].is_multisample;
}

static bool can_exist(const gl_context *ctx, gl_texture_target target, const gl_internal_format *format)
{
    if (is_multisampled(target))
        return gl_format_is_renderable(ctx, format);
    if (target == TEXTURE_BUFFER)
        return gl_format_suits_buffers(ctx, format);
    return gl_find_texture_format(ctx, format->name) && !gl_format_target_error(ctx, target, format);
}

static uint32_t format_abilities(const gl_internal_format *format)
{
    const format_info *info = format_describe(format->format);
    return only_if(gl_base_is_color(format->base), HAS_COLOR) | only_if(info->has_depth, HAS_DEPTH) |
           only_if(info->has_stencil, HAS_STENCIL) | only_if(info->is_srgb, IS_SRGB) |
           only_if(gl_format_is_compressed(format), IS_COMPRESSED) |
           only_if(!info->is_integer && format->base != GL_STENCIL_INDEX, IS_FRACTIONAL) |
           only_if(format->name == GL_R32I || format->name == GL_R32UI, HAS_ATOMICS);
}

static uint32_t find_abilities(const gl_context *ctx, gl_texture_target target, const gl_internal_format *format)
{
    if (!format || !can_exist(ctx, target, format))
        return 0;
    uint32_t found = CAN_EXIST | format_abilities(format) |
                     only_if(target != TEXTURE_BUFFER && gl_format_is_renderable(ctx, format), CAN_RENDER);
    if (target == TEXTURE_TARGET_COUNT)
        return found;
    found |= IS_TEXTURE | only_if(gl_image_unit_format_find(ctx, format->name), CAN_BE_IMAGE);
    if (target == TEXTURE_BUFFER)
        return found | IS_BUFFER;

    const gl_target_info *info = &gl_texture_targets[target];
    found |= HAS_VIEWS | only_if(gl_target_has_layers(target), HAS_LAYERS) | only_if(info->has_mipmaps, HAS_MIPMAPS) |
             only_if(!(found & IS_COMPRESSED), CAN_CLEAR);
    if (info->is_multisample)
        return found;
    return found | HAS_PIXELS | only_if(found & IS_FRACTIONAL, CAN_FILTER) |
           only_if(info->spatial_dimensions == 2, CAN_GATHER);
}

/* Along an axis of the API, which counts layers as the last. 0 if the target has no such axis. */
static int64_t max_size(const gl_context *ctx, gl_texture_target target, unsigned axis)
{
    if (target == TEXTURE_BUFFER)
        return axis == 0 ? ctx->caps->max_texel_buffer_elements : 0;
    const gl_target_info *info = &gl_texture_targets[target == TEXTURE_TARGET_COUNT ? TEXTURE_2D : target];
    if (axis >= info->dimensions)
        return 0;
    return axis < info->spatial_dimensions ? gl_texture_max_size(ctx, target) : ctx->caps->max_texture_layers;
}

static int64_t max_layers(const gl_context *ctx, gl_texture_target target)
{
    bool is_array = target != TEXTURE_TARGET_COUNT && gl_target_is_array(target);
    return is_array ? ctx->caps->max_texture_layers : 0;
}

static int64_t max_combined_size(const gl_context *ctx, gl_texture_target target)
{
    bool has_samples = target != TEXTURE_TARGET_COUNT && gl_texture_targets[target].is_multisample;
    bool has_faces = target == TEXTURE_CUBE || target == TEXTURE_CUBE_ARRAY;
    int64_t product = has_faces ? CUBE_FACES : has_samples ? ctx->caps->max_samples : 1;
    for (unsigned axis = 0; axis < 3; axis++)
        product *= MAX(max_size(ctx, target, axis), 1);
    return product;
}

static GLenum view_class(const gl_internal_format *format)
{
    /* One member of each class of table 8.22. */
    static const uint16_t classes[][2] = {
        {GL_RGBA32F, GL_VIEW_CLASS_128_BITS},
        {GL_RGB32F, GL_VIEW_CLASS_96_BITS},
        {GL_RGBA16F, GL_VIEW_CLASS_64_BITS},
        {GL_RGB16F, GL_VIEW_CLASS_48_BITS},
        {GL_RGBA8, GL_VIEW_CLASS_32_BITS},
        {GL_RGB8, GL_VIEW_CLASS_24_BITS},
        {GL_RG8, GL_VIEW_CLASS_16_BITS},
        {GL_R8, GL_VIEW_CLASS_8_BITS},
        {GL_COMPRESSED_RGB_S3TC_DXT1_EXT, GL_VIEW_CLASS_S3TC_DXT1_RGB},
        {GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, GL_VIEW_CLASS_S3TC_DXT1_RGBA},
        {GL_COMPRESSED_RGBA_S3TC_DXT3_EXT, GL_VIEW_CLASS_S3TC_DXT3_RGBA},
        {GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, GL_VIEW_CLASS_S3TC_DXT5_RGBA},
        {GL_COMPRESSED_RED_RGTC1, GL_VIEW_CLASS_RGTC1_RED},
        {GL_COMPRESSED_RG_RGTC2, GL_VIEW_CLASS_RGTC2_RG},
        {GL_COMPRESSED_RGBA_BPTC_UNORM, GL_VIEW_CLASS_BPTC_UNORM},
        {GL_COMPRESSED_RGB_BPTC_SIGNED_FLOAT, GL_VIEW_CLASS_BPTC_FLOAT},
    };
    for (size_t i = 0; i < ARRAY_SIZE(classes); i++) {
        if (gl_formats_share_class(format, gl_internal_format_named(classes[i][0])))
            return classes[i][1];
    }
    return GL_NONE;
}

/* Stores the property of that name among `rows`, if the subject has what they need, and else 0. */
static bool pick(const subject *of, uint32_t needs, const gl_named_integer *rows, size_t count, GLenum name,
                 int64_t *value)
{
    for (size_t i = 0; i < count; i++) {
        if (rows[i].name == name) {
            *value = (of->abilities & needs) == needs ? rows[i].value : 0;
            return true;
        }
    }
    return false;
}

#define PICK(of, needs, name, value, ...)                                                                              \
    pick(of, needs, (const gl_named_integer[]){__VA_ARGS__},                                                           \
         sizeof((const gl_named_integer[]){__VA_ARGS__}) / sizeof(gl_named_integer), name, value)

static bool find_component_property(const subject *of, GLenum name, int64_t *value)
{
    static const GLenum as_level_parameters[][2] = {
        {GL_INTERNALFORMAT_RED_SIZE, GL_TEXTURE_RED_SIZE},
        {GL_INTERNALFORMAT_GREEN_SIZE, GL_TEXTURE_GREEN_SIZE},
        {GL_INTERNALFORMAT_BLUE_SIZE, GL_TEXTURE_BLUE_SIZE},
        {GL_INTERNALFORMAT_ALPHA_SIZE, GL_TEXTURE_ALPHA_SIZE},
        {GL_INTERNALFORMAT_DEPTH_SIZE, GL_TEXTURE_DEPTH_SIZE},
        {GL_INTERNALFORMAT_STENCIL_SIZE, GL_TEXTURE_STENCIL_SIZE},
        {GL_INTERNALFORMAT_SHARED_SIZE, GL_TEXTURE_SHARED_SIZE},
        {GL_INTERNALFORMAT_RED_TYPE, GL_TEXTURE_RED_TYPE},
        {GL_INTERNALFORMAT_GREEN_TYPE, GL_TEXTURE_GREEN_TYPE},
        {GL_INTERNALFORMAT_BLUE_TYPE, GL_TEXTURE_BLUE_TYPE},
        {GL_INTERNALFORMAT_ALPHA_TYPE, GL_TEXTURE_ALPHA_TYPE},
        {GL_INTERNALFORMAT_DEPTH_TYPE, GL_TEXTURE_DEPTH_TYPE},
    };
    for (size_t i = 0; i < ARRAY_SIZE(as_level_parameters); i++) {
        if (as_level_parameters[i][0] == name) {
            *value = of->abilities ? gl_component_parameter(of->format, as_level_parameters[i][1]) : 0;
            return true;
        }
    }
    return PICK(of, HAS_STENCIL, name, value, {GL_INTERNALFORMAT_STENCIL_TYPE, GL_UNSIGNED_INT});
}

static bool find_layout_property(const gl_context *ctx, const subject *of, GLenum name, int64_t *value)
{
    const format_info *info = format_describe(of->format->format);
    const gl_image_unit_format *image = gl_image_unit_format_find(ctx, of->format->name);
    gl_pixel_pair pair = gl_natural_pixel_pair(of->format);
    return PICK(of, CAN_RENDER, name, value, {GL_READ_PIXELS_FORMAT, pair.format}, {GL_READ_PIXELS_TYPE, pair.type}) ||
           PICK(of, HAS_PIXELS, name, value, {GL_TEXTURE_IMAGE_FORMAT, pair.format}, {GL_TEXTURE_IMAGE_TYPE, pair.type},
                {GL_GET_TEXTURE_IMAGE_FORMAT, pair.format}, {GL_GET_TEXTURE_IMAGE_TYPE, pair.type}) ||
           PICK(of, CAN_BE_IMAGE, name, value, {GL_IMAGE_PIXEL_FORMAT, pair.format}, {GL_IMAGE_PIXEL_TYPE, pair.type},
                {GL_IMAGE_TEXEL_SIZE, 8 * (int64_t)info->block_bytes},
                {GL_IMAGE_COMPATIBILITY_CLASS, image ? image->class : GL_NONE}) ||
           PICK(of, IS_COMPRESSED, name, value, {GL_TEXTURE_COMPRESSED_BLOCK_WIDTH, info->block_width},
                {GL_TEXTURE_COMPRESSED_BLOCK_HEIGHT, info->block_height},
                {GL_TEXTURE_COMPRESSED_BLOCK_SIZE, info->block_bytes}) ||
           PICK(of, HAS_COLOR, name, value, {GL_COLOR_ENCODING, info->is_srgb ? GL_SRGB : GL_LINEAR}) ||
           PICK(of, HAS_VIEWS, name, value, {GL_VIEW_COMPATIBILITY_CLASS, view_class(of->format)});
}

static bool find_property(const gl_context *ctx, const subject *of, GLenum name, int64_t *value)
{
    for (size_t i = 0; i < ARRAY_SIZE(plain_properties); i++) {
        if (PICK(of, plain_properties[i].needs, name, value, {plain_properties[i].name, plain_properties[i].value}))
            return true;
    }
    return find_component_property(of, name, value) || find_layout_property(ctx, of, name, value) ||
           PICK(of, CAN_EXIST, name, value, {GL_INTERNALFORMAT_PREFERRED, of->format->name},
                {GL_MAX_WIDTH, max_size(ctx, of->target, 0)}, {GL_MAX_HEIGHT, max_size(ctx, of->target, 1)},
                {GL_MAX_DEPTH, max_size(ctx, of->target, 2)}, {GL_MAX_LAYERS, max_layers(ctx, of->target)},
                {GL_MAX_COMBINED_DIMENSIONS, max_combined_size(ctx, of->target)});
}

/* From the most to the fewest. */
static void list_sample_counts(const gl_context *ctx, const subject *of, gl_value *counts)
{
    if (!(of->abilities & CAN_RENDER) || !is_multisampled(of->target))
        return;
    for (unsigned samples = ctx->caps->max_samples; samples > 1; samples--) {
        if (gl_format_choose_samples(ctx, of->format->format, samples) == samples)
            gl_value_add(counts, samples);
    }
}

/* Before ARB_internalformat_query2, only what can be multisampled may be asked about. */
static bool check_subject(gl_context *ctx, GLenum target, GLenum internal_format, bool takes_any, subject *found)
{
    found->target = gl_texture_target_find(ctx, target);
    found->format = gl_internal_format_find(ctx, internal_format);
    found->abilities = find_abilities(ctx, found->target, found->format);
    if (found->target == TEXTURE_TARGET_COUNT ? target != GL_RENDERBUFFER
                                              : !takes_any && !is_multisampled(found->target)) {
        gl_error_enum(ctx, target, "a target that can be asked about");
        return false;
    }
    /* ES 3.0, 4.4.4: these two count as renderable, though only textures can have them. */
    bool is_es_unsized = gl_is_es(ctx) && (internal_format == GL_RGB || internal_format == GL_RGBA);
    if (is_es_unsized) {
        found->format = gl_internal_format_like(found->format->format);
        found->abilities = find_abilities(ctx, found->target, found->format);
    }
    if (!takes_any && !found->abilities) {
        gl_error_enum(ctx, internal_format, "a format that can be rendered to");
        return false;
    }
    if (!found->format)
        found->format = gl_internal_format_named(GL_RGBA8);
    return true;
}

void gl_query_internal_format(gl_context *ctx, GLenum target, GLenum internal_format, GLenum name, GLsizei capacity,
                              GLenum type, void *values)
{
    bool takes_any = gl_has(ctx, ARB_internalformat_query2);
    subject of;
    if (!check_subject(ctx, target, internal_format, takes_any, &of) ||
        !gl_check_not_negative(ctx, capacity, "the count"))
        return;

    gl_value answer = {0};
    list_sample_counts(ctx, &of, &answer);
    int64_t number = answer.count;
    if (name != GL_SAMPLES) {
        if (name != GL_NUM_SAMPLE_COUNTS && !(takes_any && find_property(ctx, &of, name, &number))) {
            gl_error_enum(ctx, name, "a property of an internal format");
            return;
        }
        answer.count = 0;
        gl_value_add(&answer, number);
    }
    answer.count = MIN(answer.count, (unsigned)capacity);
    gl_value_store(&answer, type, values);
}
