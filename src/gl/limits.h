/* The sizes of the context's arrays. A device's caps may offer less. */
#pragma once

#include "pipe/state.h"

#define MAX_VERTEX_ATTRIBUTES 16
#define MAX_VERTEX_STRIDE 2048
#define MAX_VERTEX_RELATIVE_OFFSET 2047
#define MAX_TEXTURE_COORDINATE_SETS 8
#define MAX_DRAW_BUFFERS PIPE_MAX_COLOR_TARGETS
#define MAX_VIEWPORTS PIPE_MAX_VIEWPORTS
#define MAX_UNIFORM_BUFFER_BINDINGS 84
#define MAX_STORAGE_BUFFER_BINDINGS 96
#define MAX_ATOMIC_COUNTER_BUFFER_BINDINGS 16
#define MAX_IMAGE_UNITS 32
#define MAX_PATCH_VERTICES PIPE_MAX_PATCH_VERTICES
#define MAP_BUFFER_ALIGNMENT 64
#define MAX_FEEDBACK_BUFFERS PIPE_MAX_STREAM_TARGETS
/* In one buffer. It is what a stage can write, and programs take it for a promise of that. */
#define MAX_FEEDBACK_COMPONENTS 128
#define MAX_LABEL_LENGTH 256
