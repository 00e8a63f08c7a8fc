#include "drivers/vulkan/spirv/compile.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "compiler/nir/nir_passes.h"
#include "compiler/nir/nir_portable.h"
#include "compiler/nir/nir_variable_indices.h"
#include "drivers/vulkan/spirv/emitter.h"
#include "drivers/vulkan/spirv/lower.h"
#include "util/float_mode.h"
#include "util/hash.h"
#include "util/log.h"
#include "util/settings.h"

typedef struct compile_job {
    arena pool;
    const nir_shader *original;
    spv_emitter emitter;
    spv_words words;
} compile_job;

static void lower_shader(nir_shader *shader, vk_lowering *lowering)
{
    if (!list_is_empty(&shader->entry->locals))
        nir_lower_locals_to_ssa(shader);
    nir_lower_variable_indices(shader, lowering->key->storage_buffers);
    if (shader->stage == STAGE_TESS_CONTROL)
        vk_lower_control_outputs(shader, lowering);
    if (lowering->key->raster.adjusts_position)
        vk_lower_position(shader, lowering);
    if (shader->stage == STAGE_FRAGMENT) {
        vk_lower_lines(shader, lowering);
        vk_lower_blending(shader, lowering);
        vk_lower_fragment(shader, lowering);
    }
    vk_lower_system_values(shader, lowering);
    vk_lower_matrices(shader, lowering);
    vk_lower_subgroups(shader, lowering);
    vk_lower_buffers(shader, lowering);
    vk_lower_textures(shader, lowering);
    vk_lower_images(shader, lowering);
    nir_guard_arithmetic(shader);
    nir_lower_exponents(shader);
    nir_clean_up(shader);
    nir_gather_usage(shader);
}

static void print_shader(const nir_shader *shader)
{
    text_buffer text = {.pool = shader->pool};
    nir_print(shader, &text);
    log_message("%s shader for Vulkan:\n%s", shader_stage_name(shader->stage), text_string(&text));
}

static void save_module(const nir_shader *shader, spv_words words)
{
    size_t size = words.count * sizeof(uint32_t);
    const char *folder = settings_get()->trace.shader_folder;
    const char *path =
        arena_printf(shader->pool, "%s/eka-%016" PRIx64 ".spv", folder ? folder : ".", hash_bytes(words.items, size));
    FILE *file = fopen(path, "wbe");
    bool is_saved = file && fwrite(words.items, size, 1, file) == 1;
    if (file)
        is_saved &= fclose(file) == 0;
    log_message("%s a %s shader as %s", is_saved ? "saved" : "cannot save", shader_stage_name(shader->stage), path);
}

/* A geometry shader may declare more vertices than fit the device. Most never emit that many, so they still run. */
static spv_words emit_within_limits(spv_emitter *e)
{
    const spv_emitter fresh = *e;
    spv_words words = spv_emit_shader(e);
    spv_check_interface_limits(e);
    nir_stage_layout *layout = &e->shader->layout;
    if (e->shader->stage != STAGE_GEOMETRY || (uint32_t)layout->max_vertices <= spv_max_emitted_vertices(e))
        return words;

    layout->max_vertices = (int32_t)spv_max_emitted_vertices(e);
    log_message("the device has room for %d of a geometry shader's vertices, and drops any more", layout->max_vertices);
    *e = fresh;
    return spv_emit_shader(e);
}

static void compile(void *data)
{
    compile_job *job = data;
    spv_emitter *e = &job->emitter;
    nir_shader *shader = job->original ? nir_shader_clone(&job->pool, job->original)
                                       : vk_build_default_control_shader(&job->pool, e->key);
    lower_shader(shader, &(vk_lowering){.features = e->features, .key = e->key});
    if (debug_enabled(DEBUG_NIR))
        print_shader(shader);
    e->shader = shader;
    e->staging = vk_measure_staging(&e->features->subgroups, shader);
    e->code.subgroups = vk_find_subgroup_needs(&e->features->subgroups, shader);
    job->words = emit_within_limits(e);
    if (debug_enabled(DEBUG_SPIRV))
        save_module(shader, job->words);
}

static vk_shader_code *copy_out(const spv_emitter *e, spv_words words)
{
    size_t words_size = words.count * sizeof(uint32_t);
    size_t table_size = e->code.table_words * sizeof(uint32_t);
    vk_shader_code *code = malloc(sizeof(*code) + words_size + table_size + e->resources.count * sizeof(vk_binding));
    if (!code)
        return NULL;
    uint32_t *copied_words = memcpy(code + 1, words.items, words_size);
    uint32_t *table = copied_words + words.count;
    if (table_size)
        memcpy(table, e->shader->table, table_size);
    vk_binding *bindings = (vk_binding *)(table + e->code.table_words);
    for (uint32_t i = 0; i < e->resources.count; i++)
        bindings[i] = e->resources.items[i].binding;
    *code = e->code;
    code->words = copied_words;
    code->word_count = words.count;
    code->table = table;
    code->bindings = bindings;
    code->binding_count = e->resources.count;
    return code;
}

vk_shader_code *vk_compile_shader(const vk_shader_features *features, const nir_shader *shader,
                                  const pipe_stream_layout *stream_layout, const vk_shader_key *key)
{
    bool is_recorded = stream_layout && stream_layout->count && key->raster.is_last && features->transform_feedback;
    compile_job job = {
        .original = shader,
        .emitter = {.features = features, .key = key, .stream_layout = is_recorded ? stream_layout : NULL},
    };
    float_mode saved = float_mode_enter();
    const char *failure = arena_guard(compile, &job);
    float_mode_leave(saved);
    if (failure && failure != ARENA_OUT_OF_MEMORY)
        log_message("cannot compile a shader: %s", failure);
    vk_shader_code *code = failure ? NULL : copy_out(&job.emitter, job.words);
    arena_release(&job.pool);
    return code;
}
