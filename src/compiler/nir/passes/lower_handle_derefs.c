/*
 * A front end names every sampler and image by a deref, because a parameter may stand for a unit in one call and for a
 * handle (ARB_bindless_texture) in another. Once calls are inlined, the variable tells which it is.
 */
#include "compiler/nir/passes/pass.h"

static uint8_t access_of(const nir_instr *deref)
{
    uint8_t access = deref->deref.variable->access;
    for (; deref->op != NIR_OP_DEREF_VARIABLE; deref = deref->sources[0]->instr) {
        if (deref->op == NIR_OP_DEREF_FIELD)
            access |= deref->sources[0]->instr->deref.type->fields[deref->deref.field].access;
    }
    return access;
}

static bool load_handle(nir_builder *b, nir_instr *instr, UNUSED void *data)
{
    if (!nir_has_tex_info(instr))
        return false;
    nir_tex_args args = nir_tex_sources(instr);
    const nir_variable *variable = args.sampler ? args.sampler->instr->deref.variable : NULL;
    if (!variable || (variable->mode == NIR_MODE_UNIFORM && !variable->is_bindless))
        return false;

    nir_value *handle[NIR_MAX_COMPONENTS];
    nir_load_deref(b, args.sampler, handle);
    args.sampler = NULL;
    args.handle = nir_unpack_64_low(b, handle[0]);
    nir_tex_info info = instr->tex;
    if (nir_is_image(instr)) {
        info.access = access_of(instr->sources[0]->instr);
        info.format = variable->image_format;
    }
    nir_replace_tex(b, instr, info, &args);
    return true;
}

bool nir_lower_handle_derefs(nir_shader *shader)
{
    return nir_visit_instrs(shader, load_handle, NULL);
}
