/* glTexParameter, glSamplerParameter and their queries (GL 4.6, 8.10), from one table. */
#include <math.h>

#include "gl/legacy/fragment.h"
#include "gl/state/lookup.h"
#include "gl/texture/handle.h"

#define INITIAL_LOD_LIMIT 1000.0f

const gl_sampling gl_initial_sampling = {
    .min_filter = GL_NEAREST_MIPMAP_LINEAR,
    .mag_filter = GL_LINEAR,
    .wrap = {GL_REPEAT, GL_REPEAT, GL_REPEAT},
    .compare_mode = GL_NONE,
    .compare_function = GL_LEQUAL,
    .srgb_decode = GL_DECODE_EXT,
    .reduction_mode = GL_WEIGHTED_AVERAGE_ARB,
    .min_lod = -INITIAL_LOD_LIMIT,
    .max_lod = INITIAL_LOD_LIMIT,
    .max_anisotropy = 1,
};

/* Every value takes 32 bits. */
typedef enum parameter_kind {
    PARAMETER_CHOICE,
    PARAMETER_FLAG,
    PARAMETER_LEVEL,
    PARAMETER_INTEGER,
    PARAMETER_FLOAT,
    PARAMETER_FRACTION,
    PARAMETER_COLOR,
} parameter_kind;

#define MAX_CHOICES 8

typedef struct choice_list {
    uint8_t count;
    uint16_t values[MAX_CHOICES];
} choice_list;

static const choice_list min_filters = {6,
                                        {GL_NEAREST, GL_LINEAR, GL_NEAREST_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_NEAREST,
                                         GL_NEAREST_MIPMAP_LINEAR, GL_LINEAR_MIPMAP_LINEAR}};
static const choice_list mag_filters = {2, {GL_NEAREST, GL_LINEAR}};
static const choice_list wraps = {8,
                                  {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT, GL_CLAMP_TO_BORDER, GL_CLAMP,
                                   GL_MIRROR_CLAMP_TO_EDGE, GL_MIRROR_CLAMP_EXT, GL_MIRROR_CLAMP_TO_BORDER_EXT}};
static const choice_list compare_modes = {2, {GL_NONE, GL_COMPARE_REF_TO_TEXTURE}};
static const choice_list comparisons = {
    8, {GL_NEVER, GL_LESS, GL_EQUAL, GL_LEQUAL, GL_GREATER, GL_NOTEQUAL, GL_GEQUAL, GL_ALWAYS}};
static const choice_list srgb_decodes = {2, {GL_DECODE_EXT, GL_SKIP_DECODE_EXT}};
static const choice_list reductions = {3, {GL_WEIGHTED_AVERAGE_ARB, GL_MIN, GL_MAX}};
static const choice_list swizzles = {6, {GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA, GL_ZERO, GL_ONE}};
static const choice_list depth_modes = {4, {GL_LUMINANCE, GL_INTENSITY, GL_ALPHA, GL_RED}};
static const choice_list aspects = {2, {GL_DEPTH_COMPONENT, GL_STENCIL_INDEX}};

typedef struct parameter {
    uint16_t name;
    /* Into gl_texture_parameters, which begins with what a sampler has. */
    uint8_t offset;
    uint8_t count;
    parameter_kind kind;
    const choice_list *choices;
} parameter;

#define AT(member) offsetof(gl_texture_parameters, member)

