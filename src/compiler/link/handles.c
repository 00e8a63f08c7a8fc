/*
 * ARB_bindless_texture. Outside uniforms, a sampler or an image is a 64-bit handle, which passes as any other such
 * value does. A uniform is one if it is declared bindless, or if some stage needs its value and not just its texture.
 */
#include "compiler/link/uniforms.h"
#include "compiler/nir/nir_passes.h"

void link_check_handle_defaults(linker *link)
{
    unsigned bindless = 0;
    unsigned bound = 0;
    for (uint32_t i = 0; i < link->request->shader_count; i++) {
        bindless |= link->request->shaders[i]->layout.bindless_defaults;
        bound |= link->request->shaders[i]->layout.bound_defaults;
    }
    if (bindless & bound)
        link_error(link, "the shaders declare samplers or images to be both bindless and bound by default");
}

static bool note_handle_load(nir_builder *b UNUSED, nir_instr *instr, void *data)
{
    const link_stage *stage = data;
    if (instr->op != NIR_OP_LOAD_DEREF)
        return false;
    const nir_instr *deref = instr->sources[0]->instr;
    if (!type_is_handle(deref->deref.type) || deref->deref.variable->mode != NIR_MODE_UNIFORM)
        return false;
    program_uniform *uniform = stage->roles[deref->deref.variable->index].uniform;
    uniform->is_declared_bound |= !uniform->declaration.is_bindless;
    uniform->declaration.is_bindless = true;
    return false;
}

static bool may_hold_handles(const nir_variable *variable)
{
    return type_contains_base(variable->type, TYPE_SAMPLER) || type_contains_base(variable->type, TYPE_IMAGE);
}

static bool stage_may_use_handles(const link_stage *stage)
{
    nir_foreach_variable (variable, &stage->shader->variables) {
        if (may_hold_handles(variable))
            return true;
    }
    nir_foreach_variable (local, &stage->shader->entry->locals) {
        if (may_hold_handles(local))
            return true;
    }
    return false;
}

void link_lower_handles(linker *link)
{
    link_foreach_stage (stage, link) {
        if (stage_may_use_handles(stage))
            nir_visit_instrs(stage->shader, note_handle_load, stage);
    }
    link_foreach_stage (stage, link) {
        nir_foreach_variable (variable, &stage->shader->variables) {
            if (variable->mode == NIR_MODE_UNIFORM && may_hold_handles(variable))
                variable->is_bindless = stage->roles[variable->index].uniform->declaration.is_bindless;
        }
        if (stage_may_use_handles(stage))
            nir_lower_handle_derefs(stage->shader);
    }
}
