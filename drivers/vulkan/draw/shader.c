#include "drivers/vulkan/draw/shader.h"

#include <stdlib.h>

#include "compiler/nir/nir_builder.h"
#include "drivers/vulkan/draw/shared.h"
#include "util/float_mode.h"

static void destroy_variant(void *object)
{
    vulkan_variant *variant = object;
    variant->screen->vk.DestroyShaderModule(variant->screen->device, variant->module, NULL);
    free(variant->code);
    free(variant);
}

static void destroy_shader(void *object)
{
    pipe_shader *shader = object;
    for (vulkan_variant *variant = shader->variants, *next; variant; variant = next) {
        next = variant->next;
        variant->is_orphan = true;
        pipe_object_release(variant);
    }
    if (shader->variants)
        shader->screen->draw_shared->destroyed_shaders++;
    pipe_object_release(shader->companion);
    pthread_mutex_destroy(&shader->lock);
    arena_release(&shader->pool);
    free(shader);
}

typedef struct shader_recipe {
    pipe_shader *shader;
    vulkan_shader_builder *build;
    const nir_shader *source;
    const pipe_stream_layout *stream_layout;
} shader_recipe;

static bool is_flat_input(UNUSED nir_builder *b, nir_instr *instr, UNUSED void *data)
{
    return instr->op == NIR_OP_LOAD_INPUT && instr->io.interpolation == INTERPOLATE_FLAT;
}

static bool note_offset(UNUSED nir_builder *b, nir_instr *instr, void *data)
{
    uint32_t *units = data;
    if (instr->op == NIR_OP_TEX && instr->tex.op != NIR_TEX_FETCH && nir_tex_sources(instr).offset[0])
        *units |= low_bits(MAX(instr->tex.unit_count, 1)) << instr->tex.unit;
    return false;
}

static void follow_recipe(void *data)
{
    const shader_recipe *recipe = data;
    pipe_shader *shader = recipe->shader;
    nir_shader *nir = recipe->build(&shader->pool, recipe->source);
    if (nir) {
        nir_gather_usage(nir);
        nir_visit_instrs(nir, note_offset, &shader->offset_units);
    }
    shader->nir = nir;
    shader->has_flat_inputs = nir && nir->stage == STAGE_FRAGMENT && nir_visit_instrs(nir, is_flat_input, NULL);
    if (recipe->stream_layout)
        shader->stream_layout = arena_copy(&shader->pool, recipe->stream_layout, sizeof(pipe_stream_layout));
}

pipe_shader *vulkan_shader_build(vulkan_screen *screen, vulkan_shader_builder *build, const nir_shader *source,
                                 const pipe_stream_layout *stream_layout)
{
    pipe_shader *shader = calloc(1, sizeof(*shader));
    if (!shader)
        return NULL;
    vulkan_object_init(&shader->object, destroy_shader);
    shader->screen = screen;
    shader->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;

    float_mode saved = float_mode_enter();
    const char *failure = arena_guard(follow_recipe, &(shader_recipe){shader, build, source, stream_layout});
    float_mode_leave(saved);
    if (!failure)
        return shader;
    pipe_object_release(shader);
    return NULL;
}

pipe_shader *vulkan_shader_create(pipe_screen *screen, const nir_shader *nir, const pipe_stream_layout *stream_layout)
{
    return vulkan_shader_build(vulkan_screen_of(screen), nir_shader_clone, nir, stream_layout);
}

pipe_shader *vulkan_shader_companion(pipe_shader *shader, vulkan_shader_builder *build)
{
    if (shader->companion)
        return shader->companion;
    pthread_mutex_lock(&shader->lock);
    if (!shader->companion)
        shader->companion = vulkan_shader_build(shader->screen, build, shader->nir, shader->stream_layout);
    pthread_mutex_unlock(&shader->lock);
    return shader->companion;
}

static vulkan_variant *find_variant(pipe_shader *shader, const vk_shader_key *key)
{
    vulkan_variant *variant = shader->variants;
    while (variant && memcmp(&variant->key, key, sizeof(*key)) != 0)
        variant = variant->next;
    return variant;
}

/* A variant that does not compile is kept too, so that it costs its time, and its message, once. */
static vulkan_variant *add_variant(pipe_shader *shader, const vk_shader_key *key)
{
    vulkan_screen *screen = shader->screen;
    vulkan_variant *variant = calloc(1, sizeof(*variant));
    if (!variant)
        return NULL;
    vulkan_object_init(&variant->object, destroy_variant);
    variant->screen = screen;
    variant->key = *key;
    variant->code = vk_compile_shader(&screen->shader_features, shader->nir,
                                      key->raster.is_last ? shader->stream_layout : NULL, key);
    if (variant->code) {
        VkShaderModuleCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
            .codeSize = variant->code->word_count * sizeof(uint32_t),
            .pCode = variant->code->words,
        };
        if (!vulkan_check(screen, screen->vk.CreateShaderModule(screen->device, &info, NULL, &variant->module))) {
            pipe_object_release(variant);
            return NULL;
        }
    }
    variant->next = shader->variants;
    shader->variants = variant;
    return variant;
}

vulkan_variant *vulkan_shader_variant(pipe_shader *shader, const vk_shader_key *key)
{
    vulkan_variant *variant = find_variant(shader, key);
    if (!variant) {
        pthread_mutex_lock(&shader->lock);
        variant = find_variant(shader, key);
        if (!variant)
            variant = add_variant(shader, key);
        pthread_mutex_unlock(&shader->lock);
    }
    return variant && variant->code ? variant : NULL;
}
