/*
 * Emits loads, stores, atomics and queries of images. An image is declared as its view is, whatever the shader took it
 * for: GL leaves the result of a mismatch undefined, and Vulkan forbids one.
 */
#include "drivers/vulkan/spirv/emitter.h"

static const uint8_t image_formats[FORMAT_COUNT] = {
    [FORMAT_R32G32B32A32_FLOAT] = SpvImageFormatRgba32f,
    [FORMAT_R16G16B16A16_FLOAT] = SpvImageFormatRgba16f,
    [FORMAT_R32G32_FLOAT] = SpvImageFormatRg32f,
    [FORMAT_R16G16_FLOAT] = SpvImageFormatRg16f,
    [FORMAT_R11G11B10_FLOAT] = SpvImageFormatR11fG11fB10f,
    [FORMAT_R32_FLOAT] = SpvImageFormatR32f,
    [FORMAT_R16_FLOAT] = SpvImageFormatR16f,
    [FORMAT_R16G16B16A16_UNORM] = SpvImageFormatRgba16,
    [FORMAT_R10G10B10A2_UNORM] = SpvImageFormatRgb10A2,
    [FORMAT_R8G8B8A8_UNORM] = SpvImageFormatRgba8,
    [FORMAT_R16G16_UNORM] = SpvImageFormatRg16,
    [FORMAT_R8G8_UNORM] = SpvImageFormatRg8,
    [FORMAT_R16_UNORM] = SpvImageFormatR16,
    [FORMAT_R8_UNORM] = SpvImageFormatR8,
    [FORMAT_R16G16B16A16_SNORM] = SpvImageFormatRgba16Snorm,
    [FORMAT_R8G8B8A8_SNORM] = SpvImageFormatRgba8Snorm,
    [FORMAT_R16G16_SNORM] = SpvImageFormatRg16Snorm,
    [FORMAT_R8G8_SNORM] = SpvImageFormatRg8Snorm,
    [FORMAT_R16_SNORM] = SpvImageFormatR16Snorm,
    [FORMAT_R8_SNORM] = SpvImageFormatR8Snorm,
    [FORMAT_R32G32B32A32_SINT] = SpvImageFormatRgba32i,
    [FORMAT_R16G16B16A16_SINT] = SpvImageFormatRgba16i,
    [FORMAT_R8G8B8A8_SINT] = SpvImageFormatRgba8i,
    [FORMAT_R32G32_SINT] = SpvImageFormatRg32i,
    [FORMAT_R16G16_SINT] = SpvImageFormatRg16i,
    [FORMAT_R8G8_SINT] = SpvImageFormatRg8i,
    [FORMAT_R32_SINT] = SpvImageFormatR32i,
    [FORMAT_R16_SINT] = SpvImageFormatR16i,
    [FORMAT_R8_SINT] = SpvImageFormatR8i,
    [FORMAT_R32G32B32A32_UINT] = SpvImageFormatRgba32ui,
    [FORMAT_R16G16B16A16_UINT] = SpvImageFormatRgba16ui,
    [FORMAT_R10G10B10A2_UINT] = SpvImageFormatRgb10a2ui,
    [FORMAT_R8G8B8A8_UINT] = SpvImageFormatRgba8ui,
    [FORMAT_R32G32_UINT] = SpvImageFormatRg32ui,
    [FORMAT_R16G16_UINT] = SpvImageFormatRg16ui,
    [FORMAT_R8G8_UINT] = SpvImageFormatRg8ui,
    [FORMAT_R32_UINT] = SpvImageFormatR32ui,
    [FORMAT_R16_UINT] = SpvImageFormatR16ui,
    [FORMAT_R8_UINT] = SpvImageFormatR8ui,
};

typedef struct image_access {
    nir_tex_args args;
    sampler_shape shape;
    spv_kind kind;
    spv_id type;
    spv_id variable;
} image_access;

SpvImageFormat spv_image_format(pixel_format format)
{
    return image_formats[format];
}

