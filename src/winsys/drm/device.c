#include "winsys/drm/device.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "winsys/drm/library.h"

/* libdrm's own records are kept, for their strings. */
static drmDevicePtr records[DRM_MAX_DEVICES];
static drm_device devices[DRM_MAX_DEVICES];
static unsigned device_count;

/* A container may be given only some of a device's nodes. */
static drm_node find_node(const drmDevice *record, int type)
{
    struct stat status;
    if (!(record->available_nodes & BIT(type)) || stat(record->nodes[type], &status) != 0)
        return (drm_node){0};
    return (drm_node){.path = record->nodes[type], .number = status.st_rdev};
}

static void describe_bus(const drmDevice *record, drm_device *device)
{
    if (record->bustype == DRM_BUS_PCI) {
        const drmPciBusInfo *bus = record->businfo.pci;
        snprintf(device->pci_address, sizeof(device->pci_address), "%04x:%02x:%02x.%u", bus->domain, bus->bus, bus->dev,
                 bus->func);
        device->pci_vendor = record->deviceinfo.pci->vendor_id;
        device->pci_product = record->deviceinfo.pci->device_id;
    } else if (record->bustype == DRM_BUS_PLATFORM) {
        device->platform_name = record->businfo.platform->fullname;
    }
}

static dev_t first_number(const drm_device *device)
{
    return device->primary.path ? device->primary.number : device->render.number;
}

static int compare_devices(const void *first, const void *second)
{
    return (first_number(first) > first_number(second)) - (first_number(first) < first_number(second));
}

static void find_devices(void)
{
    if (access(DRM_DIR_NAME, F_OK) != 0 || !drm_load())
        return;

    int count = drm.drmGetDevices2(0, records, DRM_MAX_DEVICES);
    for (int i = 0; i < MIN(count, DRM_MAX_DEVICES); i++) {
        drm_device *device = &devices[device_count++];
        device->primary = find_node(records[i], DRM_NODE_PRIMARY);
        device->render = find_node(records[i], DRM_NODE_RENDER);
        describe_bus(records[i], device);
    }
    /* libdrm gives the order of a folder's entries, but programs choose a device by its index. */
    qsort(devices, device_count, sizeof(*devices), compare_devices);
}

unsigned drm_list_devices(const drm_device **list)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_devices);
    *list = devices;
    return device_count;
}

bool drm_device_matches(const drm_device *device, dev_t primary, dev_t render, const char *pci_address)
{
    return (primary && primary == device->primary.number) || (render && render == device->render.number) ||
           (*pci_address && strcmp(pci_address, device->pci_address) == 0);
}

const drm_device *drm_device_of_file(int descriptor)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISCHR(status.st_mode))
        return NULL;

    const drm_device *list;
    unsigned count = drm_list_devices(&list);
    for (unsigned i = 0; i < count; i++) {
        if (drm_device_matches(&list[i], status.st_rdev, status.st_rdev, ""))
            return &list[i];
    }
    return NULL;
}

bool drm_is_device(const void *handle)
{
    for (size_t i = 0; i < ARRAY_SIZE(devices); i++) {
        if (handle == &devices[i])
            return true;
    }
    return false;
}
