#include "gl/legacy/lighting.h"

#include "gl/legacy/commands.h"
#include "gl/legacy/display_list.h"
#include "gl/legacy/immediate.h"
#include "gl/legacy/transform.h"

#define BOTH_FACES(property)                                                                                           \
    (BIT(MATERIAL_INDEX(property, PIPE_FACE_FRONT)) | BIT(MATERIAL_INDEX(property, PIPE_FACE_BACK)))

static bool is_exponent(float value)
{
    return value >= 0 && value <= GL_LEGACY_MAX_EXPONENT;
}

static bool is_cutoff(float value)
{
    return (value >= 0 && value <= 90) || value == UNIFORM_LIGHT_CUTOFF;
}

static const gl_parameter light_parameters[] = {
    {GL_AMBIENT, PARAMETER_COLOR, offsetof(gl_light, ambient), .count = 4},
    {GL_DIFFUSE, PARAMETER_COLOR, offsetof(gl_light, diffuse), .count = 4},
    {GL_SPECULAR, PARAMETER_COLOR, offsetof(gl_light, specular), .count = 4},
    {GL_POSITION, PARAMETER_NUMBER, offsetof(gl_light, position), .count = 4},
    {GL_SPOT_DIRECTION, PARAMETER_NUMBER, offsetof(gl_light, spot_direction), .count = 3},
    {GL_SPOT_EXPONENT, PARAMETER_NUMBER, offsetof(gl_light, spot_exponent), 1, .accepts = is_exponent},
    {GL_SPOT_CUTOFF, PARAMETER_NUMBER, offsetof(gl_light, spot_cutoff), 1, .accepts = is_cutoff},
    {GL_CONSTANT_ATTENUATION, PARAMETER_NUMBER, offsetof(gl_light, attenuation[0]), 1, .accepts = gl_is_not_negative},
    {GL_LINEAR_ATTENUATION, PARAMETER_NUMBER, offsetof(gl_light, attenuation[1]), 1, .accepts = gl_is_not_negative},
    {GL_QUADRATIC_ATTENUATION, PARAMETER_NUMBER, offsetof(gl_light, attenuation[2]), 1, .accepts = gl_is_not_negative},
    {0},
};

static const gl_parameter model_parameters[] = {
    {GL_LIGHT_MODEL_AMBIENT, PARAMETER_COLOR, offsetof(gl_lighting_state, scene_ambient), .count = 4},
    {GL_LIGHT_MODEL_LOCAL_VIEWER, PARAMETER_BOOL, offsetof(gl_lighting_state, local_viewer), .count = 1},
    {GL_LIGHT_MODEL_TWO_SIDE, PARAMETER_BOOL, offsetof(gl_lighting_state, two_side), .count = 1},
    {GL_LIGHT_MODEL_COLOR_CONTROL, PARAMETER_ENUM, offsetof(gl_lighting_state, color_control), 1,
     PARAMETER_CHOICES(GL_SINGLE_COLOR, GL_SEPARATE_SPECULAR_COLOR)},
    {0},
};

/* Each describes a lone color_value. */
static const gl_parameter material_parameters[MATERIAL_PROPERTY_COUNT] = {
    [MATERIAL_EMISSION] = {GL_EMISSION, PARAMETER_COLOR, .count = 4},
    [MATERIAL_AMBIENT] = {GL_AMBIENT, PARAMETER_COLOR, .count = 4},
    [MATERIAL_DIFFUSE] = {GL_DIFFUSE, PARAMETER_COLOR, .count = 4},
    [MATERIAL_SPECULAR] = {GL_SPECULAR, PARAMETER_COLOR, .count = 4},
    [MATERIAL_SHININESS] = {GL_SHININESS, PARAMETER_NUMBER, .count = 1},
    [MATERIAL_COLOR_INDEXES] = {GL_COLOR_INDEXES, PARAMETER_NUMBER, .count = 3},
};

