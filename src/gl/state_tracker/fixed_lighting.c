/*
 * Vertex lighting as NIR (GL 2.1, 2.14.1).
 *
 * The light that reaches each face is summed first, and multiplied by the material once. So it costs the same whether
 * a material is constant, follows the colour or comes with each vertex. Sums of constants are kept apart from the
 * rest, so that a driver computes them once for each draw.
 */
#include "gl/state_tracker/shader_builder.h"

typedef struct lighting {
    st_builder *builder;
    const st_lighting_key *key;
    st_vector eye_position;
    st_vector normal;
    unsigned face_count;
    /* Each sum has no components until something is added to it. */
    st_vector constant_ambient;
    st_vector attenuated_ambient;
    st_vector diffuse[PIPE_FACE_COUNT];
    st_vector specular[PIPE_FACE_COUNT];
} lighting;

/* How one light reaches the vertex. */
typedef struct light_ray {
    /* A unit vector towards the light. */
    st_vector direction;
    /* By distance and spotlight together; NULL for none. */
    nir_value *attenuation;
} light_ray;

static void accumulate(nir_builder *b, st_vector *sum, st_vector term)
{
    if (term.c[0])
        *sum = sum->c[0] ? st_add(b, *sum, term) : st_xyz(term);
}

static nir_value *attenuate(nir_builder *b, nir_value *value, nir_value *attenuation)
{
    return attenuation ? nir_fmul(b, value, attenuation) : value;
}

static st_vector material(const lighting *sum, gl_material_property property, pipe_face face)
{
    static const char *const names[][PIPE_FACE_COUNT] = {
        [MATERIAL_EMISSION] = {"gl_FrontMaterial.emission", "gl_BackMaterial.emission"},
        [MATERIAL_AMBIENT] = {"gl_FrontMaterial.ambient", "gl_BackMaterial.ambient"},
        [MATERIAL_DIFFUSE] = {"gl_FrontMaterial.diffuse", "gl_BackMaterial.diffuse"},
        [MATERIAL_SPECULAR] = {"gl_FrontMaterial.specular", "gl_BackMaterial.specular"},
        [MATERIAL_SHININESS] = {"gl_FrontMaterial.shininess", "gl_BackMaterial.shininess"},
    };
    unsigned index = MATERIAL_INDEX(property, face);
    if (sum->key->tracked_materials & BIT(index))
        return st_load_inputs(sum->builder->b, ATTRIBUTE_COLOR0);
    if (sum->key->vertex_materials & BIT(index))
        return st_load_inputs(sum->builder->b, ATTRIBUTE_GENERIC0 + index);
    return st_load_state(sum->builder, names[property][face], 0);
}

/* A base below zero counts as zero, and zero to the power of zero is 1. */
static nir_value *clamped_power(nir_builder *b, nir_value *base, nir_value *exponent)
{
    nir_value *zero = nir_imm_float(b, 0);
    nir_value *of_zero = nir_b2f(b, nir_feq(b, exponent, zero), 32);
    nir_value *power = nir_fexp2(b, nir_fmul(b, nir_flog2(b, base), exponent));
    return nir_select(b, nir_flt(b, zero, base), power, of_zero);
}

static nir_value *spot_factor(const lighting *sum, unsigned light, st_vector direction)
{
    nir_builder *b = sum->builder->b;
    st_vector spot = st_load_state(sum->builder, "eka_LightSpot[]", light);
    nir_value *exponent = st_load_state(sum->builder, "gl_LightSource[].spotExponent", light).c[0];
    nir_value *cosine = nir_fneg(b, st_dot(b, direction, spot));
    return nir_select(b, nir_fge(b, cosine, spot.c[3]), clamped_power(b, cosine, exponent), nir_imm_float(b, 0));
}

static light_ray trace_light(const lighting *sum, unsigned light)
{
    nir_builder *b = sum->builder->b;
    light_ray ray = {.direction = st_load_state(sum->builder, "eka_LightPosition[]", light)};
    if (sum->key->positional & BIT(light)) {
        nir_value *w = sum->eye_position.c[3];
        st_vector offset = st_subtract(b, st_scale(b, ray.direction, w), sum->eye_position);
        ray.direction = st_normalize(b, offset);
        if (sum->key->attenuated & BIT(light)) {
            nir_value *one = nir_imm_float(b, 1);
            nir_value *distance = nir_fdiv(b, st_dot(b, offset, ray.direction), w);
            st_vector powers = {{one, distance, nir_fmul(b, distance, distance)}};
            st_vector factors = st_load_state(sum->builder, "eka_LightAttenuation[]", light);
            ray.attenuation = nir_fdiv(b, one, st_dot(b, factors, powers));
        }
    }
    if (sum->key->spot & BIT(light))
        ray.attenuation = attenuate(b, spot_factor(sum, light, ray.direction), ray.attenuation);
    return ray;
}