static const parameter parameters[] = {
    {GL_TEXTURE_MIN_FILTER, AT(sampling.min_filter), 1, PARAMETER_CHOICE, &min_filters},
    {GL_TEXTURE_MAG_FILTER, AT(sampling.mag_filter), 1, PARAMETER_CHOICE, &mag_filters},
    {GL_TEXTURE_WRAP_S, AT(sampling.wrap[0]), 1, PARAMETER_CHOICE, &wraps},
    {GL_TEXTURE_WRAP_T, AT(sampling.wrap[1]), 1, PARAMETER_CHOICE, &wraps},
    {GL_TEXTURE_WRAP_R, AT(sampling.wrap[2]), 1, PARAMETER_CHOICE, &wraps},
    {GL_TEXTURE_COMPARE_MODE, AT(sampling.compare_mode), 1, PARAMETER_CHOICE, &compare_modes},
    {GL_TEXTURE_COMPARE_FUNC, AT(sampling.compare_function), 1, PARAMETER_CHOICE, &comparisons},
    {GL_TEXTURE_SRGB_DECODE_EXT, AT(sampling.srgb_decode), 1, PARAMETER_CHOICE, &srgb_decodes},
    {GL_TEXTURE_REDUCTION_MODE_ARB, AT(sampling.reduction_mode), 1, PARAMETER_CHOICE, &reductions},
    {GL_TEXTURE_CUBE_MAP_SEAMLESS, AT(sampling.is_seamless), 1, PARAMETER_FLAG, NULL},
    {GL_TEXTURE_MIN_LOD, AT(sampling.min_lod), 1, PARAMETER_FLOAT, NULL},
    {GL_TEXTURE_MAX_LOD, AT(sampling.max_lod), 1, PARAMETER_FLOAT, NULL},
    {GL_TEXTURE_LOD_BIAS, AT(sampling.lod_bias), 1, PARAMETER_FLOAT, NULL},
    {GL_TEXTURE_MAX_ANISOTROPY, AT(sampling.max_anisotropy), 1, PARAMETER_FLOAT, NULL},
    {GL_TEXTURE_BORDER_COLOR, AT(sampling.border), 4, PARAMETER_COLOR, NULL},
    {GL_TEXTURE_BASE_LEVEL, AT(base_level), 1, PARAMETER_LEVEL, NULL},
    {GL_TEXTURE_MAX_LEVEL, AT(max_level), 1, PARAMETER_LEVEL, NULL},
    {GL_TEXTURE_SWIZZLE_R, AT(swizzle[0]), 1, PARAMETER_CHOICE, &swizzles},
    {GL_TEXTURE_SWIZZLE_G, AT(swizzle[1]), 1, PARAMETER_CHOICE, &swizzles},
    {GL_TEXTURE_SWIZZLE_B, AT(swizzle[2]), 1, PARAMETER_CHOICE, &swizzles},
    {GL_TEXTURE_SWIZZLE_A, AT(swizzle[3]), 1, PARAMETER_CHOICE, &swizzles},
    {GL_TEXTURE_SWIZZLE_RGBA, AT(swizzle), 4, PARAMETER_CHOICE, &swizzles},
    {GL_DEPTH_TEXTURE_MODE, AT(depth_mode), 1, PARAMETER_CHOICE, &depth_modes},
    {GL_DEPTH_STENCIL_TEXTURE_MODE, AT(depth_stencil_mode), 1, PARAMETER_CHOICE, &aspects},
    {GL_GENERATE_MIPMAP, AT(generates_mipmaps), 1, PARAMETER_FLAG, NULL},
    {GL_TEXTURE_PRIORITY, AT(priority), 1, PARAMETER_FRACTION, NULL},
    {GL_TEXTURE_CROP_RECT_OES, AT(crop_rect), 4, PARAMETER_INTEGER, NULL},
};

static bool is_sampling(const parameter *row)
{
    return row->offset < sizeof(gl_sampling);
}

static bool has_parameter(const gl_context *ctx, GLenum name)
{
    /* It was a capability of the context before it was a parameter. */
    return name == GL_TEXTURE_CUBE_MAP_SEAMLESS ? gl_has(ctx, ARB_seamless_cubemap_per_texture)
                                                : gl_knows_enum(ctx, name);
}

static const parameter *find_parameter(gl_context *ctx, GLenum name, bool of_sampler)
{
    for (size_t i = 0; i < ARRAY_SIZE(parameters); i++) {
        if (parameters[i].name == name && has_parameter(ctx, name) && (!of_sampler || is_sampling(&parameters[i])))
            return &parameters[i];
    }
    gl_error_enum(ctx, name, of_sampler ? "a sampler parameter" : "a texture parameter");
    return NULL;
}

static bool is_integer_kind(parameter_kind kind)
{
    return kind == PARAMETER_CHOICE || kind == PARAMETER_FLAG || kind == PARAMETER_LEVEL || kind == PARAMETER_INTEGER;
}

static double read_number(const gl_parameter_call *call, const parameter *row, const void *values, unsigned index)
{
    if (call->type == GL_FLOAT)
        return ((const GLfloat *)values)[index];
    if (call->type == GL_UNSIGNED_INT)
        return ((const GLuint *)values)[index];
    GLint value = ((const GLint *)values)[index];
    if (call->type == GL_FIXED && !is_integer_kind(row->kind))
        return gl_fixed_to_float(value);
    return row->kind == PARAMETER_COLOR ? gl_snorm_to_float(value, 32) : (double)value;
}

