/* The warnings that only a draw can prove: about what was never set, and about textures and buffers. */
#include "gl/program/trace/tracer.h"
#include "gl/texture/texture.h"

/* Of an array, one element is enough: a shader may well read only as many as another uniform tells it. */
static void check_values_are_set(gl_context *ctx, const gl_executable *executable)
{
    const linked_program *linked = executable->linked;
    for (uint32_t i = 0; i < linked->uniforms.count; i++) {
        const linked_uniform *uniform = &linked->uniforms.items[i];
        bool needs_value =
            uniform->association_count && !uniform->has_initializer && uniform->type->base != TYPE_SAMPLER;
        if (needs_value && !executable->trace->is_set[i])
            trace_warn(ctx, executable, WARNING_NEVER_SET, uniform->name,
                       "%s was not set before this draw, so it is zero", uniform->name);
    }
}

static void check_sampler_types(gl_context *ctx, const gl_executable *executable)
{
    gl_sampler_conflict conflict;
    bool stops_draw = gl_find_sampler_conflict(executable, SAMPLERS_DIFFER_IN_TARGET, &conflict);
    if (!stops_draw && !gl_find_sampler_conflict(executable, SAMPLERS_DIFFER_IN_TYPE, &conflict))
        return;
    gl_sentence sentence;
    gl_explain_sampler_conflict(&conflict, &sentence);
    trace_warn(ctx, executable, WARNING_SAMPLER_CONFLICT, conflict.second->name, "%s, %s", sentence.text,
               stops_draw ? "so nothing is drawn" : "which OpenGL forbids");
}

static gl_sentence explain_incomplete(gl_texture *texture)
{
    const gl_texture_levels *levels = gl_texture_get_levels(texture);
    GLuint name = gl_object_name(texture);
    gl_sentence sentence;
    if (!name && !levels->is_base_complete)
        gl_sentence_write(&sentence, "no texture of its type is bound there");
    else if (!levels->is_base_complete)
        gl_sentence_write(&sentence, "texture %u lacks its base level, or a face of it", name);
    else if (!levels->is_mipmap_complete)
        gl_sentence_write(&sentence,
                          "texture %u has no full set of mipmaps; make them, or set GL_TEXTURE_MIN_FILTER "
                          "to a filter without",
                          name);
    else
        gl_sentence_write(&sentence, "the format of texture %u does not allow its filters", name);
    return sentence;
}

static void check_textures(gl_context *ctx, const gl_executable *executable, shader_stage stage)
{
    const linked_program *linked = executable->linked;
    bits_foreach (i, linked->stages[stage].shader->usage.texture_units) {
        const linked_sampler *sampler = &linked->stages[stage].samplers[i];
        unsigned unit = executable->stages[stage].texture_units[i];
        gl_texture_target target = gl_texture_target_of_shape(sampler->shape);
        if (gl_texture_sampled(ctx, unit, target))
            continue;
        const linked_uniform *uniform = &linked->uniforms.items[sampler->uniform];
        trace_warn(ctx, executable, WARNING_INCOMPLETE_TEXTURE, uniform->name,
                   "%s %s has no complete texture on unit %u: %s", uniform->type->name,
                   trace_element_name(uniform, sampler->element).text, unit,
                   explain_incomplete(gl_texture_bound(ctx, unit, target)).text);
    }
}

static void check_buffers(gl_context *ctx, const gl_executable *executable)
{
    for (uint32_t i = 0; i < executable->linked->blocks.count; i++) {
        const linked_block *block = &executable->linked->blocks.items[i];
        uint32_t point = executable->block_bindings[i];
        const gl_buffer_binding *binding = &ctx->buffers.uniform[point];
        pipe_buffer_range range = gl_buffer_binding_range(binding);
        uint32_t size = range.buffer ? range.size : 0;
        if (!block->stage_mask || size >= block->size)
            continue;
        if (binding->buffer)
            trace_warn(ctx, executable, WARNING_SHORT_BUFFER, block->name,
                       "block %s takes %u bytes, but binding point %u has only %u of buffer %u", block->name,
                       block->size, point, size, gl_object_name(binding->buffer));
        else
            trace_warn(ctx, executable, WARNING_SHORT_BUFFER, block->name,
                       "block %s takes %u bytes, but binding point %u has no buffer", block->name, block->size, point);
    }
}

void gl_trace_draw(gl_context *ctx)
{
    const gl_executable *executable = ctx->program.executable;
    if (executable && trace_options()->warns) {
        check_values_are_set(ctx, executable);
        check_sampler_types(ctx, executable);
        bits_foreach (stage, executable->linked->stage_mask)
            check_textures(ctx, executable, stage);
        check_buffers(ctx, executable);
    }
    if (trace_is_dump_draw())
        trace_dump(ctx, executable);
    trace_end_draw();
}
