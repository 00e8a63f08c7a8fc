/* Prints every uniform of a draw as its shaders see it: read back from where they read it, and not from the API. */
#include "gl/legacy/state_uniform.h"
#include "gl/program/trace/tracer.h"
#include "gl/state/lookup.h"
#include "gl/texture/image_unit.h"
#include "gl/texture/texture.h"
#include "util/half.h"
#include "util/log.h"

/* Of an array that is as long as its buffer allows, only so many bytes are shown. */
#define MAX_DUMPED_ARRAY_SIZE 256

typedef struct dump_job {
    gl_context *ctx;
    uint32_t stages;
    /* The one that is being dumped; NULL for fixed function. */
    const gl_executable *executable;
    arena pool;
} dump_job;

static trace_record describe(dump_job *job, const linked_uniform *uniform)
{
    const char *length = uniform->element_count ? arena_printf(&job->pool, "%u", uniform->element_count) : "";
    return (trace_record){
        .event = "dump",
        .program = job->executable->program_name,
        .name = uniform->name,
        .type =
            uniform->is_array ? arena_printf(&job->pool, "%s[%s]", uniform->type->name, length) : uniform->type->name,
    };
}

static uint32_t widen_packed(type_base base, uint16_t packed)
{
    if (base == TYPE_FLOAT)
        return float_to_bits(half_to_float(packed));
    return base == TYPE_INT ? (uint32_t)(int16_t)packed : packed;
}

static scalar_list read_stage_copy(dump_job *job, const linked_uniform *uniform, const uniform_association *association)
{
    const void *bytes = job->executable->stages[association->stage].constants + association->offset;
    scalar_list value = scalar_list_of_uniform(uniform, bytes, association->element_count);
    if (association->format == UNIFORM_FORMAT_INT_AS_FLOAT) {
        value.base = TYPE_FLOAT;
    } else if (association->format == UNIFORM_FORMAT_BOOLEAN) {
        /* As a number, to show the device's own spelling. */
        value.base = job->executable->linked->true_bits == float_to_bits(1.0f) ? TYPE_FLOAT : TYPE_INT;
    } else if (association->format == UNIFORM_FORMAT_PACKED_16) {
        uint32_t *words = ARENA_NEW_ARRAY(&job->pool, uint32_t, value.count);
        for (uint32_t i = 0; i < value.count; i++)
            words[i] = widen_packed(value.base, ((const uint16_t *)bytes)[i]);
        value.words = words;
    }
    return value;
}

static const char *describe_textures(dump_job *job, const linked_uniform *uniform)
{
    gl_texture_target target = gl_texture_target_of_shape(uniform->type->sampler);
    text_buffer text = {.pool = &job->pool};
    for (uint32_t i = 0; i < uniform->element_count; i++) {
        unsigned unit = *gl_uniform_words(job->executable, uniform, i);
        text_printf(&text, "%stexture %u%s", i ? ", " : "", gl_object_name(gl_texture_bound(job->ctx, unit, target)),
                    gl_texture_sampled(job->ctx, unit, target) ? "" : " (incomplete)");
    }
    return text_string(&text);
}

static const char *describe_images(dump_job *job, const linked_uniform *uniform)
{
    text_buffer text = {.pool = &job->pool};
    for (uint32_t i = 0; i < uniform->element_count; i++) {
        const gl_image_unit *unit = &job->ctx->textures.image_units[*gl_uniform_words(job->executable, uniform, i)];
        text_printf(&text, "%slevel %d of texture %u%s", i ? ", " : "", (int)unit->level, gl_object_name(unit->texture),
                    gl_image_unit_is_valid(job->ctx, unit) ? "" : " (invalid)");
    }
    return text_string(&text);
}

