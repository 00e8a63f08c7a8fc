#include "drivers/vulkan/instance.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/sysmacros.h>

#include "drivers/vulkan/features.h"

#define LOADER "libvulkan.so.1"
#define MAX_QUEUE_FAMILIES 16

const char *vulkan_create_instance(vulkan_functions *vk, VkInstance *instance)
{
    /* It stays loaded, since drivers leave threads and exit handlers behind. */
    void *loader = dlopen(LOADER, RTLD_LAZY);
    PFN_vkGetInstanceProcAddr find = loader ? (PFN_vkGetInstanceProcAddr)dlsym(loader, "vkGetInstanceProcAddr") : NULL;
    PFN_vkCreateInstance create = find ? (PFN_vkCreateInstance)find(VK_NULL_HANDLE, "vkCreateInstance") : NULL;
    if (!create)
        return "Vulkan's loader, " LOADER ", is not installed";

    const VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "Eka", .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pApplicationInfo = &application};
    VkResult result = create(&info, NULL, instance);
    if (result != VK_SUCCESS)
        return result == VK_ERROR_INCOMPATIBLE_DRIVER ? "no Vulkan driver is installed" : "Vulkan could not start";

#define FIND(name) vk->name = (PFN_vk##name)find(*instance, "vk" #name);
    VULKAN_INSTANCE_FUNCTIONS(FIND)
#undef FIND
    return NULL;
}

bool vulkan_find_queue_family(const vulkan_functions *vk, VkPhysicalDevice device, uint32_t *family,
                              uint32_t *timestamp_bits)
{
    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    vk->GetPhysicalDeviceQueueFamilyProperties(device, &count, families);
    for (*family = 0; *family < count; ++*family) {
        *timestamp_bits = families[*family].timestampValidBits;
        if ((families[*family].queueFlags & needed) == needed)
            return true;
    }
    return false;
}

static void describe_place(const vulkan_features *features, const vulkan_properties *properties,
                           vulkan_device_info *info)
{
    const VkPhysicalDeviceDrmPropertiesEXT *drm = &properties->drm;
    const VkPhysicalDevicePCIBusInfoPropertiesEXT *pci = &properties->pci;
    info->primary_node = drm->hasPrimary ? makedev(drm->primaryMajor, drm->primaryMinor) : 0;
    info->render_node = drm->hasRender ? makedev(drm->renderMajor, drm->renderMinor) : 0;
    if (features->pci) {
        snprintf(info->pci_address, sizeof(info->pci_address), "%04x:%02x:%02x.%u", pci->pciDomain & 0xffff,
                 pci->pciBus & 0xff, pci->pciDevice & 0x1f, pci->pciFunction & 0x7);
    }
}

static void describe_device(const vulkan_functions *vk, VkPhysicalDevice device, vulkan_device_info *info)
{
    VkPhysicalDeviceProperties basics;
    vk->GetPhysicalDeviceProperties(device, &basics);
    *info = (vulkan_device_info){.is_cpu = basics.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
                                 .is_discrete = basics.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU};
    snprintf(info->name, sizeof(info->name), "%s", basics.deviceName);

    vulkan_features features;
    vulkan_properties properties;
    vulkan_extension_list extensions;
    uint32_t family;
    uint32_t timestamp_bits;
    if (basics.apiVersion < VK_API_VERSION_1_3) {
        info->lack = "Vulkan 1.3";
    } else if (!vulkan_find_queue_family(vk, device, &family, &timestamp_bits)) {
        info->lack = "a queue for graphics";
    } else if (!vulkan_query_device(vk, device, &features, &properties, &extensions)) {
        info->lack = "memory";
    } else {
        info->lack = vulkan_find_missing_feature(&features);
        describe_place(&features, &properties, info);
    }
}

void vulkan_find_devices(const vulkan_functions *vk, VkInstance instance, vulkan_device_list *list)
{
    list->count = VULKAN_MAX_DEVICES;
    if (vk->EnumeratePhysicalDevices(instance, &list->count, list->handles) < VK_SUCCESS)
        list->count = 0;
    for (uint32_t i = 0; i < list->count; i++)
        describe_device(vk, list->handles[i], &list->infos[i]);
}

unsigned vulkan_list_devices(vulkan_device_info *devices, unsigned capacity)
{
    vulkan_functions vk;
    VkInstance instance;
    if (vulkan_create_instance(&vk, &instance))
        return 0;

    vulkan_device_list list;
    vulkan_find_devices(&vk, instance, &list);
    vk.DestroyInstance(instance, NULL);
    unsigned count = MIN(list.count, capacity);
    memcpy(devices, list.infos, count * sizeof(*devices));
    return count;
}
