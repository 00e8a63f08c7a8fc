/* Turns lookups into ones that Vulkan has: it lacks rectangles, some wrap modes, and swizzles of comparisons. */
#include "drivers/vulkan/spirv/lower.h"

/* At 1 itself, a nearest filter would read the border. */
#define JUST_BELOW_ONE 0x1.fffffep-1f
/* The range that every device has, outside gathers. */
#define MIN_OFFSET (-8)
#define MAX_OFFSET 7

typedef struct lookup {
    nir_builder *b;
    const vk_texture_key *key;
    nir_tex_info info;
    nir_tex_args args;
    unsigned axis_count;
} lookup;

static nir_value *one_of(nir_builder *b, type_base type)
{
    return type == TYPE_FLOAT ? nir_imm_float(b, 1) : nir_imm_int(b, 1);
}

/* The channel of the texel that a result holds. */
static unsigned channel_of_result(const lookup *l, unsigned result)
{
    return l->info.op == NIR_TEX_GATHER ? l->info.gather_component : result;
}

static void read_unbound_unit(const lookup *l, nir_value *results[COMPONENTS])
{
    bool is_query = l->info.op > NIR_TEX_GATHER;
    nir_value *one = one_of(l->b, l->info.shape.result);
    for (unsigned i = 0; i < COMPONENTS; i++)
        results[i] = !is_query && channel_of_result(l, i) == ALPHA ? one : nir_imm_int(l->b, 0);
}

/* Of the first level, as floats. */
static void query_size(const lookup *l, nir_value *size[COMPONENTS])
{
    nir_tex_info info = {.op = NIR_TEX_QUERY_SIZE, .shape = l->info.shape, .unit = l->info.unit};
    nir_tex(l->b, info, &(nir_tex_args){.lod = nir_imm_int(l->b, 0)}, size);
    for (unsigned axis = 0; axis < l->axis_count; axis++)
        size[axis] = nir_i2f(l->b, size[axis], 32);
}

static void normalize_rectangle(lookup *l)
{
    nir_value *size[COMPONENTS];
    query_size(l, size);
    nir_value **vectors[] = {l->args.coord, l->args.ddx, l->args.ddy};
    for (size_t i = 0; i < ARRAY_SIZE(vectors); i++) {
        for (unsigned axis = 0; axis < 2 && vectors[i][axis]; axis++)
            vectors[i][axis] = nir_fdiv(l->b, vectors[i][axis], size[axis]);
    }
}

static bool has_float_coordinates(const lookup *l)
{
    return l->args.coord[0] && l->info.op != NIR_TEX_FETCH;
}

static void settle_shape(lookup *l)
{
    sampler_shape *shape = &l->info.shape;
    sampler_dim dim = shape->dim;
    shape->result = l->key->result;
    if (!l->key->compares)
        l->args.comparator = NULL;
    /* A query goes through the descriptor of the lookups beside it. */
    shape->is_shadow = l->info.op > NIR_TEX_GATHER ? shape->is_shadow && l->key->compares : l->args.comparator != NULL;
    shape->is_shadow &= !l->key->filters_in_shader;
    if (l->args.comparator && l->key->clamps_reference)
        l->args.comparator = nir_fsat(l->b, l->args.comparator);

    bool has_one_sample = dim == SAMPLER_DIM_MULTISAMPLE && !l->key->is_multisampled;
    if (dim == SAMPLER_DIM_RECT || dim == SAMPLER_DIM_EXTERNAL || has_one_sample) {
        shape->dim = SAMPLER_DIM_2D;
        l->args.sample = NULL;
    }
    if (dim == SAMPLER_DIM_RECT && has_float_coordinates(l))
        normalize_rectangle(l);
}

static void settle_level(lookup *l)
{
    nir_builder *b = l->b;
    sampler_dim dim = l->info.shape.dim;
    if (l->info.op == NIR_TEX_FETCH || l->info.op == NIR_TEX_QUERY_SIZE) {
        if (dim == SAMPLER_DIM_BUFFER || dim == SAMPLER_DIM_MULTISAMPLE)
            l->args.lod = NULL;
        else if (!l->args.lod)
            l->args.lod = nir_imm_int(b, 0);
    } else if (l->info.op == NIR_TEX_SAMPLE && b->shader->stage != STAGE_FRAGMENT) {
        l->info.op = NIR_TEX_SAMPLE_LOD;
        l->args.lod = l->args.bias ? l->args.bias : nir_imm_float(b, 0);
        l->args.bias = NULL;
    }
}

/* Moves the offset into the coordinates. For a filtered lookup, that is exact on the first level only. */
static void apply_offset(lookup *l)
{
    nir_builder *b = l->b;
    nir_tex_args *args = &l->args;
    nir_value *size[COMPONENTS];
    if (has_float_coordinates(l))
        query_size(l, size);
    for (unsigned axis = 0; axis < l->axis_count && args->offset[axis]; axis++) {
        nir_value *offset = args->offset[axis];
        args->offset[axis] = NULL;
        if (has_float_coordinates(l))
            args->coord[axis] = nir_fadd(b, args->coord[axis], nir_fdiv(b, nir_i2f(b, offset, 32), size[axis]));
        else
            args->coord[axis] = nir_iadd(b, args->coord[axis], offset);
    }
}

