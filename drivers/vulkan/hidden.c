#include "drivers/vulkan/hidden.h"

#include <stdio.h>

#include "drivers/vulkan/functions.h"
#include "util/log.h"
#include "util/settings.h"

/* Copies the next name of the list, and moves past it. Returns false at the end. */
static bool take_name(const char **list, char name[VK_MAX_EXTENSION_NAME_SIZE])
{
    static const char separators[] = ", ";
    if (!*list)
        return false;
    *list += strspn(*list, separators);
    size_t length = strcspn(*list, separators);
    snprintf(name, VK_MAX_EXTENSION_NAME_SIZE, "%.*s", (int)length, *list);
    *list += length;
    return length > 0;
}

bool vulkan_is_hidden(const char *name)
{
    char listed[VK_MAX_EXTENSION_NAME_SIZE];
    for (const char *list = settings_get()->gpu_without; take_name(&list, listed);) {
        if (strcmp(listed, name) == 0)
            return true;
    }
    return false;
}

void vulkan_check_hidden_names(bool (*is_known)(const char *name))
{
    char listed[VK_MAX_EXTENSION_NAME_SIZE];
    for (const char *list = settings_get()->gpu_without; take_name(&list, listed);) {
        if (!is_known(listed)) {
            log_message("ignoring %s in EKA_GPU_WITHOUT: it is no Vulkan extension, feature or depth format that Eka "
                        "can do without",
                        listed);
        }
    }
}
