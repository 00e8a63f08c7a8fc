#include "drivers/cpu/cpu_screen.h"

#include <stdio.h>
#include <stdlib.h>

#include "drivers/cpu/context.h"
#include "drivers/cpu/scheduler.h"
#include "drivers/cpu/tessellator.h"
#include "pipe/samples.h"

/* 16-bit arithmetic is no quicker here, so mediump stays at 32 bits. */
#define STAGE_CAPS                                                                                                     \
    {                                                                                                                  \
        .supported = true, .native_integers = true, .max_uniform_components = 16384, .max_input_components = 128,      \
        .max_output_components = 128, .max_samplers = PIPE_MAX_SAMPLERS,                                               \
        .max_uniform_blocks = PIPE_MAX_CONSTANT_BUFFERS - 1, .max_storage_buffers = PIPE_MAX_STORAGE_BUFFERS,          \
        .max_images = PIPE_MAX_IMAGES,                                                                                 \
    }

static const pipe_caps caps = {
    .stages = {[STAGE_VERTEX] = STAGE_CAPS,
               [STAGE_TESS_CONTROL] = STAGE_CAPS,
               [STAGE_TESS_EVALUATION] = STAGE_CAPS,
               [STAGE_GEOMETRY] = STAGE_CAPS,
               [STAGE_FRAGMENT] = STAGE_CAPS,
               [STAGE_COMPUTE] = STAGE_CAPS},
    .true_value = PIPE_TRUE_IS_ALL_ONES,
    .max_gl_version = 46,
    .max_es_version = 32,
    .max_texture_size = CPU_MAX_TEXTURE_SIZE,
    .max_3d_texture_size = 2048,
    .max_texture_layers = 2048,
    .max_texel_buffer_elements = 1 << 27,
    .max_uniform_block_size = 1 << 16,
    .max_color_targets = PIPE_MAX_COLOR_TARGETS,
    .max_samples = CPU_MAX_SAMPLES,
    .max_viewports = PIPE_MAX_VIEWPORTS,
    .max_clip_distances = 8,
    .max_storage_block_size = 1 << 27,
    .max_streams = PIPE_MAX_STREAMS,
    .max_geometry_invocations = 32,
    .max_emitted_vertices = 256,
    .max_tess_level = TESS_MAX_LEVEL,
    .max_workgroup_size = 1024,
    .max_workgroup_depth = 1024,
    .max_shared_size = 1 << 16,
    .subgroup_size = JIT_LANES,
    .subgroup_stages = BIT(STAGE_COUNT) - 1,
    .explicit_float16 = true,
    .explicit_int16 = true,
    .explicit_int8 = true,
    .texture_handles = true,
    .float64 = true,
    .stencil_export = true,
    .post_depth_coverage = true,
    .coherent_target_reads = true,
    .shader_clock = true,
    .vertex_layer = true,
    .image_levels = true,
    .image_float_add = true,
    .filter_minmax = true,
    .buffer_alignment = 16,
    .subpixel_bits = SUBPIXEL_BITS,
    .max_point_size = CPU_MAX_POINT_SIZE,
    .max_line_width = CPU_MAX_POINT_SIZE,
};

/* Whether kernels can pack and filter its channels, which they do in 32-bit floats. */
static bool has_pixel_channels(const format_info *info)
{
    for (unsigned i = 0; i < info->channel_count; i++) {
        format_channel channel = info->channels[i];
        bool is_normalized = channel.type == CHANNEL_UNORM || channel.type == CHANNEL_SNORM;
        bool is_vertex_only =
            channel.type == CHANNEL_USCALED || channel.type == CHANNEL_SSCALED || channel.type == CHANNEL_FIXED;
        if (is_vertex_only || channel.bits > (is_normalized ? 24 : 32))
            return false;
    }
    return true;
}

static bool supports_format(UNUSED pipe_screen *screen, pixel_format format, uint32_t usage, unsigned samples)
{
    const format_info *info = format_describe(format);
    if (format == FORMAT_NONE || info->layout == FORMAT_LAYOUT_COMPRESSED || !is_power_of_two(samples) ||
        samples > CPU_MAX_SAMPLES)
        return false;

    bool is_color = !info->has_depth && !info->has_stencil;
    bool is_plain = info->layout == FORMAT_LAYOUT_PLAIN;
    uint32_t supported = is_color && is_plain ? PIPE_USAGE_VERTEX : 0;
    if (has_pixel_channels(info) && (is_power_of_two(info->block_bytes) || info->block_bytes % sizeof(uint32_t) == 0))
        supported |= PIPE_USAGE_SAMPLED;
    /* A tile expects depth in a pixel's lowest bits. */
    if (has_pixel_channels(info) && is_power_of_two(info->block_bytes) && is_plain &&
        (!info->has_depth || info->swizzle[0] == SWIZZLE_X))
        supported |= is_color ? PIPE_USAGE_COLOR_TARGET : PIPE_USAGE_DEPTH_STENCIL_TARGET;
    if (supported & PIPE_USAGE_COLOR_TARGET)
        supported |= PIPE_USAGE_IMAGE;
    return !(usage & ~supported);
}

static bool wait_fence(pipe_screen *screen, pipe_fence *fence, uint64_t timeout_nanoseconds)
{
    return scheduler_wait(cpu_screen_of(screen), fence->scene_number, timeout_nanoseconds);
}

static void destroy_fence(UNUSED pipe_screen *screen, pipe_fence *fence)
{
    free(fence);
}

static void destroy_screen(pipe_screen *base)
{
    cpu_screen *screen = cpu_screen_of(base);
    scheduler_wait(screen, atomic_load(&screen->submitted_scenes), THREAD_POOL_FOREVER);
    /* The thread that finished the last scene may still hold this. */
    pthread_mutex_lock(&screen->order_lock);
    pthread_mutex_unlock(&screen->order_lock);
    pthread_mutex_destroy(&screen->order_lock);
    pthread_mutex_destroy(&screen->rename_lock);

    for (unsigned slot = 0; slot < base->thread_count; slot++) {
        for (unsigned area = 0; area < AREA_COUNT; area++)
            work_area_release(&screen->workers[slot].areas[area]);
    }
    bin_cache_destroy(&screen->bin_cache);
    free(screen);
}

pipe_screen *cpu_screen_create(void)
{
    cpu_screen *screen = calloc(1, sizeof(*screen));
    if (!screen)
        return NULL;

    snprintf(screen->name, sizeof(screen->name), "CPU (%s)",
             debug_enabled(DEBUG_INTERP) ? "interpreter" : jit_target_name());
    screen->base = (pipe_screen){
        .name = screen->name,
        .caps = caps,
        .thread_count = thread_pool_size(),
        .destroy = destroy_screen,
        .supports_format = supports_format,
        .get_sample_position = pipe_get_standard_sample_position,
        .create_resource = cpu_resource_create,
        .destroy_resource = cpu_resource_destroy,
        .create_context = cpu_context_create,
        .create_sampler = cpu_sampler_create,
        .create_view = cpu_view_create,
        .create_shader = cpu_shader_create,
        .wait_fence = wait_fence,
        .destroy_fence = destroy_fence,
    };
    pipe_init_state_functions(&screen->base);
    screen->jobs = worker_choose_jobs();
    screen->order_lock = (pthread_mutex_t)PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
    screen->rename_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    bin_cache_init(&screen->bin_cache);
    return &screen->base;
}
