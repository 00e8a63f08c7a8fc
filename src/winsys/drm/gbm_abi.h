/*
 * The ABI between libgbm and a back end, at version 1. Distributions do not package its header, so it is declared here.
 * Only the order and the types of the members matter. libgbm reads the plain ones itself, and fills in those marked.
 */
#pragma once

#include <gbm.h>

#define GBM_ABI_VERSION 1

struct gbm_device {
    /* libgbm's: the address of gbm_create_device, and its record of the back end. */
    void *signature;
    const void *loader_record;

    uint32_t abi_version;
    int descriptor;
    const char *name;

    void (*destroy)(struct gbm_device *device);
    int (*is_format_supported)(struct gbm_device *device, uint32_t fourcc, uint32_t usage);
    int (*count_format_planes)(struct gbm_device *device, uint32_t fourcc, uint64_t modifier);

    struct gbm_bo *(*create_buffer)(struct gbm_device *device, uint32_t width, uint32_t height, uint32_t fourcc,
                                    uint32_t usage, const uint64_t *modifiers, unsigned modifier_count);
    struct gbm_bo *(*import_buffer)(struct gbm_device *device, uint32_t type, void *source, uint32_t usage);
    void *(*map)(struct gbm_bo *buffer, uint32_t x, uint32_t y, uint32_t width, uint32_t height, uint32_t access,
                 uint32_t *stride, void **mapping);
    void (*unmap)(struct gbm_bo *buffer, void *mapping);
    int (*write)(struct gbm_bo *buffer, const void *data, size_t size);
    int (*export_buffer)(struct gbm_bo *buffer);
    int (*count_planes)(struct gbm_bo *buffer);
    union gbm_bo_handle (*plane_handle)(struct gbm_bo *buffer, int plane);
    int (*export_plane)(struct gbm_bo *buffer, int plane);
    uint32_t (*plane_stride)(struct gbm_bo *buffer, int plane);
    uint32_t (*plane_offset)(struct gbm_bo *buffer, int plane);
    uint64_t (*modifier)(struct gbm_bo *buffer);
    void (*destroy_buffer)(struct gbm_bo *buffer);

    struct gbm_surface *(*create_surface)(struct gbm_device *device, uint32_t width, uint32_t height, uint32_t fourcc,
                                          uint32_t usage, const uint64_t *modifiers, unsigned modifier_count);
    struct gbm_bo *(*lock_front_buffer)(struct gbm_surface *surface);
    void (*release_buffer)(struct gbm_surface *surface, struct gbm_bo *buffer);
    int (*has_free_buffers)(struct gbm_surface *surface);
    void (*destroy_surface)(struct gbm_surface *surface);
};

struct gbm_bo {
    struct gbm_device *device;
    uint32_t width;
    uint32_t height;
    uint32_t stride;
    uint32_t fourcc;
    union gbm_bo_handle handle;
    /* libgbm's. gbm_bo_destroy calls the function, but for a surface's buffers that is left to the back end. */
    void *user_data;
    void (*destroy_user_data)(struct gbm_bo *buffer, void *data);
};

struct gbm_surface {
    struct gbm_device *device;
    uint32_t width;
    uint32_t height;
    uint32_t fourcc;
    uint32_t usage;
    uint64_t *modifiers;
    unsigned modifier_count;
};

struct gbm_backend {
    uint32_t abi_version;
    const char *name;
    /* The version is the highest that both sides know. */
    struct gbm_device *(*create_device)(int descriptor, uint32_t abi_version);
};

/* What a back end's library exports. Eka needs nothing of what `loader` offers. */
const struct gbm_backend *gbmint_get_backend(const void *loader);
