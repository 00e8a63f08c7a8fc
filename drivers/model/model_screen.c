/*
 * The screen of a device model. It has the model's caps, refuses what exceeds them, and passes the rest to the driver.
 * Contexts and resources are the driver's own, so a model costs nothing per draw.
 */
#include <stdlib.h>

#include "compiler/nir/nir_op_info.h"
#include "drivers/model/model.h"
#include "pipe/abilities.h"
#include "util/log.h"

typedef struct model_screen {
    pipe_screen base;
    pipe_screen *driver;
    device_model model;
    char name[192];
} model_screen;

static pipe_screen *driver_of(pipe_screen *screen)
{
    return ((model_screen *)screen)->driver;
}

static void destroy(pipe_screen *screen)
{
    driver_of(screen)->destroy(driver_of(screen));
    free(screen);
}

static bool supports_format(pipe_screen *screen, pixel_format format, uint32_t usage, unsigned samples)
{
    return samples <= MAX(screen->caps.max_samples, 1) &&
           driver_of(screen)->supports_format(driver_of(screen), format, usage, samples);
}

/* What the shader needs and the stage lacks, or NULL. */
static const char *find_excess(const nir_shader *shader, const pipe_stage_caps *caps)
{
    if (!caps->supported)
        return "its stage";

    if ((uint32_t)__builtin_popcount(shader->usage.texture_units) > caps->max_samplers)
        return "enough samplers";
    if ((uint32_t)__builtin_popcount(shader->usage.constant_buffers >> 1) > caps->max_uniform_blocks)
        return "enough uniform blocks";
    if ((uint32_t)__builtin_popcount(shader->usage.image_units) > caps->max_images)
        return "enough images";
    if (shader->usage.storage_buffers && !caps->max_storage_buffers)
        return "storage buffers";

    const nir_abilities abilities = pipe_stage_abilities(caps);
    const nir_instr *instr = nir_find_beyond_abilities(shader, &abilities);
    return instr ? nir_op_infos[instr->op].name : NULL;
}

static pipe_shader *create_shader(pipe_screen *screen, const nir_shader *shader,
                                  const pipe_stream_layout *stream_layout)
{
    const char *excess = find_excess(shader, &screen->caps.stages[shader->stage]);
    if (!excess)
        return driver_of(screen)->create_shader(driver_of(screen), shader, stream_layout);

    log_message("%s refuses a %s shader, for it lacks %s", ((model_screen *)screen)->model.name,
                shader_stage_name(shader->stage), excess);
    return NULL;
}

/* Each row is a result type, a name, the parameters after the screen, and their names. */
#define FORWARDED_CALLS(CALL)                                                                                          \
    CALL(void, get_sample_position, (unsigned samples, unsigned index, float position[2]), (samples, index, position)) \
    CALL(pipe_resource *, create_resource, (const pipe_resource_desc *desc), (desc))                                   \
    CALL(void, destroy_resource, (pipe_resource * resource), (resource))                                               \
    CALL(pipe_blend *, create_blend, (const pipe_blend_desc *desc), (desc))                                            \
    CALL(void, destroy_blend, (pipe_blend * blend), (blend))                                                           \
    CALL(pipe_depth_stencil *, create_depth_stencil, (const pipe_depth_stencil_desc *desc), (desc))                    \
    CALL(void, destroy_depth_stencil, (pipe_depth_stencil * depth_stencil), (depth_stencil))                           \
    CALL(pipe_rasterizer *, create_rasterizer, (const pipe_rasterizer_desc *desc), (desc))                             \
    CALL(void, destroy_rasterizer, (pipe_rasterizer * rasterizer), (rasterizer))                                       \
    CALL(pipe_sampler *, create_sampler, (const pipe_sampler_desc *desc), (desc))                                      \
    CALL(void, destroy_sampler, (pipe_sampler * sampler), (sampler))                                                   \
    CALL(pipe_vertex_layout *, create_vertex_layout, (const pipe_vertex_layout_desc *desc), (desc))                    \
    CALL(void, destroy_vertex_layout, (pipe_vertex_layout * layout), (layout))                                         \
    CALL(pipe_view *, create_view, (pipe_resource * resource, const pipe_view_desc *desc), (resource, desc))           \
    CALL(void, destroy_view, (pipe_view * view), (view))                                                               \
    CALL(void, destroy_shader, (pipe_shader * shader), (shader))                                                       \
    CALL(bool, wait_fence, (pipe_fence * fence, uint64_t timeout), (fence, timeout))                                   \
    CALL(void, destroy_fence, (pipe_fence * fence), (fence))

#define UNWRAP(...) __VA_ARGS__
#define DEFINE_FORWARDER(type, name, parameters, arguments)                                                            \
    static type name(pipe_screen *screen, UNWRAP parameters)                                                           \
    {                                                                                                                  \
        return driver_of(screen)->name(driver_of(screen), UNWRAP arguments);                                           \
    }
#define LIST_FORWARDER(type, name, ...) .name = name,

FORWARDED_CALLS(DEFINE_FORWARDER)

static pipe_context *create_context(pipe_screen *screen)
{
    return driver_of(screen)->create_context(driver_of(screen));
}

pipe_screen *model_screen_create(pipe_screen *driver, const char *device)
{
    model_screen *screen = malloc(sizeof(*screen));
    if (!screen || !model_load(device, &driver->caps, &screen->model)) {
        free(screen);
        driver->destroy(driver);
        return NULL;
    }

    snprintf(screen->name, sizeof(screen->name), "%s as %s", driver->name, screen->model.name);
    screen->driver = driver;
    screen->base = (pipe_screen){.name = screen->name,
                                 .caps = screen->model.caps,
                                 .thread_count = driver->thread_count,
                                 .destroy = destroy,
                                 .supports_format = supports_format,
                                 .create_context = create_context,
                                 .create_shader = create_shader,
                                 FORWARDED_CALLS(LIST_FORWARDER)};
    return &screen->base;
}
