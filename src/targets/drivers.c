#include "targets/drivers.h"

#include "drivers/cpu/cpu_screen.h"
#include "drivers/model/model.h"
#include "drivers/vulkan/vulkan_screen.h"
#include "util/log.h"
#include "util/settings.h"
#include "winsys/winsys.h"

/* The first is the default. */
static const struct {
    const char *name;
    pipe_screen *(*create)(void);
} drivers[] = {
    {"cpu", cpu_screen_create},
    {"vulkan", vulkan_screen_create},
};

static pipe_screen *create_driver(const char *name)
{
    for (size_t i = 0; i < ARRAY_SIZE(drivers); i++) {
        if (name && strcmp(name, drivers[i].name) != 0)
            continue;
        pipe_screen *screen = drivers[i].create();
        if (!screen)
            log_message("the %s driver could not start", drivers[i].name);
        return screen;
    }

    log_message("there is no driver \"%s\"; the drivers are:", name);
    for (size_t i = 0; i < ARRAY_SIZE(drivers); i++)
        log_message("  %s", drivers[i].name);
    return NULL;
}

static pipe_screen *wrap_in_model(pipe_screen *screen, const char *device)
{
    return screen && device ? model_screen_create(screen, device) : screen;
}

pipe_screen *drivers_create_screen(const char *driver, const char *device)
{
    return wrap_in_model(create_driver(driver), device);
}

pipe_screen *target_create_screen(void)
{
    return drivers_create_screen(settings_get()->driver, settings_get()->device);
}

pipe_screen *target_create_gpu_screen(int gpu)
{
    return wrap_in_model(vulkan_screen_create_on(gpu), settings_get()->device);
}