static void dump_uniform(dump_job *job, const linked_uniform *uniform)
{
    trace_record record = describe(job, uniform);
    record.value =
        scalar_list_of_uniform(uniform, gl_uniform_words(job->executable, uniform, 0), uniform->element_count);
    if (gl_uniform_names_unit(uniform) && !uniform->is_bindless) {
        record.message =
            uniform->type->base == TYPE_IMAGE ? describe_images(job, uniform) : describe_textures(job, uniform);
        trace_write(&record);
        return;
    }

    trace_storage storage[STAGE_COUNT];
    for (uint32_t i = 0; i < uniform->association_count; i++) {
        const uniform_association *association = &uniform->associations[i];
        storage[i] = (trace_storage){
            .place = shader_stage_name(association->stage),
            .offset = association->offset,
            .format = gl_uniform_format_name(association->format),
            .value = read_stage_copy(job, uniform, association),
        };
    }
    record.storage = storage;
    record.storage_count = uniform->association_count;
    record.message = uniform->association_count ? NULL : "no stage reads it";
    trace_write(&record);
}

/* `storage` is NULL for what fixed function reads. */
static void dump_state_value(dump_job *job, const char *name, const shader_type *type, const trace_storage *storage)
{
    float values[STATE_UNIFORM_MAX_WORDS] = {0};
    gl_state_uniform state;
    if (gl_state_uniform_find(name, &state))
        gl_state_uniform_read(job->ctx, state, values);
    trace_write(&(trace_record){
        .event = "dump",
        .program = job->executable ? job->executable->program_name : job->ctx->program.name,
        .name = name,
        .type = type->name,
        .value = scalar_list_of(type, arena_copy(&job->pool, values, sizeof(values)), 1),
        .message = storage ? NULL : "for fixed function",
        .storage = storage,
        .storage_count = storage != NULL,
    });
}

static void dump_state(dump_job *job, shader_stage stage)
{
    const linked_stage *linked = &job->executable->linked->stages[stage];
    for (uint32_t i = 0; i < linked->state_uniform_count; i++) {
        const linked_state_uniform *uniform = &linked->state_uniforms[i];
        trace_storage storage = {.place = shader_stage_name(stage), .offset = uniform->offset, .format = "state"};
        dump_state_value(job, uniform->name, uniform->type, &storage);
    }
}

static void dump_subroutines(dump_job *job, shader_stage stage)
{
    const linked_stage *linked = &job->executable->linked->stages[stage];
    array_foreach (uniform, &linked->subroutine_uniforms) {
        uint32_t *choices = ARENA_NEW_ARRAY(&job->pool, uint32_t, uniform->element_count);
        text_buffer names = {.pool = &job->pool};
        for (uint32_t i = 0; i < uniform->element_count; i++) {
            choices[i] = job->ctx->program.subroutines[stage][uniform->location + i];
            text_printf(&names, "%s%s", i ? ", " : "", linked->subroutines.items[choices[i]].name);
        }
        trace_write(&(trace_record){
            .event = "dump",
            .program = job->executable->program_name,
            .name = uniform->name,
            .type = arena_printf(&job->pool, "subroutine %s", uniform->type_name),
            .value = scalar_list_of(type_scalar(TYPE_UINT), choices, uniform->element_count),
            .message = arena_printf(&job->pool, "%s, in the %s shader", text_string(&names), shader_stage_name(stage)),
        });
    }
}

/* The chief state of a fixed-function stage, under its names in GLSL. */
static const struct {
    shader_stage stage;
    /* What must be enabled for it to count, if anything. */
    GLenum feature;
    const char *name;
    uint8_t columns;
    uint8_t rows;
} fixed_state[] = {
    {STAGE_VERTEX, GL_NONE, "gl_ModelViewMatrix", 4, 4},
    {STAGE_VERTEX, GL_NONE, "gl_ProjectionMatrix", 4, 4},
    {STAGE_VERTEX, GL_LIGHTING, "gl_LightModel.ambient", 1, 4},
    {STAGE_VERTEX, GL_LIGHTING, "gl_FrontMaterial.emission", 1, 4},
    {STAGE_VERTEX, GL_LIGHTING, "gl_FrontMaterial.ambient", 1, 4},
    {STAGE_VERTEX, GL_LIGHTING, "gl_FrontMaterial.diffuse", 1, 4},
    {STAGE_VERTEX, GL_LIGHTING, "gl_FrontMaterial.specular", 1, 4},
    {STAGE_VERTEX, GL_LIGHTING, "gl_FrontMaterial.shininess", 1, 1},
    {STAGE_FRAGMENT, GL_FOG, "gl_Fog.color", 1, 4},
    {STAGE_FRAGMENT, GL_FOG, "gl_Fog.density", 1, 1},
    {STAGE_FRAGMENT, GL_FOG, "gl_Fog.start", 1, 1},
    {STAGE_FRAGMENT, GL_FOG, "gl_Fog.end", 1, 1},
};

