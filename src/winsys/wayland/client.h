/* libwayland-client, loaded on first use, and the connection that its users here share. */
#pragma once

#include <wayland-client-core.h>

#include "util/library.h"
#include "winsys/wayland/wayland.h"

#define WAYLAND_FUNCTIONS(SYMBOL)                                                                                      \
    SYMBOL(wl_display_connect)                                                                                         \
    SYMBOL(wl_display_create_queue)                                                                                    \
    SYMBOL(wl_display_disconnect)                                                                                      \
    SYMBOL(wl_display_dispatch_queue)                                                                                  \
    SYMBOL(wl_display_dispatch_queue_pending)                                                                          \
    SYMBOL(wl_display_flush)                                                                                           \
    SYMBOL(wl_display_roundtrip_queue)                                                                                 \
    SYMBOL(wl_event_queue_destroy)                                                                                     \
    SYMBOL(wl_proxy_add_listener)                                                                                      \
    SYMBOL(wl_proxy_create_wrapper)                                                                                    \
    SYMBOL(wl_proxy_destroy)                                                                                           \
    SYMBOL(wl_proxy_get_version)                                                                                       \
    SYMBOL(wl_proxy_marshal_flags)                                                                                     \
    SYMBOL(wl_proxy_set_queue)                                                                                         \
    SYMBOL(wl_proxy_wrapper_destroy)

extern struct wayland_library {
    WAYLAND_FUNCTIONS(LIBRARY_POINTER)
} wayland;

/* The protocol's header is inline functions on these symbols, so each becomes a pointer that loading sets. */
#define wl_proxy_add_listener wayland.wl_proxy_add_listener
#define wl_proxy_destroy wayland.wl_proxy_destroy
#define wl_proxy_get_version wayland.wl_proxy_get_version
#define wl_proxy_marshal_flags wayland.wl_proxy_marshal_flags
#define wl_buffer_interface (*wayland_buffer_interface)
#define wl_callback_interface (*wayland_callback_interface)
#define wl_registry_interface (*wayland_registry_interface)
#define wl_shm_interface (*wayland_shm_interface)
#define wl_shm_pool_interface (*wayland_shm_pool_interface)

#include <wayland-client-protocol.h>

struct wayland_connection {
    struct wl_display *display;
    bool owns_display;
    struct wl_event_queue *queue;
    struct wl_shm *shm;
};

/* A stand-in for a proxy, whose new objects send their events to `queue`. NULL when out of memory. */
void *wayland_wrap(void *proxy, struct wl_event_queue *queue);
