#include "gl/legacy/state_uniform.h"

#include <math.h>
#include <stdlib.h>

#include "gl/framebuffer/framebuffer.h"
#include "gl/legacy/fragment.h"
#include "gl/legacy/lighting.h"
#include "gl/legacy/transform.h"

#define MAX_NAME_LENGTH 64

typedef struct state_row state_row;
typedef void state_reader(gl_context *ctx, const state_row *row, unsigned index, float *words);

struct state_row {
    /* With empty brackets where it has an index. */
    const char *name;
    state_reader *read;
    gl_dirty dirty_bits;
    uint8_t size;
    uint16_t index_count;
    /* For the reader: most take an offset in the context, and a stride for the index. */
    uint32_t argument;
    uint32_t stride;
};

/* With these, a gl_matrix_name is the argument of a matrix. MATRIX_COUNT is modelview and projection together. */
enum {
    MATRIX_NAME_MASK = 0xff,
    MATRIX_INVERTED = BIT(8),
    MATRIX_TRANSPOSED = BIT(9),
};

static const float *stored_words(const gl_context *ctx, const state_row *row, unsigned index)
{
    return (const float *)((const char *)ctx + row->argument + (size_t)index * row->stride);
}

static void read_stored(gl_context *ctx, const state_row *row, unsigned index, float *words)
{
    memcpy(words, stored_words(ctx, row, index), row->size * sizeof(float));
}

static void read_fragment_color(gl_context *ctx, const state_row *row, unsigned index, float *words)
{
    gl_read_fragment_color(ctx, stored_words(ctx, row, index), row->size, words);
}

static void read_matrix(gl_context *ctx, const state_row *row, unsigned index, float *words)
{
    unsigned name = row->argument & MATRIX_NAME_MASK;
    gl_matrix matrix;
    if (name == MATRIX_COUNT)
        matrix_multiply(&matrix, gl_top_matrix(ctx, MATRIX_PROJECTION), gl_top_matrix(ctx, MATRIX_MODELVIEW));
    else
        matrix = *gl_top_matrix(ctx, name + index);
    if (row->argument & MATRIX_INVERTED)
        matrix_invert(&matrix, &matrix);
    if (row->argument & MATRIX_TRANSPOSED)
        matrix_transpose(&matrix, &matrix);
    memcpy(words, &matrix, sizeof(matrix));
}

/* For assembly programs. arb.h explains the index. */
static void read_matrix_row(gl_context *ctx, UNUSED const state_row *row, unsigned index, float *words)
{
    _Static_assert((int)ARB_MATRIX_PROGRAM0 == MATRIX_PROGRAM0 && (int)ARB_MATRIX_MODELVIEW_PROJECTION == MATRIX_COUNT,
                   "both number the matrices alike");
    unsigned modifier = index / 4 % 4;
    unsigned argument = index / 16 | (modifier & ARB_MATRIX_INVERTED ? MATRIX_INVERTED : 0) |
                        (modifier & ARB_MATRIX_TRANSPOSED ? MATRIX_TRANSPOSED : 0);
    float matrix[4][4];
    read_matrix(ctx, &(state_row){.argument = argument}, 0, (float *)matrix);
    for (unsigned column = 0; column < 4; column++)
        words[column] = matrix[column][index % 4];
}

static void read_local_parameter(gl_context *ctx, const state_row *row, unsigned index, float *words)
{
    const gl_arb_stage *stage = row->argument == STAGE_VERTEX ? &ctx->arb.vertex : &ctx->arb.fragment;
    memcpy(words, gl_arb_local_parameter(stage, index), sizeof(float[4]));
}

static void read_normal_matrix(gl_context *ctx, UNUSED const state_row *row, UNUSED unsigned index, float *words)
{
    gl_matrix matrix;
    matrix_for_normals(&matrix, gl_top_matrix(ctx, MATRIX_MODELVIEW));
    for (size_t column = 0; column < 3; column++)
        memcpy(&words[3 * column], &matrix.m[4 * column], 3 * sizeof(float));
}

