#include "drivers/cpu/state_objects.h"

#include <stdlib.h>

#include "drivers/cpu/shader/shader.h"

static void free_object(cpu_object *object)
{
    free(object);
}

static void *create_object(size_t size, void (*destroy)(cpu_object *object))
{
    cpu_object *object = calloc(1, size);
    if (object)
        cpu_object_init(object, destroy);
    return object;
}

#define DEFINE_DESTROY(name)                                                                                           \
    static void destroy_##name(UNUSED pipe_screen *screen, pipe_##name *object)                                        \
    {                                                                                                                  \
        cpu_object_release(object);                                                                                    \
    }

#define DEFINE_PLAIN_OBJECT(name)                                                                                      \
    static pipe_##name *create_##name(UNUSED pipe_screen *screen, const pipe_##name##_desc *desc)                      \
    {                                                                                                                  \
        pipe_##name *object = create_object(sizeof(*object), free_object);                                             \
        if (object)                                                                                                    \
            object->desc = *desc;                                                                                      \
        return object;                                                                                                 \
    }                                                                                                                  \
    DEFINE_DESTROY(name)

DEFINE_PLAIN_OBJECT(blend)
DEFINE_PLAIN_OBJECT(depth_stencil)
DEFINE_PLAIN_OBJECT(rasterizer)
DEFINE_PLAIN_OBJECT(sampler)
DEFINE_DESTROY(vertex_layout)
DEFINE_DESTROY(view)
DEFINE_DESTROY(shader)

static pipe_vertex_layout *create_vertex_layout(UNUSED pipe_screen *screen, const pipe_vertex_layout_desc *desc)
{
    pipe_vertex_layout *layout = create_object(sizeof(*layout), free_object);
    for (uint32_t i = 0; layout && i < desc->count; i++)
        layout->elements[desc->elements[i].slot] = desc->elements[i];
    return layout;
}

void cpu_init_state_functions(pipe_screen *screen)
{
    screen->create_blend = create_blend;
    screen->destroy_blend = destroy_blend;
    screen->create_depth_stencil = create_depth_stencil;
    screen->destroy_depth_stencil = destroy_depth_stencil;
    screen->create_rasterizer = create_rasterizer;
    screen->destroy_rasterizer = destroy_rasterizer;
    screen->create_sampler = create_sampler;
    screen->destroy_sampler = destroy_sampler;
    screen->create_vertex_layout = create_vertex_layout;
    screen->destroy_vertex_layout = destroy_vertex_layout;
    screen->create_view = cpu_view_create;
    screen->destroy_view = destroy_view;
    screen->create_shader = cpu_shader_create;
    screen->destroy_shader = destroy_shader;
}
