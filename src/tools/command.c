#include "tools/command.h"

#include <errno.h>
#include <stdlib.h>

#include "drivers/model/model.h"
#include "util/log.h"

enum {
    OPTION_DRIVER = 0x1000,
    OPTION_DEVICE,
};

static error_t parse_device_option(int key, char *value, UNUSED struct argp_state *state)
{
    if (key != OPTION_DRIVER && key != OPTION_DEVICE)
        return ARGP_ERR_UNKNOWN;

    /* A program may change its folder before it makes a context. */
    char *path = key == OPTION_DEVICE && model_is_path(value) ? realpath(value, NULL) : NULL;
    error_t error = setenv(key == OPTION_DRIVER ? "EKA_DRIVER" : "EKA_DEVICE", path ? path : value, true) ? errno : 0;
    free(path);
    return error;
}

static const struct argp device_parser = {
    .options =
        (const struct argp_option[]){
            {"driver", OPTION_DRIVER, "NAME", 0, "The driver that renders: cpu (the default) or vulkan", 0},
            {"device", OPTION_DEVICE, "NAME", 0, "Behave like this GPU: a name from `eka info`, or a model's file", 0},
            {0},
        },
    .parser = parse_device_option,
};

const struct argp_child device_options[] = {{.argp = &device_parser}, {0}};

char *read_file(const char *path, size_t *length)
{
    char *text = NULL;
    FILE *file = fopen(path, "rb");
    FILE *memory = file ? open_memstream(&text, length) : NULL;
    char block[4096];
    for (size_t size; memory && (size = fread(block, 1, sizeof(block), file));)
        fwrite(block, 1, size, memory);

    bool failed = !memory || ferror(file) || ferror(memory);
    if (failed)
        log_message("cannot read %s: %s", path, strerror(errno));
    if (memory)
        fclose(memory);
    if (file)
        fclose(file);
    if (!failed)
        return text;
    free(text);
    return NULL;
}

bool run_guarded(void (*work)(void *data), void *data, arena *pool)
{
    const char *failure = arena_guard(work, data);
    if (failure)
        log_message("%s", failure);
    arena_release(pool);
    return !failure;
}

shader_stage stage_of_path(const char *path)
{
    static const struct {
        const char *extension;
        shader_stage stage;
    } extensions[] = {
        {".vert", STAGE_VERTEX},          {".vs", STAGE_VERTEX},
        {".vsh", STAGE_VERTEX},           {".geom", STAGE_GEOMETRY},
        {".gs", STAGE_GEOMETRY},          {".gsh", STAGE_GEOMETRY},
        {".frag", STAGE_FRAGMENT},        {".fs", STAGE_FRAGMENT},
        {".fsh", STAGE_FRAGMENT},         {".tesc", STAGE_TESS_CONTROL},
        {".tese", STAGE_TESS_EVALUATION}, {".comp", STAGE_COMPUTE},
    };

    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < ARRAY_SIZE(extensions); i++) {
        if (strcasecmp(extension, extensions[i].extension) == 0)
            return extensions[i].stage;
    }
    return STAGE_COUNT;
}