static bool is_enabled(gl_context *ctx, GLenum feature)
{
    gl_switch found;
    return gl_lookup_switch(ctx, feature, false, 0, &found) == LOOKUP_FOUND && gl_switch_is_on(&found);
}

static void dump_lights(dump_job *job)
{
    static const char *const members[] = {"position", "ambient", "diffuse", "specular"};
    for (unsigned light = 0; light < GL_LEGACY_LIGHTS; light++) {
        for (size_t i = 0; i < ARRAY_SIZE(members) && is_enabled(job->ctx, GL_LIGHT0 + light); i++)
            dump_state_value(job, arena_printf(&job->pool, "gl_LightSource[%u].%s", light, members[i]),
                             type_vector(TYPE_FLOAT, 4), NULL);
    }
}

static void dump_fixed_function(dump_job *job)
{
    for (size_t i = 0; i < ARRAY_SIZE(fixed_state); i++) {
        if (!job->ctx->program.stages[fixed_state[i].stage] &&
            (!fixed_state[i].feature || is_enabled(job->ctx, fixed_state[i].feature)))
            dump_state_value(job, fixed_state[i].name,
                             type_matrix(TYPE_FLOAT, fixed_state[i].columns, fixed_state[i].rows), NULL);
    }
    if (!job->ctx->program.stages[STAGE_VERTEX] && is_enabled(job->ctx, GL_LIGHTING))
        dump_lights(job);
}

/* The start of a binding point's range. Beyond `size`, a shader reads zeros. */
typedef struct buffer_contents {
    const uint8_t *bytes;
    uint32_t size;
} buffer_contents;

static buffer_contents read_buffer(dump_job *job, const gl_buffer_binding *binding, uint64_t wanted)
{
    pipe_buffer_range range = gl_buffer_binding_range(binding);
    if (!range.buffer)
        return (buffer_contents){0};
    uint32_t size = MIN(range.size, wanted);
    uint8_t *bytes = arena_alloc(&job->pool, size);
    pipe_mapping mapping;
    const void *data = gl_buffer_map(job->ctx, binding->buffer, range.offset, size, PIPE_MAP_READ, &mapping);
    if (!data)
        return (buffer_contents){0};
    memcpy(bytes, data, size);
    gl_buffer_unmap(job->ctx, &mapping);
    return (buffer_contents){bytes, size};
}

static uint32_t count_elements(const linked_uniform *member, buffer_contents contents)
{
    const block_member_layout *layout = &member->layout;
    if (member->element_count || contents.size < layout->offset || !layout->array_stride)
        return member->element_count;
    return (contents.size - layout->offset) / layout->array_stride;
}

static scalar_list decode_member(dump_job *job, const linked_uniform *member, buffer_contents contents)
{
    scalar_list value = scalar_list_of_uniform(member, NULL, count_elements(member, contents));
    const block_member_layout *layout = &member->layout;
    uint32_t size = gl_scalar_size(value.base);
    size_t word_count = uniform_scalar_words(value.base);
    uint64_t column_stride = layout->row_major ? size : layout->matrix_stride;
    uint64_t row_stride = layout->row_major ? layout->matrix_stride : size;
    uint32_t scalars = member->type->scalar_count;

    uint32_t *words = arena_alloc_array(&job->pool, value.count, word_count * sizeof(uint32_t));
    for (uint64_t i = 0; i < value.count; i++) {
        uint64_t offset = layout->offset + i / scalars * layout->array_stride +
                          i % scalars / value.group_size * column_stride + i % value.group_size * row_stride;
        if (offset + size <= contents.size)
            memcpy(&words[i * word_count], contents.bytes + offset, size);
    }
    value.words = words;
    return value;
}

