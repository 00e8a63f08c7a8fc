/* Gathers the keys of a context that has fixed function. What a shader does not use stays out of its key. */
#include "gl/draw/draw.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/legacy/fragment.h"
#include "gl/legacy/lighting.h"
#include "gl/state_tracker/shader_builder.h"
#include "gl/state_tracker/state_tracker.h"
#include "gl/state_tracker/variant.h"
#include "pipe/primitive.h"

#define SLOT_RANGE(first, count) (low_bits(count) << (first))
#define COLOR_SLOTS SLOT_RANGE(VARYING_COLOR0, 4)
#define FED_BACK_SLOTS (BIT64(VARYING_COLOR0) | BIT64(VARYING_BACK_COLOR0) | BIT64(VARYING_TEXCOORD0))
#define RASTER_POSITION_SLOTS                                                                                          \
    (SLOT_RANGE(VARYING_COLOR0, 2) | BIT64(VARYING_FOG) | SLOT_RANGE(VARYING_TEXCOORD0, GL_LEGACY_TEXTURE_UNITS))

static const nir_shader *program_shader(const gl_context *ctx, shader_stage stage)
{
    const gl_executable *executable = st_stage_executable(ctx, stage);
    return executable ? executable->linked->stages[stage].shader : NULL;
}

static primitive_mode assembled_class(const gl_context *ctx)
{
    shader_stage last = gl_last_vertex_stage(&ctx->program);
    return last == STAGE_VERTEX ? ctx->st->primitive_class : shaded_primitive_class(program_shader(ctx, last));
}

/* Whether polygons are drawn, and a face that is not culled has this mode. */
static bool draws_polygons_as(const gl_context *ctx, GLenum mode)
{
    const gl_polygon_state *polygon = &ctx->raster.polygon;
    bool front = polygon->modes[PIPE_FACE_FRONT] == mode && (!polygon->cull || polygon->cull_face == GL_BACK);
    bool back = polygon->modes[PIPE_FACE_BACK] == mode && (!polygon->cull || polygon->cull_face == GL_FRONT);
    return (front || back) && assembled_class(ctx) == PRIMITIVE_TRIANGLES;
}

static bool draws_some_points(const gl_context *ctx)
{
    return assembled_class(ctx) == PRIMITIVE_POINTS || draws_polygons_as(ctx, GL_POINT);
}

static bool draws_only_points(const gl_context *ctx)
{
    return draws_some_points(ctx) && !draws_polygons_as(ctx, GL_FILL) && !draws_polygons_as(ctx, GL_LINE);
}

static bool draws_only_lines(const gl_context *ctx)
{
    return assembled_class(ctx) == PRIMITIVE_LINES ||
           (draws_polygons_as(ctx, GL_LINE) && !draws_polygons_as(ctx, GL_FILL) && !draws_polygons_as(ctx, GL_POINT));
}

static uint8_t two_sided_colors(const gl_context *ctx)
{
    const nir_shader *last = program_shader(ctx, gl_last_vertex_stage(&ctx->program));
    const gl_lighting_state *lighting = &ctx->legacy.lighting;
    const unsigned both = ST_PRIMARY_COLOR | ST_SECONDARY_COLOR;
    if (assembled_class(ctx) != PRIMITIVE_TRIANGLES)
        return 0;
    if (last)
        return ctx->legacy.program_two_side ? last->usage.output_slots >> VARYING_BACK_COLOR0 & both : 0;
    return lighting->enabled && lighting->two_side ? both : 0;
}

static bool fogs_by_plane_distance(const gl_context *ctx)
{
    const gl_fog_state *fog = &ctx->legacy.fog;
    return fog->coordinate_source == GL_FRAGMENT_DEPTH && fog->distance_mode == GL_EYE_PLANE_ABSOLUTE_NV;
}

/* The distance from the eye plane is not linear across that plane, so generated stages pass it on with its sign. */
static bool fog_coordinate_is_signed(const gl_context *ctx)
{
    return fogs_by_plane_distance(ctx) && !st_stage_executable(ctx, STAGE_VERTEX) &&
           !st_stage_executable(ctx, STAGE_FRAGMENT);
}

static void add_fog(const gl_context *ctx, st_variant_key *key)
{
    const gl_fog_state *fog = &ctx->legacy.fog;
    if (!fog->enabled)
        return;
    key->fog_mode = fog->mode == GL_LINEAR ? FOG_LINEAR : fog->mode == GL_EXP ? FOG_EXP : FOG_EXP2;
    key->fog_coordinate_is_signed = fog_coordinate_is_signed(ctx);
}

st_smoothing st_find_smoothing(gl_context *ctx)
{
    const gl_raster_state *raster = &ctx->raster;
    st_smoothing smoothing = SMOOTH_NOTHING;
    if (raster->point.smooth && !raster->point.sprite && draws_only_points(ctx))
        smoothing = SMOOTH_POINTS;
    if (raster->line.smooth && draws_only_lines(ctx))
        smoothing = SMOOTH_LINES;
    if (!smoothing || gl_draw_setup(ctx)->integer_mask || (ctx->multisample.enabled && gl_draw_setup(ctx)->samples))
        return SMOOTH_NOTHING;
    return smoothing;
}

