/* Image instructions (3.49.10). Each sorts its operands into the named sources of a `tex` or an image opcode. */
#include "compiler/spirv/reader.h"

/* Four pairs. */
#define GATHER_OFFSET_SCALARS 8

#define CUBE BIT(SAMPLER_DIM_CUBE)
#define RECT BIT(SAMPLER_DIM_RECT)
#define MULTISAMPLE BIT(SAMPLER_DIM_MULTISAMPLE)
#define WITH_LEVELS (BIT(SAMPLER_DIM_1D) | BIT(SAMPLER_DIM_2D) | BIT(SAMPLER_DIM_3D) | CUBE)
#define WITHOUT_LEVELS (RECT | MULTISAMPLE | BIT(SAMPLER_DIM_BUFFER))

#define OFFSET_OPERANDS (SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask)
/* These come last, and change nothing for texels of 32 bits in memory that is always coherent. */
#define IGNORED_OPERANDS                                                                                               \
    (SpvImageOperandsSignExtendMask | SpvImageOperandsZeroExtendMask | SpvImageOperandsNontemporalMask |               \
     SpvImageOperandsMakeTexelAvailableMask | SpvImageOperandsMakeTexelVisibleMask |                                   \
     SpvImageOperandsNonPrivateTexelMask | SpvImageOperandsVolatileTexelMask)

/* The parts of an instruction's name, in its row's `detail`. */
enum {
    PROJ = BIT(0),
    DREF = BIT(1),
    EXPLICIT_LOD = BIT(2),
};

typedef struct lookup {
    nir_tex_info info;
    nir_tex_args args;
    bool is_storage;
    nir_value **gather_offsets;
} lookup;

static lookup begin_lookup(spirv_reader *r, const spirv_place *image, nir_tex_op op)
{
    nir_value *deref = spirv_deref_to_read(r, image);
    const shader_type *type = deref->instr->deref.type;
    spirv_require(r, type->base == TYPE_SAMPLER || type->base == TYPE_IMAGE, "the operand is not one image");
    lookup begun = {.info = {.op = op, .shape = type->sampler}, .is_storage = type->base == TYPE_IMAGE};
    begun.args.sampler = deref;
    return begun;
}

static lookup read_image(spirv_reader *r, nir_tex_op op)
{
    return begin_lookup(r, spirv_lookup(r, spirv_read_word(r), SPIRV_ID_OPAQUE)->place, op);
}

static bool has_dim(const lookup *image, uint32_t dims)
{
    return BIT(image->info.shape.dim) & dims;
}

static void require_sampler(spirv_reader *r, const lookup *image, uint32_t dims)
{
    spirv_require(r, !image->is_storage && has_dim(image, dims), "the instruction cannot read this kind of image");
}

static void read_axes(spirv_reader *r, const lookup *image, nir_value *sources[3])
{
    unsigned count = sampler_axis_count(image->info.shape);
    memcpy(sources, spirv_read_vector(r, count, 32), count * sizeof(nir_value *));
}

/* A cube that is a storage image has two axes, and a layer that counts faces. Returns the component after these. */
static nir_value *take_coordinates(spirv_reader *r, lookup *image, uint32_t id, bool has_projector)
{
    bool counts_faces = image->is_storage && has_dim(image, CUBE);
    unsigned axes = sampler_axis_count(image->info.shape) - counts_faces;
    bool has_layer = image->info.shape.is_array || counts_faces;
    nir_value **components = spirv_vector_of(r, id, axes + has_layer + has_projector, 32);
    memcpy(image->args.coord, components, axes * sizeof(nir_value *));
    if (has_layer)
        image->args.layer = components[axes];
    return has_projector ? components[axes + has_layer] : NULL;
}

static nir_value *read_scalar(spirv_reader *r)
{
    return spirv_read_vector(r, 1, 32)[0];
}

static void read_offset(spirv_reader *r, lookup *image)
{
    spirv_require(r, !has_dim(image, CUBE), "a cube has no offsets");
    read_axes(r, image, image->args.offset);
    for (unsigned i = 0; i < sampler_axis_count(image->info.shape); i++) {
        spirv_require(r, image->info.op == NIR_TEX_GATHER || nir_is_constant(image->args.offset[i]),
                      "only a gather can have an offset that is not constant");
    }
}