/* Those that every device has are of one 32-bit channel, or of four equal ones that are not 16-bit fractions. */
static bool is_extended_format(pixel_format format)
{
    const format_info *info = format_describe(format);
    format_channel red = info->channels[0];
    bool is_fraction = red.type == CHANNEL_UNORM || red.type == CHANNEL_SNORM;
    if (info->channel_count == 1)
        return red.bits != WORD_BITS;
    return info->channel_count != 4 || red.bits != info->channels[3].bits || (is_fraction && red.bits == 16);
}

static sampler_shape shape_of_view(const vk_image_key *key)
{
    static const sampler_shape shapes[] = {
        [PIPE_TARGET_BUFFER] = {.dim = SAMPLER_DIM_BUFFER},
        [PIPE_TARGET_1D] = {.dim = SAMPLER_DIM_1D},
        [PIPE_TARGET_2D] = {.dim = SAMPLER_DIM_2D},
        [PIPE_TARGET_3D] = {.dim = SAMPLER_DIM_3D},
        [PIPE_TARGET_CUBE] = {.dim = SAMPLER_DIM_CUBE},
        [PIPE_TARGET_1D_ARRAY] = {.dim = SAMPLER_DIM_1D, .is_array = true},
        [PIPE_TARGET_2D_ARRAY] = {.dim = SAMPLER_DIM_2D, .is_array = true},
        [PIPE_TARGET_CUBE_ARRAY] = {.dim = SAMPLER_DIM_CUBE, .is_array = true},
    };
    sampler_shape shape = shapes[key->target];
    if (key->is_multisampled)
        shape.dim = SAMPLER_DIM_MULTISAMPLE;
    return shape;
}

static image_access find_image(spv_emitter *e, const nir_instr *instr)
{
    unsigned unit = instr->tex.unit;
    const vk_image_key *key = &e->key->images[unit];
    image_access access = {
        .args = nir_tex_sources(instr),
        .shape = shape_of_view(key),
        .kind = spv_kind_of_format(key->format),
    };
    if (is_extended_format(key->format))
        spv_capability(&e->module, SpvCapabilityStorageImageExtendedFormats);
    access.type = spv_image_type(e, access.shape, access.kind, spv_image_format(key->format));
    vk_binding binding = {
        .kind = key->target == PIPE_TARGET_BUFFER ? VK_BINDING_IMAGE_BUFFER : VK_BINDING_IMAGE,
        .unit = unit,
        .is_written = e->shader->usage.written_image_units & BIT(unit),
    };
    uint32_t known_resources = e->resources.count;
    access.variable = spv_resource_variable(e, binding, SpvStorageClassUniformConstant, access.type);
    if (e->resources.count > known_resources && instr->tex.access & ACCESS_VOLATILE && !spv_has_vulkan_memory_model(e))
        spv_decorate(&e->module, access.variable, SpvDecorationVolatile, NO_WORDS);
    return access;
}

static spv_id load_image(spv_emitter *e, const image_access *access)
{
    return spv_compute(&e->module, SpvOpLoad, access->type, WORDS(access->variable));
}

/* A cube's faces count as layers. */
static spv_id coordinate_of(spv_emitter *e, const image_access *access)
{
    const nir_tex_args *args = &access->args;
    sampler_shape shape = access->shape;
    unsigned count = shape.dim == SAMPLER_DIM_CUBE ? 3 : sampler_axis_count(shape) + shape.is_array;
    nir_value *coordinate[NIR_MAX_COMPONENTS] = {args->coord[0], args->coord[1], args->coord[2]};
    if (args->layer && (count == 3 || shape.is_array))
        coordinate[count - 1] = args->layer;
    return spv_get_vector(e, coordinate, count, KIND_INT);
}

static spv_id sample_of(spv_emitter *e, const image_access *access)
{
    bool has_sample = access->shape.dim == SAMPLER_DIM_MULTISAMPLE && access->args.sample;
    return has_sample ? spv_get(e, access->args.sample, KIND_UINT) : spv_uint(e, 0);
}

