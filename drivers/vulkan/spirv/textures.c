/* Emits lookups and queries of textures. Lowering has left only shapes and operands that Vulkan has. */
#include "drivers/vulkan/spirv/emitter.h"
#include "drivers/vulkan/spirv/lower.h"

/* The image, the coordinate, a reference or a component, the mask, and at most two gradients and an offset. */
#define MAX_OPERANDS 7

typedef struct operand_list {
    uint32_t words[MAX_OPERANDS];
    uint32_t count;
} operand_list;

typedef struct lookup {
    nir_tex_info info;
    nir_tex_args args;
    spv_kind kind;
    unsigned axis_count;
    spv_id image_type;
    /* With its sampler, if it has one. */
    spv_id texture;
    bool has_sampler;
} lookup;

spv_id spv_image_type(spv_emitter *e, sampler_shape shape, spv_kind kind, SpvImageFormat format)
{
    static const SpvDim dims[SAMPLER_DIM_COUNT] = {
        [SAMPLER_DIM_1D] = SpvDim1D,     [SAMPLER_DIM_2D] = SpvDim2D,         [SAMPLER_DIM_3D] = SpvDim3D,
        [SAMPLER_DIM_CUBE] = SpvDimCube, [SAMPLER_DIM_BUFFER] = SpvDimBuffer, [SAMPLER_DIM_MULTISAMPLE] = SpvDim2D,
    };
    enum {
        SAMPLED = 1,
        STORED = 2
    };
    spv_module *m = &e->module;
    bool is_stored = format != SpvImageFormatUnknown;
    bool is_multisampled = shape.dim == SAMPLER_DIM_MULTISAMPLE;
    if (shape.dim == SAMPLER_DIM_1D)
        spv_capability(m, is_stored ? SpvCapabilityImage1D : SpvCapabilitySampled1D);
    if (shape.dim == SAMPLER_DIM_BUFFER)
        spv_capability(m, is_stored ? SpvCapabilityImageBuffer : SpvCapabilitySampledBuffer);
    if (shape.dim == SAMPLER_DIM_CUBE && shape.is_array)
        spv_capability(m, is_stored ? SpvCapabilityImageCubeArray : SpvCapabilitySampledCubeArray);
    if (is_multisampled && is_stored)
        spv_capability(m, SpvCapabilityStorageImageMultisample);
    if (is_multisampled && is_stored && shape.is_array)
        spv_capability(m, SpvCapabilityImageMSArray);
    return spv_type(m, SpvOpTypeImage,
                    WORDS(spv_vector_type(e, kind, 1), dims[shape.dim], shape.is_shadow, shape.is_array,
                          is_multisampled, is_stored ? STORED : SAMPLED, format));
}

static void load_texture(spv_emitter *e, lookup *l)
{
    sampler_shape shape = l->info.shape;
    vk_binding binding = {.kind = VK_BINDING_TEXTURE, .unit = l->info.unit, .compares = shape.is_shadow};
    if (shape.dim == SAMPLER_DIM_BUFFER)
        binding.kind = VK_BINDING_TEXEL_BUFFER;
    if (l->info.unit >= FIRST_TARGET_UNIT)
        binding = (vk_binding){.kind = VK_BINDING_TARGET, .unit = l->info.unit - FIRST_TARGET_UNIT};
    else if (e->key->textures[l->info.unit].filters_in_shader)
        binding.kind = VK_BINDING_TEXELS;
    l->has_sampler = binding.kind == VK_BINDING_TEXTURE;
    l->image_type = spv_image_type(e, shape, l->kind, SpvImageFormatUnknown);
    spv_id type = l->has_sampler ? spv_type(&e->module, SpvOpTypeSampledImage, WORDS(l->image_type)) : l->image_type;
    spv_id variable = spv_resource_variable(e, binding, SpvStorageClassUniformConstant, type);
    l->texture = spv_compute(&e->module, SpvOpLoad, type, WORDS(variable));
}

static spv_id image_of(spv_emitter *e, const lookup *l)
{
    return l->has_sampler ? spv_compute(&e->module, SpvOpImage, l->image_type, WORDS(l->texture)) : l->texture;
}

static spv_id coordinate_of(spv_emitter *e, const lookup *l, spv_kind kind, bool has_layer)
{
    nir_value *coordinate[NIR_MAX_COMPONENTS] = {l->args.coord[0], l->args.coord[1], l->args.coord[2]};
    coordinate[l->axis_count] = l->args.layer;
    return spv_get_vector(e, coordinate, l->axis_count + has_layer, kind);
}

static void add_operand(operand_list *list, uint32_t word)
{
    list->words[list->count++] = word;
}

static bool has_constant_offset(const lookup *l)
{
    for (unsigned axis = 0; axis < l->axis_count; axis++) {
        if (l->args.offset[axis] && !nir_is_constant(l->args.offset[axis]))
            return false;
    }
    return true;
}