/* GL 2.1, 2.11.3 */
static void read_normal_scale(gl_context *ctx, const state_row *row, unsigned index, float *words)
{
    float matrix[9];
    read_normal_matrix(ctx, row, index, matrix);
    float length = sqrtf(matrix[6] * matrix[6] + matrix[7] * matrix[7] + matrix[8] * matrix[8]);
    words[0] = length > 0 ? 1 / length : 1;
}

static void read_projected_clip_plane(gl_context *ctx, UNUSED const state_row *row, unsigned index, float *words)
{
    gl_matrix inverse;
    matrix_invert(&inverse, gl_top_matrix(ctx, MATRIX_PROJECTION));
    matrix_transform_plane(words, ctx->legacy.transform.clip_planes[index], &inverse);
}

/* The argument chooses near, far, or their difference. */
static void read_depth_range(gl_context *ctx, const state_row *row, UNUSED unsigned index, float *words)
{
    const double *range = ctx->viewport.depth_ranges[0];
    words[0] = row->argument < 2 ? (float)range[row->argument] : (float)range[1] - (float)range[0];
}

/* The one state uniform that is an integer. */
static void read_sample_count(gl_context *ctx, UNUSED const state_row *row, UNUSED unsigned index, float *words)
{
    int32_t count = MAX(gl_draw_setup(ctx)->samples, 1);
    memcpy(words, &count, sizeof(count));
}

static void read_material(gl_context *ctx, const state_row *row, UNUSED unsigned index, float *words)
{
    memcpy(words, gl_material_value(ctx, row->argument), row->size * sizeof(float));
}

static void read_light_product(gl_context *ctx, const state_row *row, unsigned index, float *words)
{
    const gl_light *light = &ctx->legacy.lighting.lights[index];
    const float *const colors[] = {[MATERIAL_AMBIENT] = light->ambient,
                                   [MATERIAL_DIFFUSE] = light->diffuse,
                                   [MATERIAL_SPECULAR] = light->specular};
    const float *material = gl_material_value(ctx, row->argument);
    for (unsigned i = 0; i < 3; i++)
        words[i] = material[i] * colors[row->argument / PIPE_FACE_COUNT][i];
    words[3] = material[3];
}

static void read_scene_color(gl_context *ctx, const state_row *row, UNUSED unsigned index, float *words)
{
    const float *emission = gl_material_value(ctx, MATERIAL_INDEX(MATERIAL_EMISSION, row->argument));
    const float *ambient = gl_material_value(ctx, MATERIAL_INDEX(MATERIAL_AMBIENT, row->argument));
    for (unsigned i = 0; i < 3; i++)
        words[i] = emission[i] + ambient[i] * ctx->legacy.lighting.scene_ambient[i];
    words[3] = gl_material_value(ctx, MATERIAL_INDEX(MATERIAL_DIFFUSE, row->argument))[3];
}

/* A point, or the unit vector towards a directional light. */
static void read_light_position(gl_context *ctx, UNUSED const state_row *row, unsigned index, float *words)
{
    const float *position = ctx->legacy.lighting.lights[index].position;
    for (unsigned i = 0; i < 3; i++)
        words[i] = position[3] != 0 ? position[i] / position[3] : position[i];
    if (position[3] == 0)
        vector_normalize(words);
}

static void read_half_vector(gl_context *ctx, UNUSED const state_row *row, unsigned index, float *words)
{
    memcpy(words, ctx->legacy.lighting.lights[index].position, 3 * sizeof(float));
    vector_normalize(words);
    words[2] += 1;
    vector_normalize(words);
    words[3] = 1;
}

/* The unit direction, and the cosine of the cutoff. */
static void read_spot(gl_context *ctx, UNUSED const state_row *row, unsigned index, float *words)
{
    const gl_light *light = &ctx->legacy.lighting.lights[index];
    memcpy(words, light->spot_direction, sizeof(light->spot_direction));
    vector_normalize(words);
    words[3] = light->spot_cutoff_cosine;
}

static void read_fog_scale(gl_context *ctx, UNUSED const state_row *row, UNUSED unsigned index, float *words)
{
    const gl_fog_state *fog = &ctx->legacy.fog;
    words[0] = 1 / (fog->end - fog->start);
}

