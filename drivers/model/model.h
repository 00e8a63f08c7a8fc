/*
 * A device model gives a driver the caps of a class of GPU, so that a program meets that GPU's limits and precision.
 * docs/devices.md describes the files. A function here that fails has said why on stderr.
 */
#pragma once

#include <stdio.h>

#include "pipe/screen.h"

/* Raised when a file of the old format would be misread. Files of every earlier format still open. */
#define MODEL_FORMAT_VERSION 1

typedef struct device_model {
    char name[64];
    char summary[160];
    pipe_caps caps;
} device_model;

typedef struct builtin_model {
    const char *name;
    const char *text;
} builtin_model;

/* The files of drivers/model/devices, and then a NULL name. */
extern const builtin_model builtin_models[];

/* Reads a model's XML from a stream that messages call `origin`. Caps that it leaves out are the driver's. */
bool model_parse(FILE *stream, const char *origin, const pipe_caps *driver_caps, device_model *model);

/* Whether a device is named by its file. */
bool model_is_path(const char *device);

/* `device` is a file's path, or the name of a model in the user's folder or of a built-in one. */
bool model_load(const char *device, const pipe_caps *driver_caps, device_model *model);

/* Visits the names of the built-in models, and then of the user's. */
void model_list(void (*visit)(const char *name, void *data), void *data);

/* It owns `driver`, even when it fails. */
pipe_screen *model_screen_create(pipe_screen *driver, const char *device);