static void read_gather_offsets(spirv_reader *r, lookup *image)
{
    spirv_value offsets = spirv_read_value(r);
    const shader_type *type = offsets.type->bare;
    spirv_require(r,
                  !has_dim(image, CUBE) && type->scalar_count == GATHER_OFFSET_SCALARS &&
                      type_bits(type_without_arrays(type)) == 32,
                  "ConstOffsets must be four pairs of integers");
    image->gather_offsets = offsets.scalars;
}

/* 3.14: their values come in the order of their bits. */
static void read_image_operands(spirv_reader *r, lookup *image, uint32_t allowed)
{
    uint32_t mask = spirv_operands_left(r) ? spirv_read_word(r) : 0;
    if (has_dim(image, MULTISAMPLE))
        allowed |= SpvImageOperandsSampleMask;
    if (mask & ~(allowed | IGNORED_OPERANDS))
        spirv_fail(r, "image operands 0x%x are not allowed here", mask & ~(allowed | IGNORED_OPERANDS));
    nir_tex_args *args = &image->args;
    if (mask & SpvImageOperandsBiasMask)
        args->bias = read_scalar(r);
    if (mask & SpvImageOperandsLodMask)
        args->lod = read_scalar(r);
    if (mask & SpvImageOperandsGradMask) {
        read_axes(r, image, args->ddx);
        read_axes(r, image, args->ddy);
    }
    if (mask & OFFSET_OPERANDS)
        read_offset(r, image);
    if (mask & SpvImageOperandsConstOffsetsMask)
        read_gather_offsets(r, image);
    if (mask & SpvImageOperandsSampleMask)
        args->sample = read_scalar(r);
    spirv_require(r, args->sample || !has_dim(image, MULTISAMPLE), "a multisampled image needs a Sample");
}

static void define_texel(spirv_reader *r, nir_value *const results[4])
{
    const shader_type *type = r->instruction.result_type->bare;
    spirv_require(r, type && type->columns == 1, "the result is neither a scalar nor a vector");
    spirv_define_result(r, results, type->rows);
}

/* `image_op` serves a storage image. */
static void finish_lookup(spirv_reader *r, const lookup *image, nir_op image_op)
{
    nir_value *results[4];
    if (image->is_storage)
        nir_image(&r->b, image_op, image->info, &image->args, results);
    else if (image->gather_offsets)
        nir_gather_with_offsets(&r->b, image->info, image->args, image->gather_offsets, results);
    else
        nir_tex(&r->b, image->info, &image->args, results);
    define_texel(r, results);
}

/* The instruction decides whether to compare, and not the image's type (ARB_gl_spirv, A.spv.4). */
static void read_reference(spirv_reader *r, lookup *image)
{
    image->info.shape.is_shadow = r->instruction.row->detail & DREF;
    spirv_require(r, type_sampler(image->info.shape), "this kind of image has no depth to compare");
    if (image->info.shape.is_shadow)
        image->args.comparator = read_scalar(r);
}

static void project(spirv_reader *r, lookup *image, nir_value *projector)
{
    nir_builder *b = &r->b;
    spirv_require(r, !image->args.layer && !has_dim(image, CUBE), "an array or a cube has no projection");
    nir_value *factor = nir_fdiv(b, nir_imm_float(b, 1), projector);
    for (unsigned i = 0; i < sampler_axis_count(image->info.shape); i++)
        image->args.coord[i] = nir_fmul(b, image->args.coord[i], factor);
    if (image->args.comparator)
        image->args.comparator = nir_fmul(b, image->args.comparator, factor);
}

static void read_sample(spirv_reader *r)
{
    uint32_t form = r->instruction.row->detail;
    lookup image = read_image(r, NIR_TEX_SAMPLE);
    require_sampler(r, &image, WITH_LEVELS | RECT);
    nir_value *projector = take_coordinates(r, &image, spirv_read_word(r), form & PROJ);
    read_reference(r, &image);
    if (projector)
        project(r, &image, projector);
    uint32_t level_operands =
        form & EXPLICIT_LOD ? SpvImageOperandsLodMask | SpvImageOperandsGradMask : SpvImageOperandsBiasMask;
    read_image_operands(r, &image, level_operands | OFFSET_OPERANDS);
    if (form & EXPLICIT_LOD) {
        spirv_require(r, !image.args.lod != !image.args.ddx[0], "it needs either a Lod or a Grad");
        image.info.op = image.args.lod ? NIR_TEX_SAMPLE_LOD : NIR_TEX_SAMPLE_GRADIENT;
    }
    finish_lookup(r, &image, NIR_OP_TEX);
}

