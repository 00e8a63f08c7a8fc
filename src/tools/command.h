/* The subcommands of `eka`. Each has a file of its own, and a row in main.c. */
#pragma once

#include <argp.h>

#include "pipe/screen.h"

/* As with diff and grep: 1 says that the input is at fault, and 2 that the command could not do its work. */
#define EXIT_TROUBLE 2

/* `arguments[0]` is "eka NAME". Each returns the exit status. */
int run_main(int count, char **arguments);
int info_main(int count, char **arguments);
int compile_main(int count, char **arguments);
int uniforms_main(int count, char **arguments);

/* --driver and --device, as children for a subcommand's parser. They set EKA_DRIVER and EKA_DEVICE. */
extern const struct argp_child device_options[];

/* Reads a whole file, and terminates it. The caller frees it. Returns NULL after saying why. */
char *read_file(const char *path, size_t *length);

/* Runs work that allocates in `pool`, and then frees that. Returns false, after saying why, if it was abandoned. */
bool run_guarded(void (*work)(void *data), void *data, arena *pool);

/* The stage that a file's extension names, or STAGE_COUNT. */
shader_stage stage_of_path(const char *path);
