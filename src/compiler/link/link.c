/*
 * The order of a link.
 *
 * Stages are optimised from the last to the first, because what one stage reads decides which outputs the stage before
 * it must compute. That way each is optimised once. They are then finished from the first to the last, because an
 * output that turned out constant simplifies its reader.
 */
#include <assert.h>

#include "compiler/link/blocks.h"
#include "compiler/link/feedback.h"
#include "compiler/link/uniforms.h"
#include "compiler/link/validate.h"
#include "compiler/nir/nir_cooperative.h"
#include "compiler/nir/nir_passes.h"
#include "util/log.h"

/* SPIR-V shaders follow the rules of this version of GLSL. */
#define SPIRV_AS_VERSION 460

void link_error(linker *link, const char *format, ...)
{
    text_buffer message = {.pool = &link->scratch};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    arena_fail(text_string(&message));
}

void link_warning(linker *link, const char *format, ...)
{
    text_printf(&link->log, "warning: ");
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&link->log, format, arguments);
    va_end(arguments);
    text_printf(&link->log, "\n");
}

void link_check_stage_limit(const link_stage *stage, uint64_t count, uint32_t limit, const char *things)
{
    if (count > limit)
        link_error(stage->linker, "the %s shader uses %llu %s, but the limit is %u", stage->name,
                   (unsigned long long)count, things, limit);
}

void link_check_combined_limit(linker *link, uint64_t count, uint32_t limit, const char *things)
{
    if (count > limit)
        link_error(link, "the program's stages use %llu %s together, but the limit is %u", (unsigned long long)count,
                   things, limit);
}

void link_check_binding(linker *link, const char *name, uint32_t binding, uint32_t count, const char *things)
{
    if (binding >= count)
        link_error(link, "`%s' has binding %u, but there are %u %s", name, binding, count, things);
}

bool link_is_before(const linker *link, unsigned desktop_version, unsigned es_version)
{
    return link->version < (link->is_es ? es_version : desktop_version);
}

link_stage *link_last_vertex_stage(const linker *link)
{
    link_stage *last = link->last_stage;
    if (!last || last->stage == STAGE_COMPUTE)
        return NULL;
    return last->stage == STAGE_FRAGMENT ? last->previous : last;
}

const char *link_resource_name(linker *link, const nir_variable *variable, const char *name)
{
    return *link_variable_name(variable) ? arena_strdup(link->pool, name) : "";
}

/* GLSL 4.60, 3.3 lets desktop versions mix. GLSL ES 3.00, 1.5 does not. For SPIR-V, see GL 4.6, 7.3. */
static void check_languages(linker *link)
{
    linked_program *program = link->program;
    for (uint32_t i = 0; i < link->request->shader_count; i++) {
        const nir_shader *shader = link->request->shaders[i];
        if (i > 0 && shader->is_spirv != program->is_spirv)
            link_error(link, "SPIR-V shaders cannot be linked with GLSL shaders");
        if (shader->is_spirv && program->stage_mask & BIT(shader->stage))
            link_error(link, "a program may have only one SPIR-V %s shader", shader_stage_name(shader->stage));
        if (i > 0 && shader->is_es != link->is_es)
            link_error(link, "GLSL ES shaders cannot be linked with desktop GLSL shaders");
        if (i > 0 && shader->is_es && shader->language_version != link->version)
            link_error(link, "GLSL ES shaders must all have one version, but there are %u and %u", link->version,
                       shader->language_version);
        link->is_es = shader->is_es;
        link->version = shader->is_spirv ? SPIRV_AS_VERSION : MAX(link->version, shader->language_version);
        program->is_spirv = shader->is_spirv;
        program->stage_mask |= BIT(shader->stage);
    }
}

/* GL 4.6, 7.3, and ES 3.2, 7.3. */
static void check_stages(linker *link)
{
    static const struct {
        shader_stage present;
        shader_stage needed;
        bool only_in_es;
    } rules[] = {
        {STAGE_TESS_CONTROL, STAGE_VERTEX, false},
        {STAGE_TESS_EVALUATION, STAGE_VERTEX, false},
        {STAGE_GEOMETRY, STAGE_VERTEX, false},
        {STAGE_FRAGMENT, STAGE_VERTEX, true},
        {STAGE_VERTEX, STAGE_FRAGMENT, true},
        {STAGE_TESS_CONTROL, STAGE_TESS_EVALUATION, true},
        {STAGE_TESS_EVALUATION, STAGE_TESS_CONTROL, true},
    };
    uint32_t mask = link->program->stage_mask;
    if (mask & BIT(STAGE_COMPUTE) && mask != BIT(STAGE_COMPUTE))
        link_error(link, "a compute shader cannot be linked with shaders of other stages");
    if (!mask && link->options->is_es)
        link_error(link, "the program has no shaders");
    if (link->request->is_partial || link->request->is_separable)
        return;
    for (size_t i = 0; i < ARRAY_SIZE(rules); i++) {
        if (mask & BIT(rules[i].present) && !(mask & BIT(rules[i].needed)) &&
            (link->options->is_es || !rules[i].only_in_es))
            link_error(link, "the program has a %s shader, but no %s shader", shader_stage_name(rules[i].present),
                       shader_stage_name(rules[i].needed));
    }
}