static uint32_t operand_mask(const spv_emitter *e, const image_access *access)
{
    uint32_t mask = access->shape.dim == SAMPLER_DIM_MULTISAMPLE ? SpvImageOperandsSampleMask : 0;
    return spv_has_vulkan_memory_model(e) ? mask | SpvImageOperandsNonPrivateTexelMask : mask;
}

/* `words` ends with a sample, which only some images take. */
static spv_words with_sample_if_any(const image_access *access, spv_words words)
{
    if (access->shape.dim != SAMPLER_DIM_MULTISAMPLE)
        words.count--;
    return words;
}

static void emit_load(spv_emitter *e, const nir_instr *instr, const image_access *access)
{
    spv_id image = load_image(e, access);
    spv_id coordinate = coordinate_of(e, access);
    spv_words operands = WORDS(image, coordinate, operand_mask(e, access), sample_of(e, access));
    spv_id type = spv_vector_type(e, access->kind, NIR_MAX_COMPONENTS);
    spv_id texel = spv_compute(&e->module, SpvOpImageRead, type, with_sample_if_any(access, operands));
    spv_set_results(e, instr, access->kind, texel, NIR_MAX_COMPONENTS);
}

static void emit_store(spv_emitter *e, const image_access *access)
{
    spv_id image = load_image(e, access);
    spv_id coordinate = coordinate_of(e, access);
    spv_id texel = spv_get_vector(e, access->args.data, NIR_MAX_COMPONENTS, access->kind);
    spv_words operands = WORDS(image, coordinate, texel, operand_mask(e, access), sample_of(e, access));
    spv_do(&e->module, SpvOpImageWrite, with_sample_if_any(access, operands));
}

static void emit_atomic(spv_emitter *e, const nir_instr *instr, const image_access *access)
{
    spv_module *m = &e->module;
    if (instr->tex.atomic_op == NIR_ATOMIC_FADD)
        spv_extension(m, "SPV_EXT_shader_atomic_float_add", SpvCapabilityAtomicFloat32AddEXT);
    spv_id type = spv_type(m, SpvOpTypePointer, WORDS(SpvStorageClassImage, spv_vector_type(e, access->kind, 1)));
    spv_id coordinate = coordinate_of(e, access);
    spv_id texel =
        spv_compute(m, SpvOpImageTexelPointer, type, WORDS(access->variable, coordinate, sample_of(e, access)));
    spv_id old = spv_atomic(e, instr->tex.atomic_op, access->kind, texel, access->args.data[0], access->args.data[1]);
    spv_set(e, instr->results, access->kind, old);
}

static void emit_query(spv_emitter *e, const nir_instr *instr, const image_access *access)
{
    sampler_shape shape = access->shape;
    bool wants_samples = instr->tex.op == NIR_TEX_QUERY_SAMPLES;
    if (wants_samples && shape.dim != SAMPLER_DIM_MULTISAMPLE) {
        spv_set_results(e, instr, KIND_UINT, spv_uint(e, 1), 1);
        return;
    }
    spv_capability(&e->module, SpvCapabilityImageQuery);
    unsigned axis_count = shape.dim == SAMPLER_DIM_CUBE ? 2 : sampler_axis_count(shape);
    unsigned count = wants_samples ? 1 : axis_count + shape.is_array;
    spv_id answer = spv_compute(&e->module, wants_samples ? SpvOpImageQuerySamples : SpvOpImageQuerySize,
                                spv_vector_type(e, KIND_UINT, count), WORDS(load_image(e, access)));
    spv_set_results(e, instr, KIND_UINT, answer, count);
}

bool spv_emit_image(spv_emitter *e, const nir_instr *instr)
{
    if (!nir_is_image(instr))
        return false;
    image_access access = find_image(e, instr);
    if (instr->op == NIR_OP_IMAGE_LOAD)
        emit_load(e, instr, &access);
    else if (instr->op == NIR_OP_IMAGE_STORE)
        emit_store(e, &access);
    else if (instr->op == NIR_OP_IMAGE_ATOMIC)
        emit_atomic(e, instr, &access);
    else
        emit_query(e, instr, &access);
    return true;
}