static st_vector half_vector(const lighting *sum, st_vector direction)
{
    nir_builder *b = sum->builder->b;
    if (sum->key->local_viewer)
        direction = st_subtract(b, direction, st_normalize(b, st_xyz(sum->eye_position)));
    else
        direction.c[2] = nir_fadd(b, direction.c[2], nir_imm_float(b, 1));
    return st_normalize(b, direction);
}

/* A light reaches only one face, so both share one power. */
static void add_highlight(lighting *sum, unsigned light, const light_ray *ray, nir_value *incidence)
{
    nir_builder *b = sum->builder->b;
    nir_value *zero = nir_imm_float(b, 0);
    nir_value *is_lit[PIPE_FACE_COUNT] = {nir_flt(b, zero, incidence), nir_flt(b, incidence, zero)};
    nir_value *alignment = st_dot(b, sum->normal, half_vector(sum, ray->direction));
    nir_value *shininess = material(sum, MATERIAL_SHININESS, PIPE_FACE_FRONT).c[0];
    if (sum->key->two_side) {
        nir_value *back_shininess = material(sum, MATERIAL_SHININESS, PIPE_FACE_BACK).c[0];
        alignment = nir_select(b, is_lit[PIPE_FACE_FRONT], alignment, nir_fneg(b, alignment));
        shininess = nir_select(b, is_lit[PIPE_FACE_FRONT], shininess, back_shininess);
    }
    nir_value *highlight = attenuate(b, clamped_power(b, alignment, shininess), ray->attenuation);

    st_vector color = st_load_state(sum->builder, "gl_LightSource[].specular", light);
    for (unsigned face = 0; face < sum->face_count; face++)
        accumulate(b, &sum->specular[face], st_scale(b, color, nir_select(b, is_lit[face], highlight, zero)));
}

static void add_light(lighting *sum, unsigned light)
{
    nir_builder *b = sum->builder->b;
    light_ray ray = trace_light(sum, light);

    st_vector ambient = st_load_state(sum->builder, "gl_LightSource[].ambient", light);
    if (ray.attenuation)
        accumulate(b, &sum->attenuated_ambient, st_scale(b, ambient, ray.attenuation));
    else
        accumulate(b, &sum->constant_ambient, ambient);

    st_vector diffuse = st_load_state(sum->builder, "gl_LightSource[].diffuse", light);
    nir_value *incidence = st_dot(b, sum->normal, ray.direction);
    for (unsigned face = 0; face < sum->face_count; face++) {
        nir_value *facing = face == PIPE_FACE_FRONT ? incidence : nir_fneg(b, incidence);
        nir_value *strength = attenuate(b, nir_fmax(b, facing, nir_imm_float(b, 0)), ray.attenuation);
        accumulate(b, &sum->diffuse[face], st_scale(b, diffuse, strength));
    }
    if (sum->key->specular & BIT(light))
        add_highlight(sum, light, &ray, incidence);
}

static void light_face(const lighting *sum, pipe_face face, st_vector *primary, st_vector *secondary)
{
    nir_builder *b = sum->builder->b;
    st_vector ambient = sum->constant_ambient;
    accumulate(b, &ambient, sum->attenuated_ambient);
    st_vector diffuse_material = material(sum, MATERIAL_DIFFUSE, face);

    *primary = st_xyz(material(sum, MATERIAL_EMISSION, face));
    accumulate(b, primary, st_multiply(b, ambient, material(sum, MATERIAL_AMBIENT, face)));
    accumulate(b, primary, st_multiply(b, sum->diffuse[face], diffuse_material));
    if (sum->key->specular) {
        st_vector specular = st_multiply(b, sum->specular[face], material(sum, MATERIAL_SPECULAR, face));
        accumulate(b, sum->key->separate_specular ? secondary : primary, specular);
    }
    primary->c[3] = diffuse_material.c[3];

    if (!secondary->c[0])
        *secondary = st_splat(nir_imm_float(b, 0));
    secondary->c[3] = nir_imm_float(b, 1);
}

void st_build_lighting(st_builder *builder, const st_lighting_key *key, st_vector eye_position, st_vector normal,
                       st_vector *outputs)
{
    lighting sum = {
        .builder = builder,
        .key = key,
        .eye_position = eye_position,
        .normal = normal,
        .face_count = key->two_side ? PIPE_FACE_COUNT : 1,
        .constant_ambient = st_xyz(st_load_state(builder, "gl_LightModel.ambient", 0)),
    };
    bits_foreach (light, key->lights)
        add_light(&sum, light);
    light_face(&sum, PIPE_FACE_FRONT, &outputs[VARYING_COLOR0], &outputs[VARYING_COLOR1]);
    if (key->two_side)
        light_face(&sum, PIPE_FACE_BACK, &outputs[VARYING_BACK_COLOR0], &outputs[VARYING_BACK_COLOR1]);
}