static void dump_member(dump_job *job, const linked_uniform *member, const char *place, buffer_contents contents)
{
    trace_storage storage = {.place = place, .offset = member->layout.offset, .format = "buffer"};
    trace_record record = describe(job, member);
    record.value = decode_member(job, member, contents);
    record.storage = &storage;
    record.storage_count = 1;
    trace_write(&record);
}

static void dump_block(dump_job *job, bool is_storage, uint32_t index)
{
    const gl_executable *executable = job->executable;
    const linked_program *linked = executable->linked;
    const linked_block *block = &(is_storage ? &linked->storage_blocks : &linked->blocks)->items[index];
    const linked_uniform_list *members = is_storage ? &linked->buffer_variables : &linked->uniforms;
    uint32_t point = (is_storage ? executable->storage_bindings : executable->block_bindings)[index];
    const gl_buffer_binding *binding = &(is_storage ? job->ctx->buffers.storage : job->ctx->buffers.uniform)[point];
    buffer_contents contents = read_buffer(job, binding, (uint64_t)block->size + MAX_DUMPED_ARRAY_SIZE);

    trace_write(&(trace_record){
        .event = "dump",
        .program = executable->program_name,
        .type = is_storage ? "storage block" : "block",
        .name = block->name,
        .number_key = "binding",
        .number = point,
        .message = arena_printf(&job->pool, "%u of its %u bytes come from buffer %u, at offset %lld",
                                MIN(contents.size, block->size), block->size, gl_object_name(binding->buffer),
                                (long long)binding->offset),
    });
    for (uint32_t i = 0; i < block->uniform_count; i++)
        dump_member(job, &members->items[block->first_uniform + i], block->name, contents);
}

static void dump_counter(dump_job *job, const linked_uniform *counter)
{
    const linked_atomic_buffer *buffer = &job->executable->linked->atomic_buffers.items[counter->atomic_buffer];
    buffer_contents contents = read_buffer(job, &job->ctx->buffers.atomic_counter[buffer->binding], buffer->size);
    dump_member(job, counter, arena_printf(&job->pool, "binding %u", buffer->binding), contents);
}

static void dump_executable(dump_job *job)
{
    const gl_executable *executable = job->executable;
    const linked_program *linked = executable->linked;
    if (!linked->uniforms.count && !linked->storage_blocks.count && !executable->subroutine_stages)
        trace_write(&(trace_record){.event = "dump", .program = executable->program_name, .message = "no uniforms"});
    array_foreach (uniform, &linked->uniforms) {
        if (uniform->location >= 0)
            dump_uniform(job, uniform);
        else if (uniform->atomic_buffer >= 0)
            dump_counter(job, uniform);
    }
    bits_foreach (stage, linked->stage_mask) {
        dump_state(job, stage);
        if (job->ctx->program.stages[stage] == executable)
            dump_subroutines(job, stage);
    }
    for (uint32_t i = 0; i < linked->blocks.count; i++)
        dump_block(job, false, i);
    for (uint32_t i = 0; i < linked->storage_blocks.count; i++)
        dump_block(job, true, i);
}

static void dump_all(void *data)
{
    dump_job *job = data;
    if (gl_has_fixed_function(job->ctx) && job->stages & GRAPHICS_STAGES)
        dump_fixed_function(job);
    gl_executable *executables[STAGE_COUNT];
    unsigned count = trace_list_executables(job->ctx, job->stages, executables);
    for (unsigned i = 0; i < count; i++) {
        job->executable = executables[i];
        dump_executable(job);
    }
}

void trace_dump(gl_context *ctx, uint32_t stages)
{
    dump_job job = {.ctx = ctx, .stages = stages};
    if (arena_guard(dump_all, &job))
        log_message("the dump is not complete: out of memory");
    arena_release(&job.pool);
}
