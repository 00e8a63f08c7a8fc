/* `eka info`. */
#include <stdlib.h>

#include "drivers/model/model.h"
#include "pipe/cap_table.h"
#include "targets/drivers.h"
#include "targets/gpus.h"
#include "tools/command.h"
#include "util/settings.h"
#include "winsys/winsys.h"

#define NAME_WIDTH 28
#define COLUMN_WIDTH 12

static void print_version(unsigned version, int width)
{
    if (version)
        printf("%u.%-*u", version / 10, MAX(width - 2, 0), version % 10);
    else
        printf("%-*s", width, "none");
}

static void print_cap(const cap_info *cap, const void *caps, int width)
{
    const void *value = (const char *)caps + cap->offset;
    switch (cap->kind) {
    case CAP_BOOLEAN:
        printf("%-*s", width, *(const bool *)value ? "yes" : "no");
        break;
    case CAP_COUNT:
        printf("%-*u", width, *(const uint32_t *)value);
        break;
    case CAP_VERSION:
        print_version(*(const uint32_t *)value, width);
        break;
    case CAP_FLOAT:
        printf("%-*g", width, *(const float *)value);
        break;
    case CAP_TRUE_VALUE:
        printf("%-*s", width, pipe_true_value_names[*(const pipe_true_value *)value]);
        break;
    }
}

static void print_versions(const pipe_screen *screen)
{
    static const char *const api_names[GL_API_COUNT] = {
        [GL_API_COMPATIBILITY] = "OpenGL, compatibility",
        [GL_API_CORE] = "OpenGL, core",
        [GL_API_ES1] = "OpenGL ES 1",
        [GL_API_ES2] = "OpenGL ES 2 and later",
    };

    puts("\nVersions");
    for (gl_api api = 0; api < GL_API_COUNT; api++) {
        printf("  %-*s", NAME_WIDTH, api_names[api]);
        print_version(gl_highest_version(screen, api), 0);
        putchar('\n');
    }
}

static void print_caps(const pipe_caps *caps)
{
    puts("\nCaps");
    for (const cap_info *cap = pipe_cap_table; cap->name; cap++) {
        printf("  %-*s", NAME_WIDTH, cap->name);
        print_cap(cap, caps, 0);
        putchar('\n');
    }

    uint32_t stages = 0;
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++)
        stages |= caps->stages[stage].supported ? BIT(stage) : 0;

    printf("\n%-*s", NAME_WIDTH + 2, "Caps of each stage");
    bits_foreach (stage, stages)
        printf("%-*s", stage == floor_log2(stages) ? 0 : COLUMN_WIDTH, shader_stage_name(stage));
    for (const cap_info *cap = pipe_stage_cap_table; cap->name; cap++) {
        printf("\n  %-*s", NAME_WIDTH, cap->name);
        bits_foreach (stage, stages)
            print_cap(cap, &caps->stages[stage], stage == floor_log2(stages) ? 0 : COLUMN_WIDTH);
    }
    putchar('\n');
}

static void print_model(const char *name, void *driver)
{
    device_model model;
    fflush(stdout);
    if (model_load(name, &((const pipe_screen *)driver)->caps, &model))
        printf("  %-*s%s\n", NAME_WIDTH, name, model.summary);
}

static void print_models(void)
{
    pipe_screen *driver = drivers_create_screen(settings_get()->driver, NULL);
    if (!driver)
        return;
    puts("\nDevices for --device");
    model_list(print_model, driver);
    driver->destroy(driver);
}

static void print_node(const drm_node *node)
{
    if (node->path)
        printf("  %s", node->path);
}

static void print_drm_device(const drm_device *device)
{
    print_node(&device->primary);
    print_node(&device->render);
    if (*device->pci_address)
        printf("  PCI %s, device %04x:%04x", device->pci_address, device->pci_vendor, device->pci_product);
    if (device->platform_name)
        printf("  %s", device->platform_name);
    putchar('\n');
}

static void print_drm_devices(void)
{
    const drm_device *devices;
    unsigned count = drm_list_devices(&devices);
    puts("\nDRM devices");
    if (!count)
        puts("  none");
    for (unsigned i = 0; i < count; i++) {
        printf("  EGL device %u", i + 1);
        print_drm_device(&devices[i]);
    }
}

static void print_gpu(const vulkan_device_info *gpu)
{
    printf("  %s", gpu->name);
    const drm_device *devices;
    unsigned count = drm_list_devices(&devices);
    for (unsigned i = 0; i < count; i++) {
        if (gpu_is_drm_device(gpu, &devices[i]))
            printf("  is EGL device %u", i + 1);
    }
    if (gpu->lack)
        printf("  lacks %s", gpu->lack);
    putchar('\n');
}

static void print_gpus(void)
{
    puts("\nVulkan devices for EKA_GPU");
    /* A broken Vulkan driver may be why the user chose the CPU, and must not take the rest of the report with it. */
    fflush(stdout);
    const vulkan_device_info *gpus;
    unsigned count = gpus_list(&gpus);
    if (!count)
        puts("  none");
    for (unsigned i = 0; i < count; i++) {
        printf("  %u", i);
        print_gpu(&gpus[i]);
    }
}

int info_main(int count, char **arguments)
{
    static const struct argp parser = {
        .doc = "Show the driver, its versions, threads and caps, and the devices.",
        .children = device_options,
    };
    if (argp_parse(&parser, count, arguments, 0, NULL, NULL) != 0)
        return EXIT_TROUBLE;
    const pipe_screen *screen = winsys_screen();
    if (!screen)
        return EXIT_TROUBLE;

    puts("Eka " EKA_VERSION);
    printf("  %-*sEka %s\n", NAME_WIDTH, "Renderer", screen->name);
    printf("  %-*s%u\n", NAME_WIDTH, "Threads", screen->thread_count);
    print_versions(screen);
    print_caps(&screen->caps);
    print_models();
    print_drm_devices();
    print_gpus();
    return EXIT_SUCCESS;
}
