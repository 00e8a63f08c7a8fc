/* OSMesa. A context has one surface, whose presenter is the program's buffer. */
#include "eka/osmesa.h"

#include <stdlib.h>

#include "gl/entry_points.h"
#include "winsys/config.h"
#include "winsys/context.h"

typedef struct buffer_layout {
    GLenum order;
    GLenum type;
    pixel_format stored;
    pixel_format rendered;
} buffer_layout;

static const buffer_layout layouts[] = {
    {OSMESA_RGBA, GL_UNSIGNED_BYTE, FORMAT_R8G8B8A8_UNORM, FORMAT_R8G8B8A8_UNORM},
    {OSMESA_RGBA, GL_UNSIGNED_SHORT, FORMAT_R16G16B16A16_UNORM, FORMAT_R16G16B16A16_UNORM},
    {OSMESA_RGBA, GL_FLOAT, FORMAT_R32G32B32A32_FLOAT, FORMAT_R32G32B32A32_FLOAT},
    {OSMESA_BGRA, GL_UNSIGNED_BYTE, FORMAT_B8G8R8A8_UNORM, FORMAT_B8G8R8A8_UNORM},
    {OSMESA_ARGB, GL_UNSIGNED_BYTE, FORMAT_A8R8G8B8_UNORM, FORMAT_R8G8B8A8_UNORM},
    {OSMESA_RGB, GL_UNSIGNED_BYTE, FORMAT_R8G8B8_UNORM, FORMAT_R8G8B8X8_UNORM},
    {OSMESA_RGB, GL_UNSIGNED_SHORT, FORMAT_R16G16B16_UNORM, FORMAT_R16G16B16X16_UNORM},
    {OSMESA_RGB, GL_FLOAT, FORMAT_R32G32B32_FLOAT, FORMAT_R32G32B32X32_FLOAT},
    {OSMESA_BGR, GL_UNSIGNED_BYTE, FORMAT_B8G8R8_UNORM, FORMAT_B8G8R8X8_UNORM},
    {OSMESA_RGB_565, GL_UNSIGNED_SHORT_5_6_5, FORMAT_B5G6R5_UNORM, FORMAT_B5G6R5_UNORM},
};

typedef struct osmesa_context {
    winsys_context base;
    presenter output;
    GLenum order;
    /* Its colour format follows the buffer. */
    gl_visual visual;
    int row_length;
    bool y_up;

    /* NULL until the context is first made current. */
    winsys_surface *surface;
    const buffer_layout *layout;
    void *buffer;
    unsigned width;
    unsigned height;
    /* NULL until the program asks for it. It then follows the depth buffer, for as long as the size holds. */
    void *depth_copy;
} osmesa_context;

/* A `type` of 0 matches any. */
static const buffer_layout *find_layout(GLenum order, GLenum type)
{
    for (size_t i = 0; i < ARRAY_SIZE(layouts); i++) {
        if (layouts[i].order == order && (layouts[i].type == type || !type))
            return &layouts[i];
    }
    return NULL;
}

static bool measure(presenter *output, unsigned *width, unsigned *height)
{
    const osmesa_context *context = CONTAINER_OF(output, osmesa_context, output);
    *width = context->width;
    *height = context->height;
    return true;
}

static bool begin(presenter *output, unsigned width, unsigned height, pixel_rows *rows)
{
    const osmesa_context *context = CONTAINER_OF(output, osmesa_context, output);
    pixel_format format = context->layout->stored;
    ptrdiff_t stride = (ptrdiff_t)MAX((unsigned)context->row_length, width) * format_describe(format)->block_bytes;
    *rows = (pixel_rows){
        .format = format,
        .data = (char *)context->buffer + (context->y_up ? 0 : stride * (height - 1)),
        .stride = context->y_up ? stride : -stride,
    };
    return true;
}

static bool refresh_depth_copy(const osmesa_context *context)
{
    pixel_format format = context->visual.depth_stencil;
    pixel_rows rows = {format, context->depth_copy, (ptrdiff_t)context->width * format_describe(format)->block_bytes};
    return gl_drawable_read(context_current_gl(), context->surface->drawable, GL_DRAWABLE_DEPTH_STENCIL, &rows);
}

static bool show(presenter *output)
{
    const osmesa_context *context = CONTAINER_OF(output, osmesa_context, output);
    return !context->depth_copy || refresh_depth_copy(context);
}

static void keep(UNUSED presenter *output)
{
}

