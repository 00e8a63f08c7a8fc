/* Fits the accesses of images to their views. Those that have none, or one that cannot serve them, read as zeros. */
#include "drivers/vulkan/spirv/emitter.h"
#include "drivers/vulkan/spirv/lower.h"

static bool serves_atomic(const vk_shader_features *features, pixel_format format, nir_atomic_op op)
{
    if (format == FORMAT_R32_UINT || format == FORMAT_R32_SINT)
        return op < NIR_ATOMIC_FADD;
    if (format != FORMAT_R32_FLOAT)
        return false;
    return op == NIR_ATOMIC_FADD ? features->image_float_add
                                 : op == NIR_ATOMIC_EXCHANGE && features->image_float_exchange;
}

static bool is_served(const vk_lowering *lowering, const nir_instr *instr)
{
    pixel_format format = lowering->key->images[instr->tex.unit].format;
    if (spv_image_format(format) == SpvImageFormatUnknown || nir_tex_sources(instr).handle)
        return false;
    return instr->op != NIR_OP_IMAGE_ATOMIC || serves_atomic(lowering->features, format, instr->tex.atomic_op);
}

/* Where the device cannot exchange floats, the view has the same bits as integers. Only its missing alpha differs. */
static bool load_floats_as_integers(nir_builder *b, const vk_lowering *lowering, nir_instr *instr)
{
    if (instr->op != NIR_OP_IMAGE_LOAD || instr->tex.shape.result != TYPE_FLOAT ||
        lowering->key->images[instr->tex.unit].format != FORMAT_R32_UINT)
        return false;
    nir_tex_args args = nir_tex_sources(instr);
    nir_value *texel[COMPONENTS];
    nir_image(b, instr->op, instr->tex, &args, texel);
    texel[ALPHA] = nir_imm_float(b, 1);
    nir_replace_instr(instr, texel);
    return true;
}

static bool lower_access(nir_builder *b, nir_instr *instr, void *data)
{
    if (!nir_is_image(instr))
        return false;
    if (is_served(data, instr))
        return load_floats_as_integers(b, data, instr);
    const format_info *declared = format_describe(instr->tex.format);
    if (instr->op != NIR_OP_IMAGE_LOAD || instr->tex.format == FORMAT_NONE || declared->swizzle[ALPHA] != SWIZZLE_ONE) {
        vk_replace_with_zeros(b, instr);
        return true;
    }
    nir_value *zero = nir_imm_int(b, 0);
    nir_value *one = declared->is_integer ? nir_imm_int(b, 1) : nir_imm_float(b, 1);
    nir_replace_instr(instr, (nir_value *[]){zero, zero, zero, one});
    return true;
}

void vk_lower_images(nir_shader *shader, vk_lowering *lowering)
{
    nir_visit_instrs(shader, lower_access, lowering);
}
