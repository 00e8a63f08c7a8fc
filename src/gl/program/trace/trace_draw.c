/* The warnings that only a draw can prove: about what was never set, and about textures and buffers. */
#include "gl/program/trace/tracer.h"
#include "gl/texture/handle.h"
#include "gl/texture/image_unit.h"
#include "gl/texture/texture.h"

/* A block's size is rounded up to a vec4, which few programs allow for in a storage buffer. */
#define MAX_BLOCK_PADDING 12

/* Of an array, one element is enough: a shader may well read only as many as another uniform tells it. */
static void check_values_are_set(gl_context *ctx, const gl_executable *executable)
{
    const linked_program *linked = executable->linked;
    for (uint32_t i = 0; i < linked->uniforms.count; i++) {
        const linked_uniform *uniform = &linked->uniforms.items[i];
        bool needs_value = uniform->association_count && !uniform->has_initializer && !gl_uniform_names_unit(uniform);
        if (needs_value && !executable->trace->is_set[i])
            trace_warn(ctx, executable, WARNING_NEVER_SET, uniform->name,
                       "%s was not set before this draw, so it is zero", uniform->name);
    }
}

static void check_handles(gl_context *ctx, const gl_executable *executable)
{
    array_foreach (uniform, &executable->linked->uniforms) {
        gl_handle_kind kind = uniform->type->base == TYPE_IMAGE ? HANDLE_IMAGE : HANDLE_TEXTURE;
        for (uint32_t i = 0; uniform->is_bindless && uniform->association_count && i < uniform->element_count; i++) {
            const uint32_t *words = gl_uniform_words(executable, uniform, i);
            if (gl_uniform_holds_handle(uniform, words) &&
                !gl_handle_is_resident(ctx, kind, gl_uniform_scalar(words, TYPE_UINT64, 0)))
                trace_warn(ctx, executable, WARNING_INCOMPLETE_TEXTURE, uniform->name,
                           "%s %s holds a handle that is not resident", uniform->type->name,
                           trace_element_name(uniform, i).text);
        }
    }
}

/* Each glUseProgram forgets the choice, which surprises many. A uniform with one subroutine has no choice to make. */
static void check_subroutines(gl_context *ctx, const gl_executable *executable, shader_stage stage)
{
    if (ctx->program.chosen_subroutines & BIT(stage))
        return;
    const linked_stage *linked = &executable->linked->stages[stage];
    array_foreach (uniform, &linked->subroutine_uniforms) {
        if (uniform->compatible.count > 1)
            trace_warn(ctx, executable, WARNING_NEVER_SET, uniform->name,
                       "subroutine uniform %s was not set since the program was last put in use, so it is %s",
                       uniform->name, linked->subroutines.items[uniform->compatible.items[0]].name);
    }
}

