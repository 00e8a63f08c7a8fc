#include "drivers/vulkan/transfer/blit_shaders.h"

#include "compiler/nir/nir_builder.h"
#include "compiler/nir/nir_passes.h"

#define MAX_AXES 3
#define LOAD(b, member) nir_load_constant(b, nir_imm_int(b, (int64_t)offsetof(blit_constants, member)), 0, 32)

typedef struct shader_job {
    arena pool;
    /* NULL for the vertex shader. */
    const blit_key *key;
    nir_shader *shader;
} shader_job;

static void build_vertex_shader(nir_builder *b)
{
    nir_value *vertex = nir_load_system_value(b, SYSTEM_VERTEX_ID, 0);
    for (unsigned axis = 0; axis < 2; axis++) {
        nir_value *is_far = nir_ine(b, nir_iand(b, vertex, nir_imm_int(b, BIT(axis))), nir_imm_int(b, 0));
        nir_store_output(b, nir_select(b, is_far, nir_imm_float(b, 1), nir_imm_float(b, -1)),
                         (nir_io){.slot = VARYING_POSITION, .component = axis});
    }
    nir_store_output(b, nir_imm_float(b, 0), (nir_io){.slot = VARYING_POSITION, .component = 2});
    nir_store_output(b, nir_imm_float(b, 1), (nir_io){.slot = VARYING_POSITION, .component = 3});
}

/* From 0 to 1 for a filter, and else a texel's number. */
static nir_value *to_coordinate(nir_builder *b, const blit_key *key, nir_value *position, nir_value *size)
{
    if (key->filters)
        return nir_fdiv(b, position, size);
    nir_value *last = nir_fadd(b, size, nir_imm_float(b, -1));
    return nir_f2i(b, nir_fmax(b, nir_fmin(b, position, last), nir_imm_float(b, 0)), 32);
}

/* Where the pixel's centre lies in the source, in texels. */
static nir_value *find_position(nir_builder *b, unsigned axis)
{
    nir_value *pixel = nir_ffloor(b, nir_load_system_value(b, SYSTEM_FRAG_COORD, axis));
    nir_value *distance = nir_fadd(b, pixel, nir_fneg(b, LOAD(b, origin[axis])));
    return nir_fadd(b, nir_fmul(b, distance, LOAD(b, scale[axis])), LOAD(b, source_origin[axis]));
}

static unsigned count_axes(const blit_key *key)
{
    if (key->dim == SAMPLER_DIM_1D)
        return 1;
    return key->dim == SAMPLER_DIM_3D ? 3 : 2;
}

static nir_tex_args find_source(nir_builder *b, const blit_key *key, nir_value *const position[MAX_AXES])
{
    nir_tex_args args = {0};
    for (unsigned axis = 0; axis < count_axes(key); axis++)
        args.coord[axis] = to_coordinate(b, key, position[axis], LOAD(b, source_size[axis]));
    return args;
}

static void read_source(nir_builder *b, const blit_key *key, nir_value *const position[MAX_AXES], nir_value *texel[4])
{
    const nir_tex_info info = {.op = key->filters ? NIR_TEX_SAMPLE_LOD : NIR_TEX_FETCH,
                               .shape = {.dim = key->dim, .result = key->source_type}};
    nir_tex_args args = find_source(b, key, position);
    if (key->dim != SAMPLER_DIM_MULTISAMPLE)
        args.lod = nir_imm_int(b, 0);
    else
        args.sample = key->averaged_samples ? nir_imm_int(b, 0) : nir_load_system_value(b, SYSTEM_SAMPLE_ID, 0);
    nir_tex(b, info, &args, texel);

    for (unsigned sample = 1; sample < key->averaged_samples; sample++) {
        nir_value *next[4];
        args.sample = nir_imm_int(b, sample);
        nir_tex(b, info, &args, next);
        for (unsigned c = 0; c < 4; c++)
            texel[c] = nir_fadd(b, texel[c], next[c]);
    }
    for (unsigned c = 0; key->averaged_samples > 1 && c < 4; c++)
        texel[c] = nir_fmul(b, texel[c], nir_imm_float(b, 1.0f / (float)key->averaged_samples));
}