static void create_stages(linker *link)
{
    bits_foreach (index, link->program->stage_mask) {
        link_stage *stage = ARENA_NEW(&link->scratch, link_stage);
        *stage = (link_stage){
            .linker = link,
            .stage = index,
            .name = shader_stage_name(index),
            .options = &link->options->stages[index],
            .previous = link->last_stage,
            .result = &link->program->stages[index],
        };
        *(link->last_stage ? &link->last_stage->next : &link->first_stage) = stage;
        link->last_stage = stage;
    }
}

/* All that depends on declarations alone, and so holds whatever the optimiser removes. */
static void check_declarations(linker *link)
{
    link_foreach_stage (stage, link) {
        link_merge_shaders(stage);
        link_merge_stage_layouts(stage);
        stage->roles = ARENA_NEW_ARRAY(&link->scratch, variable_role, stage->shader->variable_count);
    }
    link_check_handle_defaults(link);
    link_collect_uniforms(link);
    link_collect_blocks(link);
    link_foreach_stage (stage, link) {
        link_size_arrays(stage);
        link_list_subroutine_uniforms(stage);
        link_lay_out_shared_memory(stage);
        link_list_interface(stage);
        link_match_interface(stage);
        link_check_builtins(stage);
        if (link_inputs_are_open(stage))
            link_assign_boundary(stage, &stage->inputs);
    }
    link_resolve_feedback(link);
}

static bool lower_uniform_access(link_stage *stage, nir_builder *b, nir_instr *access)
{
    type_base base = access->sources[0]->instr->deref.type->base;
    if (base == TYPE_ATOMIC_COUNTER)
        return link_lower_counter_access(stage, b, access);
    if (access->op != NIR_OP_LOAD_DEREF)
        link_error(stage->linker, "the %s shader writes to a uniform", stage->name);
    if (base == TYPE_SUBROUTINE)
        return link_lower_subroutine_load(stage, b, access);
    return link_lower_uniform_load(stage, b, access);
}

static bool lower_access(link_stage *stage, nir_builder *b, nir_instr *access)
{
    nir_variable_mode mode = access->sources[0]->instr->deref.variable->mode;
    if (mode & (NIR_MODE_STORAGE_BLOCK | NIR_MODE_SHARED))
        return link_lower_memory_access(stage, b, access);
    if (mode == NIR_MODE_UNIFORM)
        return lower_uniform_access(stage, b, access);

    bool is_writable = mode & (NIR_MODE_LOCAL | NIR_MODE_OUTPUT);
    if (access->op != NIR_OP_LOAD_DEREF && !(access->op == NIR_OP_STORE_DEREF && is_writable))
        link_error(stage->linker, "the %s shader treats as a buffer what is none", stage->name);
    if (mode & (NIR_MODE_INPUT | NIR_MODE_SYSTEM_VALUE))
        return link_lower_input_load(stage, b, access);
    if (mode == NIR_MODE_UNIFORM_BLOCK)
        return link_lower_block_load(stage, b, access);
    if (mode == NIR_MODE_OUTPUT)
        link_note_output_access(stage, access);
    return false;
}

static bool make_reads_pending(nir_builder *b, nir_instr *instr, void *stage)
{
    switch (instr->op) {
    case NIR_OP_LOAD_DEREF:
    case NIR_OP_STORE_DEREF:
    case NIR_OP_DEREF_ATOMIC:
    case NIR_OP_LOAD_COUNTER:
    case NIR_OP_DEREF_ARRAY_LENGTH:
        return lower_access(stage, b, instr);
    case NIR_OP_INTERPOLATE_AT_CENTROID:
    case NIR_OP_INTERPOLATE_AT_SAMPLE:
    case NIR_OP_INTERPOLATE_AT_OFFSET:
        return link_widen_interpolant(instr);
    default:
        return nir_has_tex_info(instr) && link_lower_unit(stage, b, instr);
    }
}

static void flatten_stage(link_stage *stage)
{
    stage->shader->lacks_integers = !stage->options->abilities.native_integers;
    nir_lower_matrix_products(stage->shader, &stage->linker->options->matrix_products);
    nir_inline_functions(stage->shader);
    nir_lower_copies(stage->shader);
}