static void read_gather(spirv_reader *r)
{
    lookup image = read_image(r, NIR_TEX_GATHER);
    require_sampler(r, &image, BIT(SAMPLER_DIM_2D) | CUBE | RECT);
    take_coordinates(r, &image, spirv_read_word(r), false);
    read_reference(r, &image);
    if (!image.args.comparator)
        image.info.gather_component = spirv_constant_integer(r, spirv_read_word(r)) % NIR_MAX_COMPONENTS;
    read_image_operands(r, &image, OFFSET_OPERANDS | SpvImageOperandsConstOffsetsMask);
    finish_lookup(r, &image, NIR_OP_TEX);
}

static void read_fetch(spirv_reader *r)
{
    lookup image = read_image(r, NIR_TEX_FETCH);
    require_sampler(r, &image, ~CUBE);
    image.info.shape.is_shadow = false;
    take_coordinates(r, &image, spirv_read_word(r), false);
    read_image_operands(r, &image, SpvImageOperandsLodMask | OFFSET_OPERANDS);
    if (has_dim(&image, WITHOUT_LEVELS))
        image.args.lod = NULL;
    else if (!image.args.lod)
        image.args.lod = nir_imm_int(&r->b, 0);
    finish_lookup(r, &image, NIR_OP_TEX);
}

static lookup read_texel_address(spirv_reader *r)
{
    lookup image = read_image(r, NIR_TEX_FETCH);
    spirv_require(r, image.is_storage, "the operand is not a storage image");
    take_coordinates(r, &image, spirv_read_word(r), false);
    return image;
}

/* SPV_AMD_shader_image_load_store_lod */
static uint32_t level_operand(const spirv_reader *r, const lookup *image)
{
    return has_dim(image, WITH_LEVELS) && !(r->request->missing_features & SPIRV_IMAGE_LOD) ? SpvImageOperandsLodMask
                                                                                            : 0;
}

static void read_load(spirv_reader *r)
{
    lookup image = read_texel_address(r);
    read_image_operands(r, &image, level_operand(r, &image));
    finish_lookup(r, &image, NIR_OP_IMAGE_LOAD);
}

static void read_store(spirv_reader *r)
{
    lookup image = read_texel_address(r);
    spirv_value texel = spirv_read_value(r);
    const shader_type *type = texel.type->bare;
    spirv_require(r, type->columns == 1 && type_bits(type) == 32, "the texel is not a 32-bit scalar or vector");
    for (unsigned i = 0; i < ARRAY_SIZE(image.args.data); i++)
        image.args.data[i] = i < type->rows ? texel.scalars[i] : nir_imm_int(&r->b, 0);
    read_image_operands(r, &image, level_operand(r, &image));
    nir_image(&r->b, NIR_OP_IMAGE_STORE, image.info, &image.args, NULL);
}

static void read_texel_pointer(spirv_reader *r)
{
    const spirv_place *image = spirv_read_pointer(r);
    const spirv_type *pointer = r->instruction.result_type;
    spirv_require(r,
                  pointer->op == SpvOpTypePointer && pointer->element->bare && type_is_scalar(pointer->element->bare),
                  "the result is not a pointer to a scalar");
    spirv_place *texel = ARENA_NEW(r->pool, spirv_place);
    *texel = (spirv_place){.variable = image->variable, .type = pointer->element, .parent = image};
    texel->coordinate_id = spirv_read_word(r);
    texel->sample_id = spirv_read_word(r);
    spirv_entry(r, texel->coordinate_id);
    spirv_define_pointer(r, texel);
}