static void check_sampler_types(gl_context *ctx, uint32_t stages)
{
    gl_sampler_conflict conflict;
    gl_executable *const *executables = ctx->program.stages;
    bool stops_draw = gl_find_stage_sampler_conflict(executables, stages, SAMPLERS_DIFFER_IN_TARGET, &conflict);
    if (!stops_draw && !gl_find_stage_sampler_conflict(executables, stages, SAMPLERS_DIFFER_IN_TYPE, &conflict))
        return;
    const gl_executable *executable = executables[conflict.second_stage];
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

static void check_images(gl_context *ctx, const gl_executable *executable, shader_stage stage)
{
    const linked_program *linked = executable->linked;
    bits_foreach (i, linked->stages[stage].shader->usage.image_units) {
        const linked_sampler *image = &linked->stages[stage].images[i];
        unsigned index = executable->stages[stage].image_units[i];
        const gl_image_unit *unit = &ctx->textures.image_units[index];
        if (gl_image_unit_is_valid(ctx, unit))
            continue;
        gl_sentence cause = {"nothing is bound there with glBindImageTexture"};
        if (unit->texture)
            gl_sentence_write(&cause, "texture %u is incomplete, or lacks the unit's level, layer or format",
                              gl_object_name(unit->texture));
        const linked_uniform *uniform = &linked->uniforms.items[image->uniform];
        trace_warn(ctx, executable, WARNING_INCOMPLETE_TEXTURE, uniform->name, "%s %s has no image on unit %u: %s",
                   uniform->type->name, trace_element_name(uniform, image->element).text, index, cause.text);
    }
}

/* What a block, or some atomic counters, need of a binding point. */
typedef struct buffer_need {
    /* Such as "storage block", and its name. */
    const char *noun;
    const char *name;
    uint32_t size;
    uint32_t point;
    /* The last so many bytes may be only padding. */
    uint32_t padding;
} buffer_need;

static void check_buffer(gl_context *ctx, const gl_executable *executable, buffer_need need,
                         const gl_buffer_binding *points)
{
    const gl_buffer_binding *binding = &points[need.point];
    pipe_buffer_range range = gl_buffer_binding_range(binding);
    uint32_t size = range.buffer ? range.size : 0;
    if (size + need.padding >= need.size && size > 0)
        return;
    gl_sentence held = {"no buffer"};
    if (binding->buffer)
        gl_sentence_write(&held, "only %u of buffer %u", size, gl_object_name(binding->buffer));
    trace_warn(ctx, executable, WARNING_SHORT_BUFFER, *need.name ? need.name : NULL,
               "%s %s takes %u bytes, but binding point %u has %s", need.noun, need.name, need.size, need.point,
               held.text);
}

static void check_buffers(gl_context *ctx, const gl_executable *executable)
{
    const linked_program *linked = executable->linked;
    for (uint32_t i = 0; i < linked->blocks.count; i++) {
        const linked_block *block = &linked->blocks.items[i];
        buffer_need need = {"block", block->name, block->size, executable->block_bindings[i], 0};
        if (block->stage_mask)
            check_buffer(ctx, executable, need, ctx->buffers.uniform);
    }
    for (uint32_t i = 0; i < linked->storage_blocks.count; i++) {
        const linked_block *block = &linked->storage_blocks.items[i];
        buffer_need need = {"storage block", block->name, block->size, executable->storage_bindings[i],
                            MAX_BLOCK_PADDING};
        if (block->stage_mask)
            check_buffer(ctx, executable, need, ctx->buffers.storage);
    }
    array_foreach (counter, &linked->uniforms) {
        if (counter->atomic_buffer < 0)
            continue;
        buffer_need need = {
            .noun = "the buffer of atomic counter",
            .name = counter->name,
            .size = counter->layout.offset + counter->element_count * sizeof(uint32_t),
            .point = linked->atomic_buffers.items[counter->atomic_buffer].binding,
        };
        check_buffer(ctx, executable, need, ctx->buffers.atomic_counter);
    }
}

unsigned trace_list_executables(const gl_context *ctx, uint32_t stages, gl_executable *executables[STAGE_COUNT])
{
    unsigned count = 0;
    bits_foreach (stage, stages & ctx->program.stage_mask) {
        if (!count || executables[count - 1] != ctx->program.stages[stage])
            executables[count++] = ctx->program.stages[stage];
    }
    return count;
}

static void check_stages(gl_context *ctx, uint32_t stages)
{
    gl_executable *executables[STAGE_COUNT];
    unsigned count = trace_list_executables(ctx, stages, executables);
    for (unsigned i = 0; i < count; i++)
        check_values_are_set(ctx, executables[i]);
    check_sampler_types(ctx, stages);
    bits_foreach (stage, stages) {
        check_subroutines(ctx, ctx->program.stages[stage], stage);
        check_textures(ctx, ctx->program.stages[stage], stage);
        check_images(ctx, ctx->program.stages[stage], stage);
    }
    for (unsigned i = 0; i < count; i++) {
        check_handles(ctx, executables[i]);
        check_buffers(ctx, executables[i]);
    }
}

static void trace_run(gl_context *ctx, uint32_t stages)
{
    if (trace_options()->warns)
        check_stages(ctx, stages & ctx->program.stage_mask);
    if (trace_is_dump_draw())
        trace_dump(ctx, stages);
    trace_end_draw();
}

void gl_trace_draw(gl_context *ctx)
{
    trace_run(ctx, GRAPHICS_STAGES);
}

void gl_trace_dispatch(gl_context *ctx)
{
    trace_run(ctx, BIT(STAGE_COMPUTE));
}
