#include "winsys/drm/backend.h"

#include <stdlib.h>

#include "winsys/drm/buffer.h"
#include "winsys/drm/library.h"
#include "winsys/drm/swapchain.h"

static void destroy_device(struct gbm_device *device)
{
    free(device);
}

/* Any node serves. If this failed, libgbm would go on to another back end without a word. */
static struct gbm_device *create_device(int descriptor, uint32_t abi_version)
{
    struct gbm_device *device = drm_load() ? malloc(sizeof(*device)) : NULL;
    if (!device)
        return NULL;

    *device = (struct gbm_device){
        .abi_version = abi_version,
        .descriptor = descriptor,
        .name = drm_gbm_backend.name,
        .destroy = destroy_device,
    };
    drm_init_buffer_functions(device);
    drm_init_surface_functions(device);
    return device;
}

const struct gbm_backend drm_gbm_backend = {
    .abi_version = GBM_ABI_VERSION,
    .name = "eka",
    .create_device = create_device,
};

bool drm_owns_gbm_device(const struct gbm_device *device)
{
    return device && device->destroy == destroy_device;
}

const drm_device *drm_device_of_gbm(const struct gbm_device *device)
{
    return drm_owns_gbm_device(device) ? drm_device_of_file(device->descriptor) : NULL;
}