static bool read_attribute(int name, int value, context_request *request, osmesa_context *wanted)
{
    pixel_format *depth_stencil = &wanted->visual.depth_stencil;
    switch (name) {
    case OSMESA_FORMAT:
        wanted->order = value;
        return find_layout(value, 0);
    case OSMESA_DEPTH_BITS:
        if (value > 0 && *depth_stencil == FORMAT_NONE)
            *depth_stencil = value > 16 ? FORMAT_Z24X8_UNORM : FORMAT_Z16_UNORM;
        return value >= 0;
    case OSMESA_STENCIL_BITS:
        if (value > 0)
            *depth_stencil = FORMAT_Z24_UNORM_S8_UINT;
        return value >= 0;
    case OSMESA_ACCUM_BITS:
        wanted->visual.accumulation = value > 0 ? FORMAT_R16G16B16A16_SNORM : FORMAT_NONE;
        return value >= 0;
    case OSMESA_PROFILE:
        request->core_profile = value == OSMESA_CORE_PROFILE;
        return request->core_profile || value == OSMESA_COMPAT_PROFILE;
    case OSMESA_CONTEXT_MAJOR_VERSION:
        request->major = value;
        return true;
    case OSMESA_CONTEXT_MINOR_VERSION:
        request->minor = value;
        return true;
    default:
        return false;
    }
}

OSMesaContext OSMesaCreateContextAttribs(const int *attributes, OSMesaContext share)
{
    WINSYS_LOCK_SCOPE();
    context_request request = {.major = 1};
    osmesa_context wanted = {.order = OSMESA_RGBA, .visual.samples = 1};
    for (; attributes && attributes[0]; attributes += 2) {
        if (!read_attribute(attributes[0], attributes[1], &request, &wanted))
            return NULL;
    }
    winsys_context *shared = share ? &share->base : NULL;
    if (!winsys_screen() || context_resolve(winsys_screen(), &request, shared) != REQUEST_OK)
        return NULL;

    osmesa_context *context = context_create(sizeof(*context), WINSYS_OSMESA, winsys_screen(), &request.config, shared);
    if (!context)
        return NULL;
    context->output = (presenter){.measure = measure, .begin = begin, .show = show, .destroy = keep};
    context->order = wanted.order;
    context->visual = wanted.visual;
    context->y_up = true;
    return context;
}

OSMesaContext OSMesaCreateContextExt(GLenum format, GLint depth_bits, GLint stencil_bits, GLint accum_bits,
                                     OSMesaContext share)
{
    const int attributes[] = {OSMESA_FORMAT, (int)format,       OSMESA_DEPTH_BITS, depth_bits, OSMESA_STENCIL_BITS,
                              stencil_bits,  OSMESA_ACCUM_BITS, accum_bits,        0};
    return OSMesaCreateContextAttribs(attributes, share);
}

OSMesaContext OSMesaCreateContext(GLenum format, OSMesaContext share)
{
    return OSMesaCreateContextExt(format, 24, 8, 0, share);
}

static void drop_surface(osmesa_context *context)
{
    if (context->surface)
        surface_disconnect(context->surface);
    surface_release(context->surface);
    context->surface = NULL;
}

void OSMesaDestroyContext(OSMesaContext context)
{
    WINSYS_LOCK_SCOPE();
    if (!context)
        return;

    /* First, for programs free the buffer before the context. */
    drop_surface(context);
    if (context == OSMesaGetCurrentContext())
        context_make_current(NULL, NULL, NULL);
    free(context->depth_copy);
    context_release(&context->base);
}

/* Programs free a buffer and then switch to the next, so no flush but their own may write to it. */
static bool switch_to(osmesa_context *context)
{
    osmesa_context *previous = OSMesaGetCurrentContext();
    winsys_surface *silenced = previous ? previous->surface : NULL;
    if (silenced)
        silenced->output = NULL;
    if (previous)
        gl_context_flush(previous->base.gl, NULL);
    if (silenced)
        silenced->output = &previous->output;

    winsys_surface *surface = context ? context->surface : NULL;
    return context_make_current(context ? &context->base : NULL, surface, surface);
}

