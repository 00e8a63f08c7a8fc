/* The fixed-function vertex stage as NIR (GL 2.1, 2.11 to 2.14). What no output needs is left to dead code removal. */
#include "gl/state_tracker/shader_builder.h"

typedef struct vertex_values {
    st_vector position;
    st_vector eye_position;
    st_vector eye_normal;
} vertex_values;

static bool uses_texgen_modes(const st_fixed_vertex_key *key, unsigned modes)
{
    bits_foreach (unit, key->texcoords) {
        for (unsigned i = 0; i < 4; i++) {
            if (modes & BIT(key->texgen[unit][i]))
                return true;
        }
    }
    return false;
}

/* Unused code would go later anyway, but each draw would still fill in the state that it read. */
static bool needs_eye_position(const st_fixed_vertex_key *key)
{
    return key->lighting.positional || key->lighting.local_viewer || key->clip_vertex || key->point_size_attenuated ||
           key->fog_source > FOG_SOURCE_ATTRIBUTE ||
           uses_texgen_modes(key, BIT(TEXGEN_EYE_LINEAR) | BIT(TEXGEN_SPHERE_MAP) | BIT(TEXGEN_REFLECTION_MAP));
}

static bool needs_eye_normal(const st_fixed_vertex_key *key)
{
    return key->lighting.lights ||
           uses_texgen_modes(key, BIT(TEXGEN_NORMAL_MAP) | BIT(TEXGEN_SPHERE_MAP) | BIT(TEXGEN_REFLECTION_MAP));
}

static st_vector eye_normal(st_builder *builder, const st_fixed_vertex_key *key)
{
    nir_builder *b = builder->b;
    st_vector normal = st_transform(builder, "gl_NormalMatrix", 0, st_load_inputs(b, ATTRIBUTE_NORMAL));
    if (key->normalize)
        return st_normalize(b, normal);
    if (key->rescale_normal)
        return st_scale(b, normal, st_load_state(builder, "gl_NormalScale", 0).c[0]);
    return normal;
}

static nir_value *eye_distance(nir_builder *b, const vertex_values *vertex)
{
    return nir_fsqrt(b, st_dot(b, st_xyz(vertex->eye_position), vertex->eye_position));
}

static st_vector reflection(nir_builder *b, const vertex_values *vertex)
{
    st_vector incident = st_normalize(b, st_xyz(vertex->eye_position));
    nir_value *along_normal = st_dot(b, incident, vertex->eye_normal);
    return st_subtract(b, incident, st_scale(b, vertex->eye_normal, nir_fadd(b, along_normal, along_normal)));
}

static nir_value *sphere_map(nir_builder *b, const vertex_values *vertex, unsigned coordinate)
{
    st_vector halfway = reflection(b, vertex);
    halfway.c[2] = nir_fadd(b, halfway.c[2], nir_imm_float(b, 1));
    nir_value *half = nir_imm_float(b, 0.5f);
    return nir_fadd(b, nir_fmul(b, st_normalize(b, halfway).c[coordinate], half), half);
}

static nir_value *generate_coordinate(st_builder *builder, const vertex_values *vertex, st_texgen_mode mode,
                                      unsigned unit, unsigned coordinate)
{
    static const char *const object_planes[] = {"gl_ObjectPlaneS[]", "gl_ObjectPlaneT[]", "gl_ObjectPlaneR[]",
                                                "gl_ObjectPlaneQ[]"};
    static const char *const eye_planes[] = {"gl_EyePlaneS[]", "gl_EyePlaneT[]", "gl_EyePlaneR[]", "gl_EyePlaneQ[]"};
    nir_builder *b = builder->b;
    switch (mode) {
    case TEXGEN_OBJECT_LINEAR:
        return st_dot(b, st_load_state(builder, object_planes[coordinate], unit), vertex->position);
    case TEXGEN_EYE_LINEAR:
        return st_dot(b, st_load_state(builder, eye_planes[coordinate], unit), vertex->eye_position);
    case TEXGEN_SPHERE_MAP:
        return sphere_map(b, vertex, coordinate);
    case TEXGEN_REFLECTION_MAP:
        return reflection(b, vertex).c[coordinate];
    case TEXGEN_NORMAL_MAP:
        return vertex->eye_normal.c[coordinate];
    case TEXGEN_OFF:
        break;
    }
    return nir_load_input(b, (nir_io){.slot = ATTRIBUTE_TEXCOORD0 + unit, .component = coordinate});
}