static bool has_plain_offset(const lookup *l)
{
    for (unsigned axis = 0; axis < l->axis_count; axis++) {
        const nir_value *offset = l->args.offset[axis];
        if (offset && (!nir_is_constant(offset) || nir_constant_int(offset) < MIN_OFFSET ||
                       nir_constant_int(offset) > MAX_OFFSET))
            return false;
    }
    return true;
}

/* GL leaves an offset beyond its range undefined, and Vulkan forbids one. */
static void settle_offset(lookup *l, const vk_shader_features *features)
{
    nir_builder *b = l->b;
    if (l->info.op == NIR_TEX_GATHER && features->gather_offsets) {
        for (unsigned axis = 0; axis < l->axis_count && l->args.offset[axis]; axis++) {
            nir_value *raised = nir_imax(b, l->args.offset[axis], nir_imm_int(b, VK_MIN_GATHER_OFFSET));
            l->args.offset[axis] = nir_imin(b, raised, nir_imm_int(b, VK_MAX_GATHER_OFFSET));
        }
    } else if (l->info.op == NIR_TEX_FETCH || l->info.op == NIR_TEX_GATHER || !has_plain_offset(l)) {
        apply_offset(l);
    }
}

/* Once a coordinate is clamped, its rate of change no longer tells the level. */
static void make_gradients_explicit(lookup *l)
{
    nir_builder *b = l->b;
    nir_value *scale = l->args.bias ? nir_fexp2(b, l->args.bias) : nir_imm_float(b, 1);
    for (unsigned axis = 0; axis < l->axis_count; axis++) {
        l->args.ddx[axis] = nir_fmul(b, nir_ddx_coarse(b, l->args.coord[axis]), scale);
        l->args.ddy[axis] = nir_fmul(b, nir_ddy_coarse(b, l->args.coord[axis]), scale);
    }
    l->args.bias = NULL;
    l->info.op = NIR_TEX_SAMPLE_GRADIENT;
}

static void clamp_coordinates(lookup *l)
{
    nir_builder *b = l->b;
    if (l->info.op == NIR_TEX_SAMPLE && l->key->needs_lod)
        make_gradients_explicit(l);
    bits_foreach (axis, l->key->clamped_axes & low_bits(l->axis_count))
        l->args.coord[axis] = nir_fmin(b, nir_fsat(b, l->args.coord[axis]), nir_imm_float(b, JUST_BELOW_ONE));
}

/* The outcome of a comparison is the texel (outcome, 0, 0, 1). */
static void swizzle_outcomes(const lookup *l, nir_value *results[COMPONENTS])
{
    nir_value *outcome = results[0];
    for (unsigned i = 0; i < COMPONENTS; i++) {
        swizzle source = l->key->swizzle[channel_of_result(l, i)];
        if (source == SWIZZLE_X)
            results[i] = l->info.op == NIR_TEX_GATHER ? results[i] : outcome;
        else
            results[i] = nir_imm_float(l->b, source == SWIZZLE_W || source == SWIZZLE_ONE);
    }
}

void vk_swizzle_texel(nir_builder *b, const vk_texture_key *key, nir_value *texel[COMPONENTS])
{
    nir_value *sources[] = {texel[0], texel[1], texel[2], texel[3], nir_imm_int(b, 0), one_of(b, key->result)};
    for (unsigned i = 0; i < COMPONENTS; i++)
        texel[i] = sources[key->swizzle[i]];
}

static void read_bound_unit(lookup *l, const vk_shader_features *features, nir_value *results[COMPONENTS])
{
    settle_shape(l);
    if (l->info.op == NIR_TEX_QUERY_SAMPLES && !l->key->is_multisampled) {
        for (unsigned i = 0; i < COMPONENTS; i++)
            results[i] = nir_imm_int(l->b, 1);
        return;
    }
    settle_level(l);
    if (l->args.offset[0] && (!l->key->filters_in_shader || l->info.op == NIR_TEX_FETCH))
        settle_offset(l, features);
    if (l->key->filters_in_shader) {
        vk_read_without_sampler(l->b, l->key, l->info, &l->args, results);
        return;
    }
    if (l->key->clamped_axes && has_float_coordinates(l) && l->info.op != NIR_TEX_QUERY_LOD)
        clamp_coordinates(l);
    nir_tex(l->b, l->info, &l->args, results);
    if (l->args.comparator)
        swizzle_outcomes(l, results);
    else if (l->info.op == NIR_TEX_FETCH && l->info.shape.dim == SAMPLER_DIM_BUFFER)
        vk_swizzle_texel(l->b, l->key, results);
}

static bool lower_lookup(nir_builder *b, nir_instr *instr, void *data)
{
    const vk_lowering *lowering = data;
    if (instr->op != NIR_OP_TEX || instr->tex.unit >= FIRST_TARGET_UNIT)
        return false;
    lookup l = {
        .b = b,
        .key = &lowering->key->textures[instr->tex.unit],
        .info = instr->tex,
        .args = nir_tex_sources(instr),
        .axis_count = sampler_axis_count(instr->tex.shape),
    };
    nir_value *results[COMPONENTS];
    if (l.key->is_bound && !l.args.handle)
        read_bound_unit(&l, lowering->features, results);
    else
        read_unbound_unit(&l, results);
    nir_replace_instr(instr, results);
    return true;
}

void vk_lower_textures(nir_shader *shader, vk_lowering *lowering)
{
    nir_visit_instrs(shader, lower_lookup, lowering);
}
