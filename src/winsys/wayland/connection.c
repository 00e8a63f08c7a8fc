#include <pthread.h>
#include <stdlib.h>

#include "winsys/wayland/client.h"

#define LIBRARY_FILE "libwayland-client.so.0"

struct wayland_library wayland;
const struct wl_interface *wayland_buffer_interface;
const struct wl_interface *wayland_callback_interface;
const struct wl_interface *wayland_registry_interface;
const struct wl_interface *wayland_shm_interface;
const struct wl_interface *wayland_shm_pool_interface;

static bool is_loaded;

static void load_library(void)
{
    is_loaded = library_load(LIBRARY_FILE, WAYLAND_FUNCTIONS(LIBRARY_NAME), &wayland) &&
                library_load(LIBRARY_FILE, "wl_buffer_interface\0", &wayland_buffer_interface) &&
                library_load(LIBRARY_FILE, "wl_callback_interface\0", &wayland_callback_interface) &&
                library_load(LIBRARY_FILE, "wl_registry_interface\0", &wayland_registry_interface) &&
                library_load(LIBRARY_FILE, "wl_shm_interface\0", &wayland_shm_interface) &&
                library_load(LIBRARY_FILE, "wl_shm_pool_interface\0", &wayland_shm_pool_interface);
}

void *wayland_wrap(void *proxy, struct wl_event_queue *queue)
{
    void *wrapper = queue ? wayland.wl_proxy_create_wrapper(proxy) : NULL;
    if (wrapper)
        wayland.wl_proxy_set_queue(wrapper, queue);
    return wrapper;
}

static void add_global(void *data, struct wl_registry *registry, uint32_t name, const char *interface,
                       UNUSED uint32_t version)
{
    wayland_connection *connection = data;
    if (strcmp(interface, "wl_shm") == 0 && !connection->shm)
        connection->shm = wl_registry_bind(registry, name, &wl_shm_interface, 1);
}

static void remove_global(UNUSED void *data, UNUSED struct wl_registry *registry, UNUSED uint32_t name)
{
}

static void find_globals(wayland_connection *connection)
{
    static const struct wl_registry_listener listener = {.global = add_global, .global_remove = remove_global};

    connection->queue = wayland.wl_display_create_queue(connection->display);
    struct wl_display *display = wayland_wrap(connection->display, connection->queue);
    if (!display)
        return;
    struct wl_registry *registry = wl_display_get_registry(display);
    wayland.wl_proxy_wrapper_destroy(display);
    if (!registry)
        return;

    wl_registry_add_listener(registry, &listener, connection);
    wayland.wl_display_roundtrip_queue(connection->display, connection->queue);
    wl_registry_destroy(registry);
}

wayland_connection *wayland_connect(struct wl_display *display)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_library);
    wayland_connection *connection = is_loaded ? calloc(1, sizeof(*connection)) : NULL;
    if (!connection)
        return NULL;

    connection->owns_display = !display;
    connection->display = display ? display : wayland.wl_display_connect(NULL);
    if (connection->display)
        find_globals(connection);
    if (connection->shm)
        return connection;
    wayland_disconnect(connection);
    return NULL;
}

void wayland_disconnect(wayland_connection *connection)
{
    if (connection->shm)
        wl_shm_destroy(connection->shm);
    if (connection->queue)
        wayland.wl_event_queue_destroy(connection->queue);
    if (connection->display && connection->owns_display)
        wayland.wl_display_disconnect(connection->display);
    free(connection);
}