static st_vector texture_coordinates(st_builder *builder, const st_fixed_vertex_key *key, const vertex_values *vertex,
                                     unsigned unit)
{
    st_vector coordinates;
    for (unsigned i = 0; i < 4; i++)
        coordinates.c[i] = generate_coordinate(builder, vertex, key->texgen[unit][i], unit, i);
    if (key->transformed_texcoords & BIT(unit))
        return st_transform(builder, "gl_TextureMatrix[]", unit, coordinates);
    return coordinates;
}

static nir_value *fog_coordinate(nir_builder *b, st_fog_source source, const vertex_values *vertex)
{
    switch (source) {
    case FOG_SOURCE_ATTRIBUTE:
        return nir_load_input(b, (nir_io){.slot = ATTRIBUTE_FOG});
    case FOG_SOURCE_EYE_PLANE:
        return vertex->eye_position.c[2];
    case FOG_SOURCE_EYE_PLANE_ABSOLUTE:
        return nir_fabs(b, vertex->eye_position.c[2]);
    case FOG_SOURCE_EYE_RADIAL:
        return eye_distance(b, vertex);
    case FOG_SOURCE_NONE:
        break;
    }
    return NULL;
}

/* GL 2.1, 3.3. The distance is taken from the eye plane, as ES 1.1 allows and programs expect. */
static nir_value *point_size(st_builder *builder, const st_fixed_vertex_key *key, const vertex_values *vertex)
{
    nir_builder *b = builder->b;
    nir_value *size = key->point_size_from_array ? nir_load_input(b, (nir_io){.slot = ATTRIBUTE_POINT_SIZE})
                                                 : st_load_state(builder, "gl_Point.size", 0).c[0];
    if (key->point_size_attenuated) {
        nir_value *distance = nir_fabs(b, vertex->eye_position.c[2]);
        st_vector powers = {{nir_imm_float(b, 1), distance, nir_fmul(b, distance, distance)}};
        size = nir_fmul(b, size, nir_frsq(b, st_dot(b, st_load_state(builder, "eka_PointAttenuation", 0), powers)));
    }
    size = nir_fmax(b, size, st_load_state(builder, "gl_Point.sizeMin", 0).c[0]);
    return nir_fmin(b, size, st_load_state(builder, "gl_Point.sizeMax", 0).c[0]);
}

void st_build_fixed_vertex(st_builder *builder, const st_fixed_vertex_key *key)
{
    nir_builder *b = builder->b;
    vertex_values vertex = {.position = st_load_inputs(b, ATTRIBUTE_POSITION)};
    st_vector outputs[VARYING_GENERIC0] = {0};
    outputs[VARYING_POSITION] = st_transform(builder, "gl_ModelViewProjectionMatrix", 0, vertex.position);
    if (needs_eye_position(key))
        vertex.eye_position = st_transform(builder, "gl_ModelViewMatrix", 0, vertex.position);
    if (needs_eye_normal(key))
        vertex.eye_normal = eye_normal(builder, key);

    if (key->clip_vertex)
        outputs[VARYING_CLIP_VERTEX] = vertex.eye_position;
    if (key->point_size_attenuated || key->point_size_from_array)
        outputs[VARYING_POINT_SIZE].c[0] = point_size(builder, key, &vertex);
    outputs[VARYING_FOG].c[0] = fog_coordinate(b, key->fog_source, &vertex);
    bits_foreach (unit, key->texcoords)
        outputs[VARYING_TEXCOORD0 + unit] = texture_coordinates(builder, key, &vertex, unit);
    if (key->lighting.enabled) {
        st_build_lighting(builder, &key->lighting, vertex.eye_position, vertex.eye_normal, outputs);
    } else {
        bits_foreach (color, key->colors)
            outputs[VARYING_COLOR0 + color] = st_load_inputs(b, ATTRIBUTE_COLOR0 + color);
    }

    for (unsigned slot = 0; slot < ARRAY_SIZE(outputs); slot++)
        st_store_outputs(b, slot, outputs[slot]);
}