void gl_lighting_init(gl_context *ctx)
{
    gl_lighting_state *lighting = &ctx->legacy.lighting;
    *lighting = (gl_lighting_state){
        .scene_ambient = {0.2f, 0.2f, 0.2f, 1},
        .color_control = GL_SINGLE_COLOR,
        .shade_model = GL_SMOOTH,
        .color_material_face = GL_FRONT_AND_BACK,
        .color_material_mode = GL_AMBIENT_AND_DIFFUSE,
        .clamp_vertex_color = gl_has_fixed_function(ctx),
    };
    for (unsigned i = 0; i < GL_LEGACY_LIGHTS; i++) {
        float brightness = i == 0 ? 1 : 0;
        lighting->lights[i] = (gl_light){
            .ambient = {0, 0, 0, 1},
            .diffuse = {brightness, brightness, brightness, 1},
            .specular = {brightness, brightness, brightness, 1},
            .position = {0, 0, 1, 0},
            .spot_direction = {0, 0, -1},
            .spot_cutoff = UNIFORM_LIGHT_CUTOFF,
            .spot_cutoff_cosine = -1,
            .attenuation = {1, 0, 0},
        };
    }
    color_value *materials = &ctx->legacy.current[CURRENT_MATERIAL0];
    for (unsigned face = 0; face < PIPE_FACE_COUNT; face++) {
        materials[MATERIAL_INDEX(MATERIAL_AMBIENT, face)] = (color_value){.f = {0.2f, 0.2f, 0.2f, 1}};
        materials[MATERIAL_INDEX(MATERIAL_DIFFUSE, face)] = (color_value){.f = {0.8f, 0.8f, 0.8f, 1}};
        materials[MATERIAL_INDEX(MATERIAL_COLOR_INDEXES, face)] = (color_value){.f = {0, 1, 1, 1}};
    }
}

static gl_light *find_light(gl_context *ctx, GLenum light)
{
    if (light - GL_LIGHT0 < GL_LEGACY_LIGHTS)
        return &ctx->legacy.lighting.lights[light - GL_LIGHT0];
    gl_error_enum(ctx, light, "a light");
    return NULL;
}

void gl_set_light(gl_context *ctx, GLenum light_name, GLenum name, gl_arguments arguments)
{
    gl_light *light = find_light(ctx, light_name);
    if (!light || !gl_parameter_set(ctx, gl_parameter_find(ctx, light_parameters, name), light, arguments))
        return;
    const gl_matrix *modelview = gl_top_matrix(ctx, MATRIX_MODELVIEW);
    if (name == GL_POSITION) {
        matrix_transform_point(light->position, modelview, light->position);
    } else if (name == GL_SPOT_DIRECTION) {
        float direction[4] = {light->spot_direction[0], light->spot_direction[1], light->spot_direction[2], 0};
        matrix_transform_point(direction, modelview, direction);
        memcpy(light->spot_direction, direction, sizeof(light->spot_direction));
    } else if (name == GL_SPOT_CUTOFF) {
        double sine;
        double cosine;
        sine_cosine_of_degrees(light->spot_cutoff, &sine, &cosine);
        light->spot_cutoff_cosine = (float)cosine;
    }
    ctx->dirty |= DIRTY_LIGHTS | DIRTY_VERTEX_KEY;
}

void gl_get_light(gl_context *ctx, GLenum light_name, GLenum name, GLenum type, void *destination)
{
    const gl_light *light = find_light(ctx, light_name);
    if (light)
        gl_parameter_get(gl_parameter_find(ctx, light_parameters, name), light, type, destination);
}

void gl_set_light_model(gl_context *ctx, GLenum name, gl_arguments arguments)
{
    if (gl_parameter_set(ctx, gl_parameter_find(ctx, model_parameters, name), &ctx->legacy.lighting, arguments))
        ctx->dirty |= DIRTY_LIGHTS | DIRTY_VERTEX_KEY | DIRTY_FRAGMENT_KEY;
}