/* They follow their mask, in the order of its bits. */
static void add_image_operands(spv_emitter *e, const lookup *l, operand_list *list)
{
    const nir_tex_args *args = &l->args;
    uint32_t *mask = &list->words[list->count++];
    if (args->bias) {
        *mask |= SpvImageOperandsBiasMask;
        add_operand(list, spv_get(e, args->bias, KIND_FLOAT));
    }
    if (args->lod) {
        *mask |= SpvImageOperandsLodMask;
        add_operand(list, spv_get(e, args->lod, l->info.op == NIR_TEX_FETCH ? KIND_UINT : KIND_FLOAT));
    }
    if (args->ddx[0]) {
        *mask |= SpvImageOperandsGradMask;
        add_operand(list, spv_get_vector(e, args->ddx, l->axis_count, KIND_FLOAT));
        add_operand(list, spv_get_vector(e, args->ddy, l->axis_count, KIND_FLOAT));
    }
    if (args->offset[0]) {
        *mask |= has_constant_offset(l) ? SpvImageOperandsConstOffsetMask : SpvImageOperandsOffsetMask;
        add_operand(list, spv_get_vector(e, args->offset, l->axis_count, KIND_INT));
    }
    if (args->sample) {
        *mask |= SpvImageOperandsSampleMask;
        add_operand(list, spv_get(e, args->sample, KIND_UINT));
    }
    if (*mask & SpvImageOperandsOffsetMask)
        spv_capability(&e->module, SpvCapabilityImageGatherExtended);
    if (!*mask)
        list->count--;
}

static SpvOp lookup_opcode(const lookup *l)
{
    bool compares = l->info.shape.is_shadow;
    switch (l->info.op) {
    case NIR_TEX_FETCH:
        return SpvOpImageFetch;
    case NIR_TEX_GATHER:
        return compares ? SpvOpImageDrefGather : SpvOpImageGather;
    case NIR_TEX_SAMPLE:
        return compares ? SpvOpImageSampleDrefImplicitLod : SpvOpImageSampleImplicitLod;
    default:
        return compares ? SpvOpImageSampleDrefExplicitLod : SpvOpImageSampleExplicitLod;
    }
}

static void emit_lookup(spv_emitter *e, const nir_instr *instr, const lookup *l)
{
    bool fetches = l->info.op == NIR_TEX_FETCH;
    bool gathers = l->info.op == NIR_TEX_GATHER;
    operand_list list = {0};
    add_operand(&list, fetches ? image_of(e, l) : l->texture);
    add_operand(&list, coordinate_of(e, l, fetches ? KIND_INT : KIND_FLOAT, l->info.shape.is_array));
    if (l->args.comparator)
        add_operand(&list, spv_get(e, l->args.comparator, KIND_FLOAT));
    else if (gathers)
        add_operand(&list, spv_uint(e, l->info.gather_component));
    add_image_operands(e, l, &list);

    unsigned count = l->args.comparator && !gathers ? 1 : NIR_MAX_COMPONENTS;
    spv_id type = spv_vector_type(e, l->kind, count);
    spv_id texel = spv_compute(&e->module, lookup_opcode(l), type, (spv_words){list.words, list.count});
    spv_set_results(e, instr, l->kind, texel, count);
}

static void emit_query(spv_emitter *e, const nir_instr *instr, const lookup *l)
{
    spv_module *m = &e->module;
    spv_capability(m, SpvCapabilityImageQuery);
    sampler_shape shape = l->info.shape;
    if (l->info.op == NIR_TEX_QUERY_LOD) {
        spv_id coordinate = coordinate_of(e, l, KIND_FLOAT, false);
        spv_id lods =
            spv_compute(m, SpvOpImageQueryLod, spv_vector_type(e, KIND_FLOAT, 2), WORDS(l->texture, coordinate));
        spv_set_results(e, instr, KIND_FLOAT, lods, 2);
        return;
    }

    unsigned count = 1;
    SpvOp op = l->info.op == NIR_TEX_QUERY_LEVELS ? SpvOpImageQueryLevels : SpvOpImageQuerySamples;
    operand_list list = {.words = {image_of(e, l)}, .count = 1};
    if (l->info.op == NIR_TEX_QUERY_SIZE) {
        count = (shape.dim == SAMPLER_DIM_CUBE ? 2 : l->axis_count) + shape.is_array;
        op = l->args.lod ? SpvOpImageQuerySizeLod : SpvOpImageQuerySize;
        if (l->args.lod)
            add_operand(&list, spv_get(e, l->args.lod, KIND_UINT));
    }
    spv_id answer = spv_compute(m, op, spv_vector_type(e, KIND_UINT, count), (spv_words){list.words, list.count});
    spv_set_results(e, instr, KIND_UINT, answer, count);
}

bool spv_emit_texture(spv_emitter *e, const nir_instr *instr)
{
    if (instr->op != NIR_OP_TEX)
        return false;
    lookup l = {
        .info = instr->tex,
        .args = nir_tex_sources(instr),
        .kind = spv_kind_of_type(instr->tex.shape.result),
        .axis_count = sampler_axis_count(instr->tex.shape),
    };
    load_texture(e, &l);
    (l.info.op <= NIR_TEX_GATHER ? emit_lookup : emit_query)(e, instr, &l);
    return true;
}