GLboolean OSMesaMakeCurrent(OSMesaContext context, void *buffer, GLenum type, GLsizei width, GLsizei height)
{
    WINSYS_LOCK_SCOPE();
    if (!context)
        return !buffer && (!OSMesaGetCurrentContext() || switch_to(NULL));

    const buffer_layout *layout = type ? find_layout(context->order, type) : NULL;
    if (!buffer || !layout || width < 1 || height < 1 ||
        (unsigned)MAX(width, height) > winsys_screen()->caps.max_texture_size ||
        context_is_current_elsewhere(&context->base))
        return GL_FALSE;

    if (layout != context->layout)
        drop_surface(context);
    context->visual.color = layout->rendered;
    if (!context->surface)
        context->surface =
            surface_create(sizeof(winsys_surface), winsys_screen(), &context->visual, width, height, &context->output);
    if (context->width != (unsigned)width || context->height != (unsigned)height) {
        free(context->depth_copy);
        context->depth_copy = NULL;
    }
    context->layout = layout;
    context->buffer = buffer;
    context->width = width;
    context->height = height;
    return context->surface && surface_update_size(context->surface) && switch_to(context);
}

OSMesaContext OSMesaGetCurrentContext(void)
{
    return context_current(WINSYS_OSMESA);
}

void OSMesaPixelStore(GLint name, GLint value)
{
    osmesa_context *context = OSMesaGetCurrentContext();
    if (context && name == OSMESA_ROW_LENGTH && value >= 0)
        context->row_length = value;
    else if (context && name == OSMESA_Y_UP)
        context->y_up = value;
}

void OSMesaGetIntegerv(GLint name, GLint *value)
{
    static const osmesa_context none = {.y_up = true};
    const osmesa_context *context = OSMesaGetCurrentContext();
    if (!context)
        context = &none;

    const int max_size = winsys_screen() ? (int)winsys_screen()->caps.max_texture_size : 0;
    const int values[][2] = {
        {OSMESA_WIDTH, (int)context->width},
        {OSMESA_HEIGHT, (int)context->height},
        {OSMESA_FORMAT, (int)context->order},
        {OSMESA_TYPE, context->layout ? (int)context->layout->type : 0},
        {OSMESA_ROW_LENGTH, context->row_length},
        {OSMESA_Y_UP, context->y_up},
        {OSMESA_MAX_WIDTH, max_size},
        {OSMESA_MAX_HEIGHT, max_size},
    };
    config_find_value(values, ARRAY_SIZE(values), name, value);
}

GLboolean OSMesaGetColorBuffer(OSMesaContext context, GLint *width, GLint *height, GLint *format, void **buffer)
{
    if (!context)
        return GL_FALSE;
    *width = (GLint)context->width;
    *height = (GLint)context->height;
    *format = (GLint)context->order;
    *buffer = context->buffer;
    return context->buffer != NULL;
}

GLboolean OSMesaGetDepthBuffer(OSMesaContext context, GLint *width, GLint *height, GLint *bytes_per_value,
                               void **buffer)
{
    *width = *height = *bytes_per_value = 0;
    *buffer = NULL;
    if (!context || !context->surface || context->visual.depth_stencil == FORMAT_NONE)
        return GL_FALSE;

    unsigned bytes = format_describe(context->visual.depth_stencil)->block_bytes;
    if (!context->depth_copy)
        context->depth_copy = malloc((size_t)context->width * context->height * bytes);
    if (!context->depth_copy || !refresh_depth_copy(context))
        return GL_FALSE;

    *width = (GLint)context->width;
    *height = (GLint)context->height;
    *bytes_per_value = (GLint)bytes;
    *buffer = context->depth_copy;
    return GL_TRUE;
}

OSMESAproc OSMesaGetProcAddress(const char *name)
{
    return winsys_get_proc_address(name);
}

void OSMesaColorClamp(GLboolean enable)
{
    eka_glClampColor(GL_CLAMP_FRAGMENT_COLOR, enable ? GL_TRUE : GL_FIXED_ONLY);
}

void OSMesaPostprocess(UNUSED OSMesaContext context, UNUSED const char *filter, UNUSED unsigned enable)
{
}

const named_function osmesa_functions[] = {
    NAMED_FUNCTION(OSMesaColorClamp),           NAMED_FUNCTION(OSMesaCreateContext),
    NAMED_FUNCTION(OSMesaCreateContextAttribs), NAMED_FUNCTION(OSMesaCreateContextExt),
    NAMED_FUNCTION(OSMesaDestroyContext),       NAMED_FUNCTION(OSMesaGetColorBuffer),
    NAMED_FUNCTION(OSMesaGetCurrentContext),    NAMED_FUNCTION(OSMesaGetDepthBuffer),
    NAMED_FUNCTION(OSMesaGetIntegerv),          NAMED_FUNCTION(OSMesaGetProcAddress),
    NAMED_FUNCTION(OSMesaMakeCurrent),          NAMED_FUNCTION(OSMesaPixelStore),
    NAMED_FUNCTION(OSMesaPostprocess),          {NULL, NULL},
};