static void optimize_stage(link_stage *stage)
{
    nir_shader *shader = stage->shader;
    nir_visit_instrs(shader, make_reads_pending, stage);

    if (stage->stage == STAGE_FRAGMENT)
        link_assign_fragment_outputs(stage);
    else if (stage->stage != STAGE_COMPUTE)
        link_assign_varyings(stage);
    link_trace_dead_outputs(stage);
    link_lower_outputs(stage, shader);

    nir_optimize(shader);
    pending_gather_reads(stage, shader);
    link_note_live_inputs(stage);
    if (stage->stage == STAGE_VERTEX)
        link_assign_attributes(stage);
    if (stage->next && stage->stage != STAGE_GEOMETRY)
        link_propagate_varyings(stage);
}

static bool place_reads(nir_builder *b, nir_instr *instr, void *stage)
{
    if (nir_has_tex_info(instr) && nir_tex_sources(instr).unit_offset)
        return link_place_unit(stage, b, instr);
    return instr->op == NIR_OP_LOAD_PENDING && pending_place(stage, b, instr);
}

static void finish_stage(link_stage *stage)
{
    nir_shader *shader = stage->shader;
    nir_visit_instrs(shader, place_reads, stage);
    if (stage->has_new_constants)
        nir_optimize(shader);
    nir_lower_locals_to_scratch(shader);
    nir_clean_up(shader);
    list_init(&shader->variables);

    nir_lower_to_abilities(shader, &stage->options->abilities);
    nir_fuse_multiply_add(shader);
    nir_gather_usage(shader);
    if (stage->linker->options->counts_builtin_varyings)
        link_check_all_varyings(stage);
    /* The copy leaves behind all that the passes discarded. */
    stage->result->shader = nir_shader_clone(stage->linker->pool, shader);
}

/* GL 4.6, 8.26. */
static void check_output_resources(linker *link)
{
    const linked_program *program = link->program;
    uint32_t count = 0;
    link_foreach_stage (stage, link) {
        count += stage->result->image_count;
        for (uint32_t i = 0; i < stage->result->storage_buffer_count; i++)
            count += !stage->result->storage_buffers[i].holds_counters;
    }
    if (!count)
        return;
    if (program->stage_mask & BIT(STAGE_FRAGMENT))
        count +=
            __builtin_popcountll(program->stages[STAGE_FRAGMENT].shader->usage.output_slots >> FRAGMENT_RESULT_COLOR);
    link_check_combined_limit(link, count, link->options->max_combined_output_resources,
                              "images, storage blocks and fragment outputs");
}

static void run_link(void *data)
{
    linker *link = data;
    link->program = ARENA_NEW(link->pool, linked_program);
    link->program->uniforms_by_name.pool = link->pool;
    link->program->true_bits = link->options->true_bits;
    link->program->is_separable = link->request->is_separable;

    check_languages(link);
    check_stages(link);
    create_stages(link);
    check_declarations(link);

    link_foreach_stage (stage, link)
        flatten_stage(stage);
    link_lower_handles(link);
    for (link_stage *stage = link->last_stage; stage; stage = stage->previous)
        optimize_stage(stage);
    link_finish_feedback(link);

    link_list_program_interface(link);
    link_lay_out_uniforms(link);
    link_list_atomic_buffers(link);
    link_list_uniforms(link);
    link_list_blocks(link);
    link_index_uniforms(link);
    link_list_removed_uniforms(link);
    link_foreach_stage (stage, link)
        finish_stage(stage);
    check_output_resources(link);
}

static void validate_result(void *data)
{
    const linker *link = data;
    link_validate_program(link->program, link->options);
}

/* A program that broke a rule would be refused when it came back as a binary. */
static UNUSED bool keeps_the_rules(linker *link)
{
    const char *rule = arena_guard(validate_result, link);
    if (rule)
        log_message("a linked program breaks the rule %s", rule);
    return !rule;
}

typedef struct log_request {
    linker *link;
    const char *error;
    const char *log;
} log_request;

static void write_log(void *data)
{
    log_request *request = data;
    const char *warnings = text_string(&request->link->log);
    request->log = request->error ? arena_printf(request->link->pool, "%serror: %s\n", warnings, request->error)
                                  : arena_strdup(request->link->pool, warnings);
}

link_result link_program(arena *pool, const link_request *request)
{
    linker link = {.request = request, .options = request->options, .pool = pool, .types.interned.pool = pool};
    link.scratch_types.interned.pool = &link.scratch;
    link.log.pool = &link.scratch;

    log_request log = {.link = &link, .error = arena_guard(run_link, &link)};
    assert(log.error || keeps_the_rules(&link));
    bool has_log = !arena_guard(write_log, &log);
    arena_release(&link.scratch);
    if (!has_log || log.error == ARENA_OUT_OF_MEMORY)
        return (link_result){.log = "error: out of memory\n", .out_of_memory = true};
    return (link_result){.program = log.error ? NULL : link.program, .log = log.log};
}