static color_value convert_values(const gl_parameter_call *call, const parameter *row, const void *values)
{
    color_value converted = {0};
    for (unsigned i = 0; i < row->count; i++) {
        double number = read_number(call, row, values, i);
        if (row->kind == PARAMETER_COLOR && call->is_pure_integer)
            converted.i[i] = ((const GLint *)values)[i];
        else if (row->kind == PARAMETER_FLAG)
            converted.i[i] = number != 0;
        else if (is_integer_kind(row->kind))
            converted.i[i] = isnan(number) ? 0 : (GLint)lrint(CLAMP(number, INT32_MIN, INT32_MAX));
        else
            converted.f[i] = (float)(row->kind == PARAMETER_FRACTION ? gl_saturate(number) : number);
    }
    return converted;
}

static bool is_choice(const gl_context *ctx, const choice_list *choices, GLenum value)
{
    for (unsigned i = 0; i < choices->count; i++) {
        if (choices->values[i] == value)
            return gl_knows_enum(ctx, value);
    }
    return false;
}

static bool check_values(gl_context *ctx, const gl_parameter_call *call, const parameter *row, color_value *values)
{
    if (row->count > 1 && !call->is_vector) {
        gl_error_enum(ctx, call->name, "a parameter with a single value");
        return false;
    }
    for (unsigned i = 0; i < row->count && row->choices; i++) {
        if (!is_choice(ctx, row->choices, values->u[i])) {
            gl_error_enum(ctx, values->u[i], "a value of this parameter");
            return false;
        }
    }
    if (row->name == GL_TEXTURE_MAX_ANISOTROPY) {
        if (!(values->f[0] >= 1)) {
            gl_error(ctx, GL_INVALID_VALUE, "the anisotropy is less than 1");
            return false;
        }
        values->f[0] = MIN(values->f[0], MAX_TEXTURE_ANISOTROPY);
    }
    return row->kind != PARAMETER_LEVEL || gl_check_not_negative(ctx, values->i[0], "the level");
}

static bool check_suits_target(gl_context *ctx, const gl_parameter_call *call, gl_texture_target target,
                               const parameter *row, GLenum value)
{
    if (gl_texture_targets[target].is_multisample && is_sampling(row)) {
        gl_error(ctx, call->is_named ? GL_INVALID_OPERATION : GL_INVALID_ENUM, "a multisample texture is not filtered");
        return false;
    }
    if (gl_texture_targets[target].has_mipmaps)
        return true;
    if (row->name == GL_TEXTURE_BASE_LEVEL && value != 0) {
        gl_error(ctx, GL_INVALID_OPERATION, "this target has only level 0");
        return false;
    }
    bool clamps = value == GL_CLAMP_TO_EDGE ||
                  (target == TEXTURE_RECTANGLE && (value == GL_CLAMP || value == GL_CLAMP_TO_BORDER));
    if ((row->choices == &wraps && !clamps) ||
        (row->choices == &min_filters && value != GL_NEAREST && value != GL_LINEAR)) {
        gl_error_enum(ctx, value, "possible in a texture of this target");
        return false;
    }
    return true;
}

/* ARB_texture_storage. ES keeps the values as they were given, and clamps them on use. */
static GLint clamp_to_storage(const gl_context *ctx, const gl_texture *texture, GLenum name, GLint level)
{
    if (!texture->immutable_levels || gl_is_es(ctx))
        return level;
    GLint least = name == GL_TEXTURE_MAX_LEVEL ? (GLint)gl_texture_base_level(texture) : 0;
    return CLAMP(level, least, (GLint)texture->immutable_levels - 1);
}

/* Returns whether anything changed. */
static bool store_values(void *state, const parameter *row, const color_value *values)
{
    char *place = (char *)state + row->offset;
    size_t size = row->count * sizeof(values->u[0]);
    if (memcmp(place, values->u, size) == 0)
        return false;
    memcpy(place, values->u, size);
    return true;
}

void gl_texture_set_parameter(gl_context *ctx, gl_texture *texture, gl_parameter_call call, const void *values)
{
    const parameter *row = texture ? find_parameter(ctx, call.name, false) : NULL;
    if (!row || !gl_check_has_no_handles(ctx, &texture->object, &texture->handles))
        return;
    color_value converted = row->count == 1 || call.is_vector ? convert_values(&call, row, values) : (color_value){0};
    if (!check_suits_target(ctx, &call, texture->target, row, converted.u[0]) ||
        !check_values(ctx, &call, row, &converted))
        return;
    if (row->kind == PARAMETER_LEVEL)
        converted.i[0] = clamp_to_storage(ctx, texture, row->name, converted.i[0]);
    if (store_values(&texture->parameters, row, &converted))
        gl_texture_changed(ctx, texture);
}

