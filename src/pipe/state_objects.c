#include "pipe/state_objects.h"

#define DEFINE_DESTROY(name)                                                                                           \
    static void destroy_##name(UNUSED pipe_screen *screen, pipe_##name *object)                                        \
    {                                                                                                                  \
        pipe_object_release(object);                                                                                   \
    }

#define DEFINE_PLAIN_OBJECT(name)                                                                                      \
    static pipe_##name *create_##name(UNUSED pipe_screen *screen, const pipe_##name##_desc *desc)                      \
    {                                                                                                                  \
        pipe_##name *object = pipe_object_create(sizeof(*object));                                                     \
        if (object)                                                                                                    \
            object->desc = *desc;                                                                                      \
        return object;                                                                                                 \
    }                                                                                                                  \
    DEFINE_DESTROY(name)

DEFINE_PLAIN_OBJECT(blend)
DEFINE_PLAIN_OBJECT(depth_stencil)
DEFINE_PLAIN_OBJECT(rasterizer)
DEFINE_DESTROY(vertex_layout)
DEFINE_DESTROY(sampler)
DEFINE_DESTROY(view)
DEFINE_DESTROY(shader)

static pipe_vertex_layout *create_vertex_layout(UNUSED pipe_screen *screen, const pipe_vertex_layout_desc *desc)
{
    pipe_vertex_layout *layout = pipe_object_create(sizeof(*layout));
    for (uint32_t i = 0; layout && i < desc->count; i++)
        layout->elements[desc->elements[i].slot] = desc->elements[i];
    return layout;
}

void pipe_init_state_functions(pipe_screen *screen)
{
    screen->create_blend = create_blend;
    screen->destroy_blend = destroy_blend;
    screen->create_depth_stencil = create_depth_stencil;
    screen->destroy_depth_stencil = destroy_depth_stencil;
    screen->create_rasterizer = create_rasterizer;
    screen->destroy_rasterizer = destroy_rasterizer;
    screen->create_vertex_layout = create_vertex_layout;
    screen->destroy_vertex_layout = destroy_vertex_layout;
    screen->destroy_sampler = destroy_sampler;
    screen->destroy_view = destroy_view;
    screen->destroy_shader = destroy_shader;
}
