/* Finds device models by name. */
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>

#include "drivers/model/model.h"
#include "util/log.h"

#define MODEL_EXTENSION ".xml"

/* A file in the user's folder of models, by the XDG base directory specification. The caller frees the path. */
static char *user_path(const char *name, const char *extension)
{
    const char *config = secure_getenv("XDG_CONFIG_HOME");
    bool has_config = config && *config;
    const char *base = has_config ? config : secure_getenv("HOME");
    char *path;
    if (!base || asprintf(&path, "%s%s/eka/devices/%s%s", base, has_config ? "" : "/.config", name, extension) < 0)
        return NULL;
    return path;
}

static bool has_model_extension(const char *name)
{
    const char *extension = strrchr(name, '.');
    return extension && strcmp(extension, MODEL_EXTENSION) == 0;
}

bool model_is_path(const char *device)
{
    return strchr(device, '/') || has_model_extension(device);
}

static FILE *open_builtin(const char *name)
{
    for (const builtin_model *model = builtin_models; model->name; model++) {
        if (strcmp(model->name, name) == 0)
            return fmemopen((void *)model->text, strlen(model->text), "r");
    }
    return NULL;
}

bool model_load(const char *device, const pipe_caps *driver_caps, device_model *model)
{
    bool is_path = model_is_path(device);
    char *path = is_path ? strdup(device) : user_path(device, MODEL_EXTENSION);
    const char *origin = path;
    FILE *stream = path ? fopen(path, "rbe") : NULL;
    if (!stream && !is_path) {
        origin = device;
        stream = open_builtin(device);
    }

    if (!stream && is_path)
        log_message("cannot read %s: %s", device, strerror(errno));
    else if (!stream)
        log_message("there is no device \"%s\"; `eka info` lists the devices", device);
    bool loaded = stream && model_parse(stream, origin, driver_caps, model);
    if (stream)
        fclose(stream);
    free(path);
    return loaded;
}

void model_list(void (*visit)(const char *name, void *data), void *data)
{
    for (const builtin_model *model = builtin_models; model->name; model++)
        visit(model->name, data);

    char *folder = user_path("", "");
    struct dirent **entries = NULL;
    int count = folder ? scandir(folder, &entries, NULL, alphasort) : 0;
    for (int i = 0; i < count; i++) {
        char *name = entries[i]->d_name;
        if (has_model_extension(name)) {
            *strrchr(name, '.') = '\0';
            visit(name, data);
        }
        free(entries[i]);
    }
    free(entries);
    free(folder);
}