void gl_shade_model(gl_context *ctx, GLenum mode)
{
    if (mode != GL_FLAT && mode != GL_SMOOTH) {
        gl_error_enum(ctx, mode, "a shade model");
        return;
    }
    ctx->legacy.lighting.shade_model = mode;
    ctx->dirty |= DIRTY_FRAGMENT_KEY;
}

/* A bit for each MATERIAL_INDEX that the enums name: none if either is bad. */
static uint32_t named_materials(GLenum face, GLenum name)
{
    const uint32_t front_faces = 0x5555;
    uint32_t materials =
        name == GL_AMBIENT_AND_DIFFUSE ? BOTH_FACES(MATERIAL_AMBIENT) | BOTH_FACES(MATERIAL_DIFFUSE) : 0;
    for (unsigned property = 0; property < MATERIAL_PROPERTY_COUNT; property++) {
        if (material_parameters[property].name == name)
            materials = BOTH_FACES(property);
    }
    if (face == GL_FRONT || face == GL_BACK)
        return materials & (face == GL_FRONT ? front_faces : ~front_faces);
    return face == GL_FRONT_AND_BACK ? materials : 0;
}

static const gl_parameter *first_parameter(uint32_t materials)
{
    return &material_parameters[__builtin_ctz(materials) / PIPE_FACE_COUNT];
}

uint32_t gl_tracked_materials(const gl_context *ctx)
{
    const gl_lighting_state *lighting = &ctx->legacy.lighting;
    return lighting->color_material ? named_materials(lighting->color_material_face, lighting->color_material_mode) : 0;
}

void gl_latch_tracked_materials(gl_context *ctx)
{
    bits_foreach (index, gl_tracked_materials(ctx))
        ctx->legacy.current[CURRENT_MATERIAL0 + index] = ctx->legacy.current[ATTRIBUTE_COLOR0];
}

void gl_color_material(gl_context *ctx, GLenum face, GLenum mode)
{
    uint32_t materials = named_materials(face, mode);
    if (!materials || first_parameter(materials)->kind != PARAMETER_COLOR) {
        gl_error(ctx, GL_INVALID_ENUM, "face 0x%04x and mode 0x%04x name no colour of a material", face, mode);
        return;
    }
    gl_latch_tracked_materials(ctx);
    ctx->legacy.lighting.color_material_face = face;
    ctx->legacy.lighting.color_material_mode = mode;
    ctx->dirty |= DIRTY_MATERIAL | DIRTY_VERTEX_KEY;
}

void gl_set_material(gl_context *ctx, GLenum face, GLenum name, gl_arguments arguments)
{
    uint32_t materials = named_materials(face, name);
    if (gl_is_es(ctx) && (face != GL_FRONT_AND_BACK || name == GL_COLOR_INDEXES))
        materials = 0;
    if (!materials) {
        gl_listable_error(ctx, GL_INVALID_ENUM, "the face and the parameter name nothing that this call sets");
        return;
    }
    const gl_parameter *parameter = first_parameter(materials);
    float values[4] = {0, 0, 0, 1};
    /* Programs get away with giving a colour as one number, which is its red. */
    gl_arguments_to_floats(arguments, arguments.is_vector ? parameter->count : 1, parameter->kind == PARAMETER_COLOR,
                           values);
    if (name == GL_SHININESS && !is_exponent(values[0])) {
        gl_listable_error(ctx, GL_INVALID_VALUE, "the shininess is not between 0 and 128");
        return;
    }
    bits_foreach (index, materials)
        gl_set_watched_value(ctx, CURRENT_MATERIAL0 + index, gl_vec4_load(values));
}

void gl_get_material(gl_context *ctx, GLenum face, GLenum name, GLenum type, void *destination)
{
    uint32_t materials = named_materials(face, name);
    if (!is_power_of_two(materials) || !gl_knows_enum(ctx, name)) {
        gl_error(ctx, GL_INVALID_ENUM, "face 0x%04x and parameter 0x%04x do not name one material value", face, name);
        return;
    }
    gl_parameter_get(first_parameter(materials), gl_material_value(ctx, __builtin_ctz(materials)), type, destination);
}