/* GL 4.6, 8.14.2: the two texels around the position along each axis, each weighted by its nearness. */
static void interpolate_source(nir_builder *b, const blit_key *key, nir_value *const position[MAX_AXES],
                               nir_value *sum[4])
{
    unsigned axes = count_axes(key);
    nir_value *places[MAX_AXES][2];
    nir_value *weights[MAX_AXES][2];
    for (unsigned axis = 0; axis < axes; axis++) {
        nir_value *start = nir_fadd(b, position[axis], nir_imm_float(b, -0.5f));
        places[axis][0] = nir_ffloor(b, start);
        places[axis][1] = nir_fadd(b, places[axis][0], nir_imm_float(b, 1));
        weights[axis][0] = nir_fadd(b, places[axis][1], nir_fneg(b, start));
        weights[axis][1] = nir_fadd(b, start, nir_fneg(b, places[axis][0]));
    }
    for (unsigned corner = 0; corner < BIT(axes); corner++) {
        nir_value *place[MAX_AXES];
        nir_value *weight = nir_imm_float(b, 1);
        for (unsigned axis = 0; axis < axes; axis++) {
            bool is_far = corner & BIT(axis);
            place[axis] = places[axis][is_far];
            weight = nir_fmul(b, weight, weights[axis][is_far]);
        }
        nir_value *texel[4];
        read_source(b, key, place, texel);
        for (unsigned c = 0; c < 4; c++) {
            nir_value *share = nir_fmul(b, texel[c], weight);
            sum[c] = corner ? nir_fadd(b, sum[c], share) : share;
        }
    }
}

static nir_value *convert_sign(nir_builder *b, const blit_key *key, nir_value *value)
{
    if (key->source_type == TYPE_INT && key->destination_type == TYPE_UINT)
        return nir_imax(b, value, nir_imm_int(b, 0));
    if (key->source_type == TYPE_UINT && key->destination_type == TYPE_INT)
        return nir_umin(b, value, nir_imm_int(b, INT32_MAX));
    return value;
}

static void build_fragment_shader(nir_builder *b, const blit_key *key)
{
    nir_value *position[MAX_AXES];
    for (unsigned axis = 0; axis < 2; axis++)
        position[axis] = find_position(b, axis);
    position[2] = LOAD(b, slice);
    nir_value *texel[4];
    (key->interpolates ? interpolate_source : read_source)(b, key, position, texel);
    if (key->output == BLIT_OUTPUT_COLOR) {
        for (unsigned c = 0; c < 4; c++)
            nir_store_output(b, convert_sign(b, key, texel[c]),
                             (nir_io){.slot = FRAGMENT_RESULT_DATA0, .component = c});
    } else if (key->output == BLIT_OUTPUT_STENCIL_BIT) {
        nir_value *bit = LOAD(b, stencil_bit);
        nir_discard_if(b, nir_ine(b, nir_iand(b, texel[0], bit), bit));
    } else {
        uint8_t slot = key->output == BLIT_OUTPUT_DEPTH ? FRAGMENT_RESULT_DEPTH : FRAGMENT_RESULT_STENCIL;
        nir_store_output(b, texel[0], (nir_io){.slot = slot});
    }
}

static void build_shader(void *data)
{
    shader_job *job = data;
    nir_builder b = nir_builder_new_shader(&job->pool, job->key ? STAGE_FRAGMENT : STAGE_VERTEX);
    if (job->key)
        build_fragment_shader(&b, job->key);
    else
        build_vertex_shader(&b);
    nir_gather_usage(b.shader);
    job->shader = b.shader;
}

static pipe_shader *create_shader(pipe_screen *screen, const blit_key *key)
{
    shader_job job = {.key = key};
    pipe_shader *shader = arena_guard(build_shader, &job) ? NULL : screen->create_shader(screen, job.shader, NULL);
    arena_release(&job.pool);
    return shader;
}

pipe_shader *vulkan_create_blit_vertex_shader(pipe_screen *screen)
{
    return create_shader(screen, NULL);
}

pipe_shader *vulkan_create_blit_fragment_shader(pipe_screen *screen, const blit_key *key)
{
    return create_shader(screen, key);
}
