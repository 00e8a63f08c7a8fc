#include "pipe/resource.h"

#include "pipe/screen.h"

pipe_box pipe_level_box(const pipe_resource *resource, unsigned level)
{
    const pipe_resource_desc *desc = &resource->desc;
    return (pipe_box){
        .width = pipe_minify(desc->width, level),
        .height = pipe_minify(desc->height, level),
        .depth = desc->target == PIPE_TARGET_3D ? pipe_minify(desc->depth, level) : desc->depth,
    };
}

void pipe_resource_release(pipe_resource *resource)
{
    if (resource && refcount_release(&resource->references))
        resource->screen->destroy_resource(resource->screen, resource);
}