static void add_sprite_state(const gl_context *ctx, uint64_t inputs, st_variant_key *key)
{
    if (!ctx->raster.point.sprite || !draws_only_points(ctx))
        return;
    for (unsigned unit = 0; unit < GL_LEGACY_TEXTURE_UNITS; unit++) {
        if (ctx->legacy.texture_units[unit].coord_replace && inputs & BIT64(VARYING_TEXCOORD0 + unit))
            key->replaced_texcoords |= BIT(unit);
    }
}

static void add_color_operations(gl_context *ctx, st_variant_key *key)
{
    const gl_framebuffer_setup *setup = gl_draw_setup(ctx);
    const gl_alpha_test_state *test = &ctx->legacy.alpha_test;
    bool has_wide_range = setup->float_mask || setup->snorm_mask;
    if (test->enabled && test->function != GL_ALWAYS && !(setup->integer_mask & BIT(0))) {
        key->alpha_test = true;
        key->alpha_compare = gl_compare_to_pipe(test->function);
        key->alpha_is_fixed_point = !has_wide_range && gl_clamps_fragment_color(ctx);
    }
    /* Drivers clamp for the other formats, at the very end. */
    key->clamps_colors =
        (has_wide_range || key->fog_mode || key->smoothing) && !setup->integer_mask && gl_clamps_fragment_color(ctx);
}

/* Such colours need no interpolation, which would cost time and might not give their exact bits. */
static bool colors_are_constant(const gl_context *ctx)
{
    return !st_stage_executable(ctx, STAGE_VERTEX) && !ctx->legacy.lighting.enabled &&
           !ctx->st->shaders.traits.has_colors;
}

void st_make_fragment_key(gl_context *ctx, st_shader_key *key)
{
    st_variant_key *variant = &key->variant;
    const nir_shader *shader = program_shader(ctx, STAGE_FRAGMENT);
    uint64_t inputs = shader ? shader->usage.input_slots : 0;
    if (!shader) {
        st_make_texturing_key(ctx, &key->fragment);
        inputs = st_texturing_inputs(ctx, &key->fragment);
        add_fog(ctx, variant);
    }
    if (inputs & COLOR_SLOTS) {
        variant->flat_colors = ctx->legacy.lighting.shade_model == GL_FLAT || colors_are_constant(ctx);
        variant->two_sided_colors = two_sided_colors(ctx) & inputs >> VARYING_COLOR0;
    }
    if (ctx->st->pixels.is_drawing) {
        variant->two_sided_colors = 0;
        variant->pixel_source = ctx->st->pixels.source;
        variant->pixel_sampler = variant->pixel_source ? st_pixel_sampler(ctx) : 0;
    } else {
        variant->polygon_stipple = ctx->legacy.polygon_stipple_enabled && draws_polygons_as(ctx, GL_FILL);
        variant->smoothing = st_find_smoothing(ctx);
        add_sprite_state(ctx, inputs, variant);
    }
    add_color_operations(ctx, variant);
}

static bool is_black(const float color[4])
{
    return color[0] == 0 && color[1] == 0 && color[2] == 0;
}

static bool has_specular_material(const gl_context *ctx, const st_lighting_key *key)
{
    for (unsigned face = 0; face <= key->two_side; face++) {
        unsigned index = MATERIAL_INDEX(MATERIAL_SPECULAR, face);
        if ((key->tracked_materials | key->vertex_materials) & BIT(index) ||
            !is_black(ctx->legacy.current[CURRENT_MATERIAL0 + index].f))
            return true;
    }
    return false;
}

static void make_lighting_key(const gl_context *ctx, uint64_t varyings, st_lighting_key *key)
{
    const gl_lighting_state *lighting = &ctx->legacy.lighting;
    key->enabled = true;
    key->lights = lighting->enabled_lights;
    key->two_side = lighting->two_side && varyings & SLOT_RANGE(VARYING_BACK_COLOR0, 2);
    key->tracked_materials = gl_tracked_materials(ctx);
    key->vertex_materials = ctx->st->shaders.traits.materials & ~key->tracked_materials;

    bool shines = has_specular_material(ctx, key);
    bits_foreach (index, key->lights) {
        const gl_light *light = &lighting->lights[index];
        const float *factors = light->attenuation;
        bool is_positional = light->position[3] != 0;
        key->positional |= is_positional << index;
        key->attenuated |= (is_positional && (factors[0] != 1 || factors[1] != 0 || factors[2] != 0)) << index;
        key->spot |= (light->spot_cutoff != UNIFORM_LIGHT_CUTOFF) << index;
        key->specular |= (shines && !is_black(light->specular)) << index;
    }
    key->local_viewer = key->specular && lighting->local_viewer;
    key->separate_specular = key->specular && lighting->color_control == GL_SEPARATE_SPECULAR_COLOR;
}