nir_value *spirv_texel_atomic(spirv_reader *r, const spirv_place *texel, nir_atomic_op op, nir_value *operand,
                              nir_value *expected)
{
    lookup image = begin_lookup(r, texel->parent, NIR_TEX_FETCH);
    spirv_require(r, image.is_storage, "the texel is not in a storage image");
    take_coordinates(r, &image, texel->coordinate_id, false);
    if (has_dim(&image, MULTISAMPLE))
        image.args.sample = spirv_index_of(r, texel->sample_id);
    image.info.atomic_op = op;
    image.args.data[0] = operand;
    image.args.data[1] = expected;
    nir_value *results[4];
    nir_image(&r->b, NIR_OP_IMAGE_ATOMIC, image.info, &image.args, results);
    return results[0];
}

static void read_size(spirv_reader *r)
{
    lookup image = read_image(r, NIR_TEX_QUERY_SIZE);
    if (r->instruction.op == SpvOpImageQuerySizeLod) {
        require_sampler(r, &image, WITH_LEVELS);
        image.args.lod = read_scalar(r);
    } else if (!image.is_storage) {
        require_sampler(r, &image, WITHOUT_LEVELS);
    }
    finish_lookup(r, &image, NIR_OP_IMAGE_QUERY);
}

static void read_sample_count(spirv_reader *r)
{
    lookup image = read_image(r, NIR_TEX_QUERY_SAMPLES);
    spirv_require(r, has_dim(&image, MULTISAMPLE), "the image is not multisampled");
    finish_lookup(r, &image, NIR_OP_IMAGE_QUERY);
}

static void read_level_count(spirv_reader *r)
{
    lookup image = read_image(r, NIR_TEX_QUERY_LEVELS);
    require_sampler(r, &image, WITH_LEVELS);
    finish_lookup(r, &image, NIR_OP_TEX);
}

static void read_level_of_detail(spirv_reader *r)
{
    lookup image = read_image(r, NIR_TEX_QUERY_LOD);
    require_sampler(r, &image, WITH_LEVELS);
    read_axes(r, &image, image.args.coord);
    finish_lookup(r, &image, NIR_OP_TEX);
}

/* A sampled image and its image are one object. */
static void read_same_image(spirv_reader *r)
{
    spirv_define_loaded(r, spirv_lookup(r, spirv_read_word(r), SPIRV_ID_OPAQUE)->place);
}

#define SAMPLE(name, form) SPIRV_ROW(ImageSample##name, read_sample, SPIRV_COMPUTES, .detail = (form))

const spirv_opcode spirv_image_opcodes[] = {
    SAMPLE(ImplicitLod, 0),
    SAMPLE(ExplicitLod, EXPLICIT_LOD),
    SAMPLE(DrefImplicitLod, DREF),
    SAMPLE(DrefExplicitLod, DREF | EXPLICIT_LOD),
    SAMPLE(ProjImplicitLod, PROJ),
    SAMPLE(ProjExplicitLod, PROJ | EXPLICIT_LOD),
    SAMPLE(ProjDrefImplicitLod, PROJ | DREF),
    SAMPLE(ProjDrefExplicitLod, PROJ | DREF | EXPLICIT_LOD),
    SPIRV_ROW(ImageGather, read_gather, SPIRV_COMPUTES),
    SPIRV_ROW(ImageDrefGather, read_gather, SPIRV_COMPUTES, .detail = DREF),
    SPIRV_ROW(ImageFetch, read_fetch, SPIRV_COMPUTES),
    SPIRV_ROW(ImageRead, read_load, SPIRV_COMPUTES),
    SPIRV_ROW(ImageWrite, read_store, SPIRV_IN_BLOCK),
    SPIRV_ROW(ImageTexelPointer, read_texel_pointer, SPIRV_COMPUTES),
    SPIRV_ROW(ImageQuerySizeLod, read_size, SPIRV_COMPUTES),
    SPIRV_ROW(ImageQuerySize, read_size, SPIRV_COMPUTES),
    SPIRV_ROW(ImageQuerySamples, read_sample_count, SPIRV_COMPUTES),
    SPIRV_ROW(ImageQueryLevels, read_level_count, SPIRV_COMPUTES),
    SPIRV_ROW(ImageQueryLod, read_level_of_detail, SPIRV_COMPUTES, .stages = BIT(STAGE_FRAGMENT)),
    SPIRV_ROW(Image, read_same_image, SPIRV_COMPUTES),
    {0},
};