void gl_sampler_set_parameter(gl_context *ctx, gl_sampler *sampler, gl_parameter_call call, const void *values)
{
    const parameter *row = sampler ? find_parameter(ctx, call.name, true) : NULL;
    if (!row || !gl_check_has_no_handles(ctx, &sampler->object, &sampler->handles))
        return;
    color_value converted = row->count == 1 || call.is_vector ? convert_values(&call, row, values) : (color_value){0};
    if (check_values(ctx, &call, row, &converted) && store_values(&sampler->sampling, row, &converted)) {
        sampler->stamp = gl_texture_new_stamp();
        ctx->dirty |= DIRTY_TEXTURES;
    }
}

static void return_values(const void *state, const parameter *row, const gl_parameter_call *call, void *values)
{
    color_value stored;
    memcpy(&stored, (const char *)state + row->offset, row->count * sizeof(stored.u[0]));
    if (row->kind == PARAMETER_COLOR && call->is_pure_integer) {
        memcpy(values, &stored, sizeof(stored));
        return;
    }
    gl_value value = {.normalized = row->kind == PARAMETER_COLOR || row->kind == PARAMETER_FRACTION};
    for (unsigned i = 0; i < row->count; i++) {
        if (is_integer_kind(row->kind))
            gl_value_add(&value, stored.i[i]);
        else
            gl_value_add(&value, stored.f[i]);
    }
    /* ES 1.1 returns enums as they are from its fixed-point queries. */
    gl_value_store(&value, call->type == GL_FIXED && is_integer_kind(row->kind) ? GL_INT : call->type, values);
}

static bool find_read_only(const gl_texture *texture, GLenum name, gl_value *value)
{
    if (name == GL_TEXTURE_RESIDENT)
        gl_value_add(value, GL_TRUE);
    else if (name == GL_TEXTURE_IMMUTABLE_FORMAT)
        gl_value_add(value, texture->immutable_levels != 0);
    else if (name == GL_TEXTURE_IMMUTABLE_LEVELS)
        gl_value_add(value, (texture->original ? texture->original : texture)->immutable_levels);
    else if (name == GL_TEXTURE_VIEW_MIN_LEVEL || name == GL_TEXTURE_VIEW_NUM_LEVELS)
        gl_value_add(value, name == GL_TEXTURE_VIEW_MIN_LEVEL ? texture->range.first_level : texture->range.levels);
    else if (name == GL_TEXTURE_VIEW_MIN_LAYER || name == GL_TEXTURE_VIEW_NUM_LAYERS)
        gl_value_add(value, name == GL_TEXTURE_VIEW_MIN_LAYER ? texture->range.first_layer : texture->range.layers);
    else if (name == GL_TEXTURE_TARGET)
        gl_value_add(value, gl_texture_targets[texture->target].name);
    else if (name == GL_IMAGE_FORMAT_COMPATIBILITY_TYPE)
        gl_value_add(value, GL_IMAGE_FORMAT_COMPATIBILITY_BY_SIZE);
    else if (name == GL_REQUIRED_TEXTURE_IMAGE_UNITS_OES && texture->target == TEXTURE_EXTERNAL)
        gl_value_add(value, 1);
    return value->count != 0;
}

void gl_texture_get_parameter(gl_context *ctx, gl_texture *texture, gl_parameter_call call, void *values)
{
    if (!texture)
        return;
    gl_value value = {0};
    if (gl_knows_enum(ctx, call.name) && find_read_only(texture, call.name, &value)) {
        gl_value_store(&value, call.type, values);
        return;
    }
    const parameter *row = find_parameter(ctx, call.name, false);
    if (row && row->kind == PARAMETER_COLOR && !call.is_pure_integer) {
        gl_query_fragment_color(ctx, texture->parameters.sampling.border.f, 4, &value);
        gl_value_store(&value, call.type, values);
    } else if (row) {
        return_values(&texture->parameters, row, &call, values);
    }
}

void gl_sampler_get_parameter(gl_context *ctx, gl_sampler *sampler, gl_parameter_call call, void *values)
{
    const parameter *row = sampler ? find_parameter(ctx, call.name, true) : NULL;
    if (row)
        return_values(&sampler->sampling, row, &call, values);
}