static void read_framebuffer_height(gl_context *ctx, UNUSED const state_row *row, UNUSED unsigned index, float *words)
{
    words[0] = (float)gl_draw_setup(ctx)->height;
}

/* clang-format off */
#define MATRIX_ROW(name, brackets, count, argument, dirty) {name brackets, read_matrix, dirty, 16, count, argument, 0}
#define MATRIX_ROWS(name, brackets, count, matrix, dirty)                                                              \
    MATRIX_ROW(name, brackets, count, matrix, dirty),                                                                  \
    MATRIX_ROW(name "Inverse", brackets, count, (matrix) | MATRIX_INVERTED, dirty),                                    \
    MATRIX_ROW(name "Transpose", brackets, count, (matrix) | MATRIX_TRANSPOSED, dirty),                                \
    MATRIX_ROW(name "InverseTranspose", brackets, count, (matrix) | MATRIX_INVERTED | MATRIX_TRANSPOSED, dirty)

#define COMPUTED(name, read, size, count, argument, dirty) {name, read, dirty, size, count, argument, 0}
#define STORED(name, read, size, member, dirty) {name, read, dirty, size, 1, offsetof(gl_context, member), 0}
#define PLAIN(name, size, member) STORED(name, read_stored, size, member, DIRTY_STATE_UNIFORMS)
#define LIGHT(name, size, member)                                                                                      \
    {name, read_stored, DIRTY_LIGHTS, size, GL_LEGACY_LIGHTS,                                                          \
     offsetof(gl_context, legacy.lighting.lights[0].member), sizeof(gl_light)}
#define UNIT(name, read, member, dirty)                                                                                \
    {name, read, dirty, 4, GL_LEGACY_TEXTURE_UNITS,                                                                    \
     offsetof(gl_context, legacy.texture_units[0].member), sizeof(gl_legacy_texture_unit)}
#define PLANE_ROWS(letter, i)                                                                                          \
    UNIT("gl_EyePlane" letter "[]", read_stored, eye_planes[i], DIRTY_STATE_UNIFORMS),                                 \
    UNIT("gl_ObjectPlane" letter "[]", read_stored, object_planes[i], DIRTY_STATE_UNIFORMS)

#define MATERIAL(name, size, property, face)                                                                           \
    COMPUTED(name, read_material, size, 1, MATERIAL_INDEX(property, face), DIRTY_MATERIAL)
#define PRODUCT(name, property, face)                                                                                  \
    COMPUTED(name, read_light_product, 4, GL_LEGACY_LIGHTS, MATERIAL_INDEX(property, face), DIRTY_MATERIAL | DIRTY_LIGHTS)
#define FACE_ROWS(prefix, face)                                                                                        \
    MATERIAL(prefix "Material.emission", 4, MATERIAL_EMISSION, face),                                                  \
    MATERIAL(prefix "Material.ambient", 4, MATERIAL_AMBIENT, face),                                                    \
    MATERIAL(prefix "Material.diffuse", 4, MATERIAL_DIFFUSE, face),                                                    \
    MATERIAL(prefix "Material.specular", 4, MATERIAL_SPECULAR, face),                                                  \
    MATERIAL(prefix "Material.shininess", 1, MATERIAL_SHININESS, face),                                                \
    PRODUCT(prefix "LightProduct[].ambient", MATERIAL_AMBIENT, face),                                                  \
    PRODUCT(prefix "LightProduct[].diffuse", MATERIAL_DIFFUSE, face),                                                  \
    PRODUCT(prefix "LightProduct[].specular", MATERIAL_SPECULAR, face),                                                \
    COMPUTED(prefix "LightModelProduct.sceneColor", read_scene_color, 4, 1, face, DIRTY_MATERIAL | DIRTY_LIGHTS)
/* clang-format on */

/* Whether fragment colours are clamped may depend on the framebuffer. */
#define FRAGMENT_COLOR_BITS (DIRTY_STATE_UNIFORMS | DIRTY_FRAMEBUFFER)

