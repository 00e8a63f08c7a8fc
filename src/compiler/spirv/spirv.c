/* The order of work. One walk reads what is global and indexes the functions; then those that run are emitted. */
#include "compiler/spirv/reader.h"

/* ARB_gl_spirv gives a module the rules of this GLSL. */
#define SPIRV_LANGUAGE_VERSION 460

static void require_entry_point(spirv_reader *r)
{
    if (r->entry_id)
        return;
    r->status = SPIRV_NO_SUCH_ENTRY_POINT;
    spirv_fail(r, "the module has no %s entry point named `%s'", shader_stage_name(r->request->stage),
               r->request->entry_point);
}

static void read_module(void *data)
{
    spirv_reader *r = data;
    uint32_t offset = spirv_open_module(r);
    r->is_constant_known = ARENA_NEW_ARRAY(r->pool, bool, r->request->constant_count);
    r->shader = nir_shader_create(r->pool, r->request->stage);
    r->shader->is_spirv = true;
    r->shader->language_version = SPIRV_LANGUAGE_VERSION;

    /* Specialisation constants are folded in a shader that is then forgotten. */
    r->b = nir_builder_new_shader(r->pool, r->request->stage);
    for (; offset < r->word_count; offset = r->instruction.end) {
        spirv_seek(r, offset);
        spirv_run_instruction(r, SPIRV_IN_MODULE);
    }
    r->instruction = (spirv_instruction){0};
    require_entry_point(r);
    spirv_check_requested_constants(r);
    spirv_require(r, r->has_memory_model, "the module has no OpMemoryModel");

    spirv_apply_execution_modes(r);
    spirv_emit_functions(r);

    /* The instructions check what they need in order to build. This catches operands that do not go together. */
    r->instruction = (spirv_instruction){0};
    const char *fault = nir_validate(r->shader);
    if (fault)
        arena_fail(fault);
}

typedef struct log_job {
    const spirv_reader *reader;
    const char *reason;
    const char *log;
} log_job;

static void write_log(void *data)
{
    log_job *job = data;
    const spirv_instruction *instruction = &job->reader->instruction;
    text_buffer log = {.pool = job->reader->pool};
    if (instruction->row)
        text_printf(&log, "word %u (%s): ", instruction->offset, instruction->row->name);
    else if (instruction->offset)
        text_printf(&log, "word %u: ", instruction->offset);
    text_printf(&log, "error: %s\n", job->reason);
    job->log = log.data;
}

spirv_result spirv_compile(arena *pool, const spirv_request *request)
{
    spirv_reader r = {.pool = pool, .request = request, .status = SPIRV_REFUSED};
    log_job job = {.reader = &r, .reason = arena_guard(read_module, &r)};
    if (!job.reason)
        return (spirv_result){.status = SPIRV_COMPILED, .shader = r.shader, .log = ""};
    if (job.reason == ARENA_OUT_OF_MEMORY || arena_guard(write_log, &job))
        return (spirv_result){.status = SPIRV_OUT_OF_MEMORY, .log = "error: out of memory\n"};
    return (spirv_result){.status = r.status, .log = job.log};
}

typedef struct entry_point_search {
    spirv_reader reader;
    unsigned left_to_skip;
    shader_stage stage;
    const char *name;
} entry_point_search;

static void search_entry_points(void *data)
{
    entry_point_search *search = data;
    spirv_reader *r = &search->reader;
    for (uint32_t offset = spirv_open_module(r); offset < r->word_count; offset = r->instruction.end) {
        if (spirv_seek(r, offset) != SpvOpEntryPoint)
            continue;
        uint32_t function_id;
        const char *name = spirv_read_entry_point(r, &search->stage, &function_id);
        if (search->stage != STAGE_COUNT && search->left_to_skip-- == 0) {
            search->name = name;
            return;
        }
    }
}

bool spirv_find_entry_point(arena *pool, const void *binary, size_t size, unsigned index, shader_stage *stage,
                            const char **name)
{
    const spirv_request request = {.binary = binary, .size = size};
    entry_point_search search = {.reader = {.pool = pool, .request = &request}, .left_to_skip = index};
    if (arena_guard(search_entry_points, &search) || !search.name)
        return false;
    *stage = search.stage;
    *name = search.name;
    return true;
}
