/* Prints every uniform of a draw as its shaders see it: read back from where they read it, and not from the API. */
#include "gl/legacy/state_uniform.h"
#include "gl/program/trace/tracer.h"
#include "gl/state/lookup.h"
#include "gl/texture/texture.h"
#include "util/half.h"
#include "util/log.h"

typedef struct dump_job {
    gl_context *ctx;
    const gl_executable *executable;
    arena pool;
} dump_job;

static trace_record describe(dump_job *job, const linked_uniform *uniform)
{
    return (trace_record){
        .event = "dump",
        .program = job->executable->trace->program,
        .name = uniform->name,
        .type = uniform->is_array ? arena_printf(&job->pool, "%s[%u]", uniform->type->name, uniform->element_count)
                                  : uniform->type->name,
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
    scalar_list value = scalar_list_of(uniform->type, bytes, association->element_count);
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

static void dump_uniform(dump_job *job, const linked_uniform *uniform)
{
    trace_record record = describe(job, uniform);
    record.value = scalar_list_of(uniform->type, gl_uniform_words(job->executable, uniform, 0), uniform->element_count);
    if (uniform->type->base == TYPE_SAMPLER) {
        record.message = describe_textures(job, uniform);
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
        .program = job->ctx->program.name,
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
        if (!gl_executable_has_stage(job->executable, fixed_state[i].stage) &&
            (!fixed_state[i].feature || is_enabled(job->ctx, fixed_state[i].feature)))
            dump_state_value(job, fixed_state[i].name,
                             type_matrix(TYPE_FLOAT, fixed_state[i].columns, fixed_state[i].rows), NULL);
    }
    if (!gl_executable_has_stage(job->executable, STAGE_VERTEX) && is_enabled(job->ctx, GL_LIGHTING))
        dump_lights(job);
}

/* Fills what it can of `bytes`, and returns how many that is. Beyond its range, a shader reads zeros. */
static uint32_t read_buffer(gl_context *ctx, const gl_buffer_binding *binding, uint8_t *bytes, uint32_t wanted)
{
    pipe_buffer_range range = gl_buffer_binding_range(binding);
    if (!range.buffer)
        return 0;
    uint32_t size = MIN(range.size, wanted);
    pipe_mapping mapping;
    const void *data = gl_buffer_map(ctx, binding->buffer, range.offset, size, PIPE_MAP_READ, &mapping);
    if (!data)
        return 0;
    memcpy(bytes, data, size);
    gl_buffer_unmap(ctx, &mapping);
    return size;
}

static scalar_list decode_member(dump_job *job, const linked_uniform *member, const uint8_t *bytes)
{
    const shader_type *type = member->type;
    const block_member_layout *layout = &member->layout;
    uint32_t size = uniform_scalar_words(type->base) * sizeof(uint32_t);
    uint32_t column_stride = layout->row_major ? size : layout->matrix_stride;
    uint32_t row_stride = layout->row_major ? layout->matrix_stride : size;

    uint32_t count = member->element_count * type->scalar_count;
    uint32_t *words = arena_alloc_array(&job->pool, count, size);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t offset = layout->offset + i / type->scalar_count * layout->array_stride +
                          i % type->scalar_count / type->rows * column_stride + i % type->rows * row_stride;
        memcpy((uint8_t *)words + i * size, bytes + offset, size);
    }
    return scalar_list_of(type, words, member->element_count);
}

static void dump_block(dump_job *job, uint32_t index)
{
    const linked_program *linked = job->executable->linked;
    const linked_block *block = &linked->blocks.items[index];
    uint32_t point = job->executable->block_bindings[index];
    const gl_buffer_binding *binding = &job->ctx->buffers.uniform[point];
    uint8_t *bytes = arena_alloc(&job->pool, block->size);
    uint32_t size = read_buffer(job->ctx, binding, bytes, block->size);

    trace_write(&(trace_record){
        .event = "dump",
        .program = job->executable->trace->program,
        .type = "block",
        .name = block->name,
        .number_key = "binding",
        .number = point,
        .message = arena_printf(&job->pool, "%u of its %u bytes come from buffer %u, at offset %lld", size, block->size,
                                gl_object_name(binding->buffer), (long long)binding->offset),
    });
    for (uint32_t i = 0; i < block->uniform_count; i++) {
        const linked_uniform *member = &linked->uniforms.items[block->first_uniform + i];
        trace_storage storage = {.place = block->name, .offset = member->layout.offset, .format = "buffer"};
        trace_record record = describe(job, member);
        record.value = decode_member(job, member, bytes);
        record.storage = &storage;
        record.storage_count = 1;
        trace_write(&record);
    }
}

static void dump_all(void *data)
{
    dump_job *job = data;
    if (gl_has_fixed_function(job->ctx))
        dump_fixed_function(job);
    if (!job->executable)
        return;

    const linked_program *linked = job->executable->linked;
    if (!linked->uniforms.count)
        trace_write(&(trace_record){.event = "dump", .program = job->ctx->program.name, .message = "no uniforms"});
    array_foreach (uniform, &linked->uniforms) {
        if (uniform->location >= 0)
            dump_uniform(job, uniform);
    }
    bits_foreach (stage, linked->stage_mask)
        dump_state(job, stage);
    for (uint32_t i = 0; i < linked->blocks.count; i++)
        dump_block(job, i);
}

void trace_dump(gl_context *ctx, const gl_executable *executable)
{
    dump_job job = {.ctx = ctx, .executable = executable};
    if (arena_guard(dump_all, &job))
        log_message("the dump is not complete: out of memory");
    arena_release(&job.pool);
}