static const state_row rows[] = {
    MATRIX_ROWS("gl_ModelViewProjectionMatrix", "", 1, MATRIX_COUNT, DIRTY_MODELVIEW | DIRTY_PROJECTION),
    MATRIX_ROWS("gl_ModelViewMatrix", "", 1, MATRIX_MODELVIEW, DIRTY_MODELVIEW),
    MATRIX_ROWS("gl_ProjectionMatrix", "", 1, MATRIX_PROJECTION, DIRTY_PROJECTION),
    MATRIX_ROWS("gl_TextureMatrix", "[]", GL_LEGACY_TEXTURE_UNITS, MATRIX_TEXTURE0, DIRTY_OTHER_MATRICES),
    COMPUTED("gl_NormalMatrix", read_normal_matrix, 9, 1, 0, DIRTY_MODELVIEW),
    COMPUTED("gl_NormalScale", read_normal_scale, 1, 1, 0, DIRTY_MODELVIEW),

    COMPUTED("gl_DepthRange.near", read_depth_range, 1, 1, 0, DIRTY_STATE_UNIFORMS),
    COMPUTED("gl_DepthRange.far", read_depth_range, 1, 1, 1, DIRTY_STATE_UNIFORMS),
    COMPUTED("gl_DepthRange.diff", read_depth_range, 1, 1, 2, DIRTY_STATE_UNIFORMS),
    COMPUTED("gl_NumSamples", read_sample_count, 1, 1, 0, DIRTY_FRAMEBUFFER),

    {"gl_ClipPlane[]", read_stored, DIRTY_STATE_UNIFORMS, 4, GL_LEGACY_CLIP_PLANES,
     offsetof(gl_context, legacy.transform.clip_planes), sizeof(float[4])},
    COMPUTED("eka_ProjectedClipPlane[]", read_projected_clip_plane, 4, GL_LEGACY_CLIP_PLANES, 0,
             DIRTY_STATE_UNIFORMS | DIRTY_PROJECTION),

    PLAIN("gl_Point.size", 1, raster.point.size),
    PLAIN("gl_Point.sizeMin", 1, legacy.point.min_size),
    PLAIN("gl_Point.sizeMax", 1, legacy.point.max_size),
    PLAIN("gl_Point.fadeThresholdSize", 1, raster.point.fade_threshold),
    PLAIN("gl_Point.distanceConstantAttenuation", 1, legacy.point.attenuation[0]),
    PLAIN("gl_Point.distanceLinearAttenuation", 1, legacy.point.attenuation[1]),
    PLAIN("gl_Point.distanceQuadraticAttenuation", 1, legacy.point.attenuation[2]),
    PLAIN("eka_PointAttenuation", 3, legacy.point.attenuation),

    FACE_ROWS("gl_Front", PIPE_FACE_FRONT),
    FACE_ROWS("gl_Back", PIPE_FACE_BACK),
    STORED("gl_LightModel.ambient", read_stored, 4, legacy.lighting.scene_ambient, DIRTY_LIGHTS),
    LIGHT("gl_LightSource[].ambient", 4, ambient),
    LIGHT("gl_LightSource[].diffuse", 4, diffuse),
    LIGHT("gl_LightSource[].specular", 4, specular),
    LIGHT("gl_LightSource[].position", 4, position),
    LIGHT("gl_LightSource[].spotDirection", 3, spot_direction),
    LIGHT("gl_LightSource[].spotExponent", 1, spot_exponent),
    LIGHT("gl_LightSource[].spotCutoff", 1, spot_cutoff),
    LIGHT("gl_LightSource[].spotCosCutoff", 1, spot_cutoff_cosine),
    LIGHT("gl_LightSource[].constantAttenuation", 1, attenuation[0]),
    LIGHT("gl_LightSource[].linearAttenuation", 1, attenuation[1]),
    LIGHT("gl_LightSource[].quadraticAttenuation", 1, attenuation[2]),
    LIGHT("eka_LightAttenuation[]", 3, attenuation),
    COMPUTED("gl_LightSource[].halfVector", read_half_vector, 4, GL_LEGACY_LIGHTS, 0, DIRTY_LIGHTS),
    COMPUTED("eka_LightPosition[]", read_light_position, 3, GL_LEGACY_LIGHTS, 0, DIRTY_LIGHTS),
    COMPUTED("eka_LightSpot[]", read_spot, 4, GL_LEGACY_LIGHTS, 0, DIRTY_LIGHTS),

    UNIT("gl_TextureEnvColor[]", read_fragment_color, environment_color, FRAGMENT_COLOR_BITS),
    PLANE_ROWS("S", 0),
    PLANE_ROWS("T", 1),
    PLANE_ROWS("R", 2),
    PLANE_ROWS("Q", 3),

    STORED("gl_Fog.color", read_fragment_color, 4, legacy.fog.color, FRAGMENT_COLOR_BITS),
    PLAIN("gl_Fog.density", 1, legacy.fog.density),
    PLAIN("gl_Fog.start", 1, legacy.fog.start),
    PLAIN("gl_Fog.end", 1, legacy.fog.end),
    COMPUTED("gl_Fog.scale", read_fog_scale, 1, 1, 0, DIRTY_STATE_UNIFORMS),

    COMPUTED("eka_MatrixRow[]", read_matrix_row, 4, ARB_MATRIX_COUNT * 16, 0,
             DIRTY_MODELVIEW | DIRTY_PROJECTION | DIRTY_OTHER_MATRICES),
    COMPUTED("eka_VertexLocal[]", read_local_parameter, 4, ARB_MAX_LOCAL_PARAMETERS, STAGE_VERTEX,
             DIRTY_ARB_PARAMETERS),
    COMPUTED("eka_FragmentLocal[]", read_local_parameter, 4, ARB_MAX_LOCAL_PARAMETERS, STAGE_FRAGMENT,
             DIRTY_ARB_PARAMETERS),
    {"eka_VertexEnv[]", read_stored, DIRTY_ARB_PARAMETERS, 4, ARB_MAX_ENV_PARAMETERS,
     offsetof(gl_context, arb.vertex.env), sizeof(float[4])},
    {"eka_FragmentEnv[]", read_stored, DIRTY_ARB_PARAMETERS, 4, ARB_MAX_ENV_PARAMETERS,
     offsetof(gl_context, arb.fragment.env), sizeof(float[4])},
    {"eka_AtiConstant[]", read_stored, DIRTY_ARB_PARAMETERS, 4, ATI_CONSTANTS, offsetof(gl_context, arb.ati.constants),
     sizeof(float[4])},

    STORED("eka_AlphaReference", read_fragment_color, 1, legacy.alpha_test.reference, FRAGMENT_COLOR_BITS),
    PLAIN("eka_PolygonStipple", GL_LEGACY_STIPPLE_SIZE, legacy.polygon_stipple),
    COMPUTED("eka_FramebufferHeight", read_framebuffer_height, 1, 1, 0, DIRTY_FRAMEBUFFER),
};

bool gl_state_uniform_find(const char *name, gl_state_uniform *uniform)
{
    char pattern[MAX_NAME_LENGTH];
    size_t length = strlen(name);
    if (length >= sizeof(pattern))
        return false;
    memcpy(pattern, name, length + 1);

    unsigned long index = 0;
    char *bracket = strchr(pattern, '[');
    if (bracket) {
        char *rest;
        index = strtoul(bracket + 1, &rest, 10);
        memmove(bracket + 1, rest, strlen(rest) + 1);
    }
    for (size_t row = 0; row < ARRAY_SIZE(rows); row++) {
        if (strcmp(rows[row].name, pattern) == 0) {
            *uniform = (gl_state_uniform){.row = row, .index = index};
            return index < rows[row].index_count;
        }
    }
    return false;
}

unsigned gl_state_uniform_size(gl_state_uniform uniform)
{
    return rows[uniform.row].size;
}

uint64_t gl_state_uniform_dirty_bits(gl_state_uniform uniform)
{
    return rows[uniform.row].dirty_bits;
}

void gl_state_uniform_read(gl_context *ctx, gl_state_uniform uniform, float *words)
{
    const state_row *row = &rows[uniform.row];
    row->read(ctx, row, uniform.index, words);
}
