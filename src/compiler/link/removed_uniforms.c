/* Remembers each uniform that is declared but not active, and why, for those who wonder where it went. */
#include "compiler/link/blocks.h"
#include "compiler/link/interface.h"
#include "compiler/link/uniforms.h"
#include "compiler/nir/nir_passes.h"

static bool is_dead_output(const interface_variable *output)
{
    for (uint32_t i = 0; i < output->type->scalar_count; i++) {
        if (output->scalars[i].is_written && !output->scalars[i].is_live)
            return true;
    }
    return false;
}

/* Optimises a copy of the shader as if `output` were read too, and notes which uniforms that needs. */
static void trace_output(link_stage *stage, interface_variable *output)
{
    linker *link = stage->linker;
    uint32_t count = output->type->scalar_count;
    interface_scalar *real_scalars = output->scalars;
    output->scalars = arena_copy(&link->scratch, real_scalars, count * sizeof(interface_scalar));
    /* The copy never runs, so any slot will do. */
    for (uint32_t i = 0; i < count; i++) {
        if (!output->scalars[i].is_live)
            output->scalars[i].io = (nir_io){.slot = VARYING_SLOT_COUNT - 1};
        output->scalars[i].is_live = true;
    }
    nir_shader *copy = nir_shader_clone(&link->scratch, stage->shader);
    link_lower_outputs(stage, copy);
    output->scalars = real_scalars;

    nir_optimize(copy);
    pending_gather_reads(stage, copy);
    array_foreach (item, &link->uniforms) {
        if (!(*item)->dead_output && link_uniform_is_read(*item, stage->stage)) {
            (*item)->dead_output = output->name;
            (*item)->dead_output_stage = stage->stage;
        }
    }
}

void link_trace_dead_outputs(link_stage *stage)
{
    if (!stage->linker->options->traces_dead_outputs)
        return;
    array_foreach (item, &stage->outputs) {
        if (is_dead_output(*item))
            trace_output(stage, *item);
    }
}

static removal_reason find_reason(const nir_variable *declaration, bool is_named_by_main, bool reaches_dead_output)
{
    if (!declaration->is_read)
        return REMOVED_NEVER_READ;
    if (!is_named_by_main)
        return REMOVED_IN_UNCALLED_FUNCTION;
    return reaches_dead_output ? REMOVED_WITH_VARYING : REMOVED_WITHOUT_EFFECT;
}

static removed_uniform describe_removal(linker *link, const nir_variable *declaration, uint32_t stage_mask,
                                        removal_reason reason)
{
    static const char *const explanations[] = {
        [REMOVED_NEVER_READ] = "is never read",
        [REMOVED_IN_UNCALLED_FUNCTION] = "is read only in code that main() never reaches",
        [REMOVED_WITHOUT_EFFECT] = "has no effect on any output",
        [REMOVED_ARRAY_END] = "lies beyond the last element that is read",
    };
    return (removed_uniform){
        .name = arena_strdup(link->pool, link_variable_name(declaration)),
        .type = type_import(&link->types, declaration->type),
        .precision = declaration->precision,
        .stage_mask = stage_mask,
        .reason = reason,
        .explanation = explanations[reason],
    };
}

static void list_removed_uniform(linker *link, const program_uniform *uniform)
{
    removal_reason reason = uniform->active_length
                                ? REMOVED_ARRAY_END
                                : find_reason(&uniform->declaration, uniform->members.count, uniform->dead_output);
    removed_uniform removed = describe_removal(link, &uniform->declaration, uniform->declaring_stages, reason);
    removed.first_element = uniform->active_length;
    if (reason == REMOVED_WITH_VARYING)
        removed.explanation =
            arena_printf(link->pool, "only reaches %s, an output of the %s shader, where it is never read",
                         uniform->dead_output, shader_stage_name(uniform->dead_output_stage));
    array_push(link->pool, &link->program->removed_uniforms, removed);
}

static void list_removed_block(linker *link, const program_block *block)
{
    bool is_named = false;
    link_foreach_stage (stage, link)
        is_named |= block->regions[stage->stage] != NULL;
    removal_reason reason = find_reason(&block->declaration, is_named, false);
    array_push(link->pool, &link->program->removed_uniforms,
               describe_removal(link, &block->declaration, block->declaring_stages, reason));
}

void link_list_removed_uniforms(linker *link)
{
    array_foreach (item, &link->uniforms) {
        const shader_type *type = (*item)->declaration.type;
        if (!(*item)->declaration.is_builtin && (*item)->active_length < (type->base == TYPE_ARRAY ? type->length : 1))
            list_removed_uniform(link, *item);
    }
    array_foreach (item, &link->blocks) {
        if (!link_block_is_active(*item))
            list_removed_block(link, *item);
    }
}
