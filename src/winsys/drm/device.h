/* The machine's DRM devices, which are listed on first use and last as long as the process. Any thread may call. */
#pragma once

#include <sys/types.h>

#include "util/macros.h"

#define DRM_MAX_DEVICES 64

/* NULL and 0 if the device lacks that node. */
typedef struct drm_node {
    const char *path;
    dev_t number;
} drm_node;

typedef struct drm_device {
    /* The card node, which drives displays. */
    drm_node primary;
    drm_node render;
    /* Such as "0000:01:00.0", and empty on another bus. */
    char pci_address[16];
    uint16_t pci_vendor;
    uint16_t pci_product;
    /* For a device on a system's own chip, and else NULL. */
    const char *platform_name;
} drm_device;

/* Returns their count. They are in the order of their nodes' numbers. A machine without any does not load libdrm. */
unsigned drm_list_devices(const drm_device **list);

/* The device that an open file is a node of, or NULL. */
const drm_device *drm_device_of_file(int descriptor);

/* Whether another API means this device, by its nodes' numbers or its PCI address. Those unknown are 0 or empty. */
bool drm_device_matches(const drm_device *device, dev_t primary, dev_t render, const char *pci_address);

/* Whether a handle of unknown kind came from this list. It loads nothing. */
bool drm_is_device(const void *handle);
