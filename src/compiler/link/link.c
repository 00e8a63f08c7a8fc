/*
 * The order of a link.
 *
 * Stages are optimised from the last to the first, because what one stage reads decides which outputs the stage before
 * it must compute. That way each is optimised once. They are then finished from the first to the last, because an
 * output that turned out constant simplifies its reader.
 */
#include "compiler/link/linker.h"
#include "compiler/link/uniforms.h"
#include "compiler/nir/nir_passes.h"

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

bool link_is_before(const linker *link, unsigned desktop_version, unsigned es_version)
{
    return link->version < (link->is_es ? es_version : desktop_version);
}

link_stage *link_last_vertex_stage(const linker *link)
{
    link_stage *last = link->last_stage;
    return last && last->stage == STAGE_FRAGMENT ? last->previous : last;
}

/* GLSL 4.60, 3.3 lets desktop versions mix. GLSL ES 3.00, 1.5 does not. */
static void check_languages(linker *link)
{
    for (uint32_t i = 0; i < link->request->shader_count; i++) {
        const nir_shader *shader = link->request->shaders[i];
        if (i > 0 && shader->is_es != link->is_es)
            link_error(link, "GLSL ES shaders cannot be linked with desktop GLSL shaders");
        if (i > 0 && shader->is_es && shader->language_version != link->version)
            link_error(link, "GLSL ES shaders must all have one version, but there are %u and %u", link->version,
                       shader->language_version);
        link->is_es = shader->is_es;
        link->version = MAX(link->version, shader->language_version);
        link->program->stage_mask |= BIT(shader->stage);
    }
}

/* GL 4.6, 7.3, and ES 3.0, 2.12.3. */
static void check_stages(linker *link)
{
    uint32_t mask = link->program->stage_mask;
    bool has_vertex = mask & BIT(STAGE_VERTEX);
    if (link->request->is_partial)
        return;
    if (mask & BIT(STAGE_GEOMETRY) && !has_vertex)
        link_error(link, "a program with a geometry shader needs a vertex shader");
    if (link->options->is_es && !has_vertex)
        link_error(link, "the program has no vertex shader");
    if (link->options->is_es && !(mask & BIT(STAGE_FRAGMENT)))
        link_error(link, "the program has no fragment shader");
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
    link_collect_uniforms(link);
    link_collect_blocks(link);
    link_foreach_stage (stage, link) {
        link_size_arrays(stage);
        link_list_interface(stage);
        link_match_interface(stage);
        link_check_builtins(stage);
    }
    link_resolve_feedback(link);
}

static bool lower_load(link_stage *stage, nir_builder *b, nir_instr *load)
{
    switch (load->sources[0]->instr->deref.variable->mode) {
    case NIR_MODE_INPUT:
    case NIR_MODE_SYSTEM_VALUE:
        return link_lower_input_load(stage, b, load);
    case NIR_MODE_UNIFORM:
        return link_lower_uniform_load(stage, b, load);
    case NIR_MODE_UNIFORM_BLOCK:
        return link_lower_block_load(stage, b, load);
    default:
        return false;
    }
}

static bool make_reads_pending(nir_builder *b, nir_instr *instr, void *stage)
{
    if (instr->op == NIR_OP_STORE_DEREF)
        link_note_output_store(stage, instr);
    if (instr->op == NIR_OP_TEX)
        return link_lower_sampler(stage, b, instr);
    return instr->op == NIR_OP_LOAD_DEREF && lower_load(stage, b, instr);
}

static void optimize_stage(link_stage *stage)
{
    nir_shader *shader = stage->shader;
    shader->lacks_integers = !stage->options->abilities.native_integers;
    nir_inline_functions(shader);
    nir_lower_copies(shader);
    nir_visit_instrs(shader, make_reads_pending, stage);

    if (stage->stage == STAGE_FRAGMENT)
        link_assign_fragment_outputs(stage);
    else
        link_assign_varyings(stage);
    link_trace_dead_outputs(stage);
    link_lower_outputs(stage, shader);

    nir_optimize(shader);
    pending_gather_reads(stage, shader);
    link_note_live_inputs(stage);
    if (stage->stage == STAGE_VERTEX) {
        link_assign_attributes(stage);
        link_propagate_varyings(stage);
    }
}

static bool place_reads(nir_builder *b, nir_instr *instr, void *stage)
{
    if (instr->op == NIR_OP_TEX)
        return link_place_sampler(stage, b, instr);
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
    /* The copy leaves behind all that the passes discarded. */
    stage->result->shader = nir_shader_clone(stage->linker->pool, shader);
}

static void run_link(void *data)
{
    linker *link = data;
    link->program = ARENA_NEW(link->pool, linked_program);
    link->program->uniforms_by_name.pool = link->pool;
    link->program->true_bits = link->options->true_bits;

    check_languages(link);
    check_stages(link);
    create_stages(link);
    check_declarations(link);

    for (link_stage *stage = link->last_stage; stage; stage = stage->previous)
        optimize_stage(stage);
    link_finish_feedback(link);

    link_lay_out_uniforms(link);
    link_list_uniforms(link);
    link_list_blocks(link);
    link_index_uniforms(link);
    link_list_removed_uniforms(link);
    link_foreach_stage (stage, link)
        finish_stage(stage);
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
    bool has_log = !arena_guard(write_log, &log);
    arena_release(&link.scratch);
    if (!has_log)
        return (link_result){.log = "error: out of memory\n"};
    return (link_result){.program = log.error ? NULL : link.program, .log = log.log};
}
