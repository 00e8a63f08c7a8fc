#include "gl/program/executable.h"

#include <assert.h>
#include <stdlib.h>

#include "gl/program/uniform.h"

static_assert(LINK_MAX_SAMPLERS <= PIPE_MAX_SAMPLERS, "a driver must have each unit that the linker gives out");
static_assert(LINK_MAX_IMAGES <= PIPE_MAX_IMAGES && LINK_MAX_STORAGE_BUFFERS <= PIPE_MAX_STORAGE_BUFFERS, "and these");
static_assert(LINK_MAX_UNIFORM_BLOCKS < PIPE_MAX_CONSTANT_BUFFERS, "blocks follow constant buffer 0");
static_assert(LINK_MAX_FEEDBACK_BUFFERS <= PIPE_MAX_STREAM_TARGETS, "each buffer is a stream target");
static_assert(LINK_MAX_FEEDBACK_COMPONENTS <= PIPE_MAX_STREAM_OUTPUTS, "each component is a stream output");

gl_executable *gl_executable_create(void)
{
    gl_executable *executable = calloc(1, sizeof(gl_executable));
    if (executable)
        refcount_init(&executable->references);
    return executable;
}

static const pipe_stream_layout *make_stream_layout(arena *pool, const linked_feedback *feedback)
{
    if (!feedback->outputs.count)
        return NULL;

    pipe_stream_layout *layout = ARENA_NEW(pool, pipe_stream_layout);
    for (uint32_t i = 0; i < feedback->buffer_count; i++)
        layout->strides[i] = feedback->byte_strides[i] / sizeof(uint32_t);
    array_foreach (output, &feedback->outputs) {
        layout->outputs[layout->count++] = (pipe_stream_output){
            .offset = output->byte_offset / sizeof(uint32_t),
            .target = output->buffer,
            .slot = output->slot,
            .component = output->component,
            .stream = feedback->streams[output->buffer],
        };
    }
    return layout;
}

static uint32_t *initial_bindings(arena *pool, const linked_block_list *blocks)
{
    uint32_t *bindings = ARENA_NEW_ARRAY(pool, uint32_t, blocks->count);
    for (uint32_t i = 0; i < blocks->count; i++)
        bindings[i] = blocks->items[i].initial_binding;
    return bindings;
}

void gl_executable_load(gl_executable *executable, const linked_program *linked, uint32_t texture_unit_count)
{
    arena *pool = &executable->pool;
    executable->linked = linked;
    executable->texture_unit_count = texture_unit_count;
    executable->stream_layout = make_stream_layout(pool, &linked->feedback);
    executable->block_bindings = initial_bindings(pool, &linked->blocks);
    executable->storage_bindings = initial_bindings(pool, &linked->storage_blocks);

    bits_foreach (stage, linked->stage_mask) {
        executable->stages[stage].constants = arena_alloc(pool, linked->stages[stage].uniform_size);
        if (linked->stages[stage].subroutine_locations.count)
            executable->subroutine_stages |= BIT(stage);
    }
    if (linked->word_count)
        executable->words = arena_copy(pool, linked->initial_words, linked->word_count * sizeof(uint32_t));
    /* All else is zero, in every format. */
    array_foreach (uniform, &linked->uniforms) {
        if (uniform->has_initializer || uniform->is_bindless)
            gl_uniform_propagate(executable, uniform, 0, uniform->element_count);
    }
    gl_update_sampler_conflict(executable);
}

gl_executable *gl_executable_acquire(gl_executable *executable)
{
    if (executable)
        refcount_acquire(&executable->references);
    return executable;
}

void gl_executable_release(gl_executable *executable)
{
    if (!executable || !refcount_release(&executable->references))
        return;
    if (executable->destroy_translation)
        executable->destroy_translation(executable->translation);
    free(executable->binary);
    arena_release(&executable->pool);
    free(executable);
}
