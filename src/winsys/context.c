#include "winsys/context.h"

#include <stdlib.h>

static _Thread_local winsys_context *current;
/* Its destructor runs when a thread ends with a context current. */
static pthread_key_t thread_end_key;
static bool has_thread_end_key;

static bool is_defined_version(const context_request *request)
{
    static const int last_gl_minors[] = {5, 1, 3, 6};
    static const int last_es_minors[] = {1, 0, 2};
    const int *last_minors = request->is_es ? last_es_minors : last_gl_minors;
    int last_major = request->is_es ? ARRAY_SIZE(last_es_minors) : ARRAY_SIZE(last_gl_minors);
    return request->major >= 1 && request->major <= last_major && request->minor >= 0 &&
           request->minor <= last_minors[request->major - 1];
}

static gl_api choose_api(const pipe_screen *screen, const context_request *request, unsigned version)
{
    if (request->is_es)
        return request->major == 1 ? GL_API_ES1 : GL_API_ES2;
    if (version >= 32)
        return request->core_profile ? GL_API_CORE : GL_API_COMPATIBILITY;

    /* GLX_ARB_create_context: a core profile may stand in for 3.1, and for a forward-compatible 3.0. */
    bool only_core_has_31 = version == 31 && gl_highest_version(screen, GL_API_COMPATIBILITY) < 31;
    return request->config.forward_compatible || only_core_has_31 ? GL_API_CORE : GL_API_COMPATIBILITY;
}

request_status context_resolve(const pipe_screen *screen, context_request *request, const winsys_context *share)
{
    gl_context_config *config = &request->config;
    if (!is_defined_version(request) || (config->forward_compatible && (request->is_es || request->major < 3)))
        return REQUEST_UNDEFINED;
    if (config->no_error && (config->debug || config->robust_access))
        return REQUEST_UNDEFINED;
    if (share && (share->config.no_error != config->no_error || share->config.lose_on_reset != config->lose_on_reset))
        return REQUEST_UNDEFINED;

    unsigned version = request->major * 10 + request->minor;
    config->api = choose_api(screen, request, version);
    return version <= gl_highest_version(screen, config->api) ? REQUEST_OK : REQUEST_UNSUPPORTED;
}

void *context_create(size_t size, winsys_api owner, pipe_screen *screen, const gl_context_config *config,
                     winsys_context *share)
{
    winsys_context *context = calloc(1, size);
    if (!context)
        return NULL;

    refcount_init(&context->references);
    context->owner = owner;
    context->config = *config;
    context->gl = gl_context_create(screen, config, share ? share->gl : NULL);
    if (!context->gl) {
        free(context);
        return NULL;
    }
    return context;
}

void context_release(winsys_context *context)
{
    if (!context || !refcount_release(&context->references))
        return;
    gl_context_destroy(context->gl);
    free(context);
}

static void release_at_thread_end(UNUSED void *context)
{
    WINSYS_LOCK_SCOPE();
    context_make_current(NULL, NULL, NULL);
}

static void set_current(winsys_context *context)
{
    current = context;
    if (!has_thread_end_key)
        has_thread_end_key = pthread_key_create(&thread_end_key, release_at_thread_end) == 0;
    if (has_thread_end_key)
        pthread_setspecific(thread_end_key, context);
}

static void hold_surface(winsys_surface *surface)
{
    if (!surface)
        return;
    refcount_acquire(&surface->references);
    surface->bindings++;
}

static void drop_surface(winsys_surface **binding)
{
    if (*binding)
        (*binding)->bindings--;
    surface_release(*binding);
    *binding = NULL;
}

void context_prepare_release(void)
{
    if (current && !current->config.skips_release_flush)
        gl_context_flush(current->gl, NULL);
}

bool context_make_current(winsys_context *context, winsys_surface *draw, winsys_surface *read)
{
    if (!gl_make_current(context ? context->gl : NULL, draw ? draw->drawable : NULL, read ? read->drawable : NULL))
        return false;

    /* The new bindings come first, since they may be all that keeps the same objects alive. */
    if (context)
        refcount_acquire(&context->references);
    hold_surface(draw);
    hold_surface(read);

    winsys_context *previous = current;
    bool has_new_surfaces = !previous || previous->draw != draw || previous->read != read;
    set_current(context);
    if (previous) {
        previous->is_current = false;
        drop_surface(&previous->draw);
        drop_surface(&previous->read);
    }
    if (context) {
        context->is_current = true;
        context->draw = draw;
        context->read = read;
    }
    context_release(previous);
    if (has_new_surfaces)
        context_fetch_surfaces();
    return true;
}

void context_fetch_surfaces(void)
{
    if (current && current->draw)
        surface_fetch(current->draw);
    if (current && current->read != current->draw)
        surface_fetch(current->read);
}

void *context_current(winsys_api owner)
{
    return current && current->owner == owner ? current : NULL;
}

gl_context *context_current_gl(void)
{
    return current ? current->gl : NULL;
}

bool context_is_current_elsewhere(const winsys_context *context)
{
    return context->is_current && context != current;
}

bool context_is_surface_bound_elsewhere(const winsys_surface *surface)
{
    return surface->bindings && !(current && (current->draw == surface || current->read == surface));
}
