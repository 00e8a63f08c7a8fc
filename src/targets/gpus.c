#include "targets/gpus.h"

#include <pthread.h>

#include "util/log.h"
#include "util/settings.h"
#include "winsys/winsys.h"

static vulkan_device_info gpus[VULKAN_MAX_DEVICES];
static unsigned gpu_count;

static void find_gpus(void)
{
    gpu_count = vulkan_list_devices(gpus, ARRAY_SIZE(gpus));
}

unsigned gpus_list(const vulkan_device_info **list)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_gpus);
    *list = gpus;
    return gpu_count;
}

bool gpu_is_drm_device(const vulkan_device_info *gpu, const drm_device *device)
{
    return drm_device_matches(device, gpu->primary_node, gpu->render_node, gpu->pci_address);
}

bool target_uses_gpus(void)
{
    const char *driver = settings_get()->driver;
    return driver && strcmp(driver, "vulkan") == 0;
}

int target_find_gpu(const drm_device *device)
{
    /* The user's choice of a GPU overrides the program's. */
    if (!target_uses_gpus() || settings_get()->gpu)
        return -1;

    const vulkan_device_info *list;
    unsigned count = gpus_list(&list);
    for (unsigned i = 0; i < count; i++) {
        if (!list[i].lack && gpu_is_drm_device(&list[i], device))
            return (int)i;
    }
    log_message("no usable Vulkan device is %s, so the default one renders for it",
                device->primary.path ? device->primary.path : device->render.path);
    return -1;
}