static st_texgen_mode texgen_mode(GLenum mode)
{
    switch (mode) {
    case GL_OBJECT_LINEAR:
        return TEXGEN_OBJECT_LINEAR;
    case GL_EYE_LINEAR:
        return TEXGEN_EYE_LINEAR;
    case GL_SPHERE_MAP:
        return TEXGEN_SPHERE_MAP;
    case GL_REFLECTION_MAP:
        return TEXGEN_REFLECTION_MAP;
    default:
        return TEXGEN_NORMAL_MAP;
    }
}

static st_fog_source fog_source(const gl_context *ctx)
{
    const gl_fog_state *fog = &ctx->legacy.fog;
    if (fog->coordinate_source == GL_FOG_COORD)
        return FOG_SOURCE_ATTRIBUTE;
    if (fog->distance_mode == GL_EYE_RADIAL_NV)
        return FOG_SOURCE_EYE_RADIAL;
    return fogs_by_plane_distance(ctx) && !fog_coordinate_is_signed(ctx) ? FOG_SOURCE_EYE_PLANE_ABSOLUTE
                                                                         : FOG_SOURCE_EYE_PLANE;
}

static void add_point_size(const gl_context *ctx, st_fixed_vertex_key *key)
{
    const gl_legacy_point_state *point = &ctx->legacy.point;
    float size = ctx->raster.point.size;
    bool is_attenuated = point->attenuation[0] != 1 || point->attenuation[1] != 0 || point->attenuation[2] != 0;
    bool is_clamped = size < point->min_size || size > point->max_size;
    if (draws_some_points(ctx)) {
        key->point_size_attenuated = is_attenuated || is_clamped;
        key->point_size_from_array = ctx->st->shaders.traits.has_point_size;
    }
}

static void make_fixed_vertex_key(const gl_context *ctx, uint64_t varyings, st_fixed_vertex_key *key)
{
    const gl_legacy_state *legacy = &ctx->legacy;
    if (legacy->lighting.enabled && varyings & COLOR_SLOTS)
        make_lighting_key(ctx, varyings, &key->lighting);
    key->colors = varyings >> VARYING_COLOR0 & (ST_PRIMARY_COLOR | ST_SECONDARY_COLOR);
    key->texcoords = varyings >> VARYING_TEXCOORD0;
    key->transformed_texcoords = legacy->transformed_texcoords & key->texcoords;
    bool uses_normal = key->lighting.lights;
    bits_foreach (unit, key->texcoords) {
        const gl_legacy_texture_unit *state = &legacy->texture_units[unit];
        bits_foreach (coordinate, state->generated_coordinates) {
            key->texgen[unit][coordinate] = texgen_mode(state->generation_modes[coordinate]);
            uses_normal |= key->texgen[unit][coordinate] >= TEXGEN_SPHERE_MAP;
        }
    }
    key->normalize = uses_normal && legacy->transform.normalize;
    key->rescale_normal = uses_normal && legacy->transform.rescale_normal && !key->normalize;
    key->fog_source = varyings & BIT64(VARYING_FOG) ? fog_source(ctx) : FOG_SOURCE_NONE;
    key->clip_vertex = legacy->transform.enabled_clip_planes;
    add_point_size(ctx, key);
}

static void make_last_stage_key(gl_context *ctx, shader_stage stage, uint64_t varyings, st_shader_key *key)
{
    const nir_shader *shader = program_shader(ctx, stage);
    if (!shader)
        make_fixed_vertex_key(ctx, varyings, &key->vertex);
    uint64_t outputs = shader ? shader->usage.output_slots : varyings;
    if (!shader || !(outputs & SLOT_RANGE(VARYING_CLIP_DISTANCE0, 2)))
        key->variant.clip_planes = ctx->legacy.transform.enabled_clip_planes;
    key->variant.clamps_colors = outputs & COLOR_SLOTS && gl_clamps_color(ctx, ctx->legacy.lighting.clamp_vertex_color);
}

void st_make_vertex_key(gl_context *ctx, shader_stage stage, uint64_t varyings, st_shader_key *key)
{
    if (stage != gl_last_vertex_stage(&ctx->program))
        return;
    GLenum render_mode = ctx->legacy.feedback.render_mode;
    if (render_mode != GL_RENDER) {
        key->variant.purpose = VARIANT_CAPTURES;
        varyings = render_mode == GL_FEEDBACK ? FED_BACK_SLOTS : 0;
    }
    make_last_stage_key(ctx, stage, varyings, key);
    key->variant.passes_edge_flag =
        stage == STAGE_VERTEX && (draws_polygons_as(ctx, GL_LINE) || draws_polygons_as(ctx, GL_POINT));
}

void st_make_evaluation_key(gl_context *ctx, st_shader_key *key)
{
    key->variant.purpose = VARIANT_IS_EVALUATED;
    make_last_stage_key(ctx, STAGE_VERTEX, RASTER_POSITION_SLOTS, key);
    if (st_stage_executable(ctx, STAGE_VERTEX))
        return;
    key->vertex.lighting.vertex_materials = 0;
    if (key->vertex.fog_source != FOG_SOURCE_ATTRIBUTE)
        key->vertex.fog_source = FOG_SOURCE_EYE_RADIAL;
}
