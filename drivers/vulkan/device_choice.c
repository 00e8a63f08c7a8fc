#include "drivers/vulkan/device_choice.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "util/log.h"

static bool is_wished(const vulkan_device_info *device, unsigned index, const char *wish)
{
    /* A longer number is a part of a name, such as 4090. */
    const size_t most_digits = 2;
    if (strlen(wish) <= most_digits && !wish[strspn(wish, "0123456789")])
        return strtoul(wish, NULL, 10) == index;

    struct stat node;
    if (wish[0] == '/') {
        return stat(wish, &node) == 0 && S_ISCHR(node.st_mode) &&
               (node.st_rdev == device->primary_node || node.st_rdev == device->render_node);
    }
    return strcasecmp(wish, device->pci_address) == 0 || strcasestr(device->name, wish);
}

static int rank(const vulkan_device_info *device)
{
    return device->is_discrete - device->is_cpu;
}

static void explain(const vulkan_device_info *devices, unsigned count, const char *wish)
{
    if (!count)
        log_message("Vulkan has no device");
    else if (wish)
        log_message("no Vulkan device that Eka can use matches \"%s\"; the devices are:", wish);
    else
        log_message("Eka can use none of Vulkan's devices:");
    for (unsigned i = 0; i < count; i++) {
        const char *lack = devices[i].lack;
        log_message("  %u: %s%s%s", i, devices[i].name, lack ? ", which lacks " : "", lack ? lack : "");
    }
}

int vulkan_choose_device(const vulkan_device_info *devices, unsigned count, const char *wish)
{
    int best = -1;
    for (unsigned i = 0; i < count; i++) {
        bool suits = !devices[i].lack && (!wish || is_wished(&devices[i], i, wish));
        if (suits && (best < 0 || rank(&devices[i]) > rank(&devices[best])))
            best = (int)i;
    }
    if (best < 0)
        explain(devices, count, wish);
    for (unsigned i = 0; best >= 0 && !wish && devices[best].is_cpu && i < count; i++) {
        if (!devices[i].is_cpu)
            log_message("%s lacks %s, so %s draws, on the CPU", devices[i].name, devices[i].lack, devices[best].name);
    }
    return best;
}
