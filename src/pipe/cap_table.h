/* The caps by name, for `eka info` to print and for device models to set. The names are public. */
#pragma once

#include "pipe/caps.h"

typedef enum cap_kind {
    CAP_BOOLEAN,
    CAP_COUNT,
    /* A uint32_t of major * 10 + minor. */
    CAP_VERSION,
    CAP_FLOAT,
    CAP_TRUE_VALUE,
} cap_kind;

typedef struct cap_info {
    const char *name;
    cap_kind kind;
    size_t offset;
    /* For a limit: the least that any version of OpenGL can work with. */
    uint32_t minimum;
} cap_info;

/* The members of pipe_caps that a model can change, and those of pipe_stage_caps. Each table ends with a NULL name. */
extern const cap_info pipe_cap_table[];
extern const cap_info pipe_stage_cap_table[];

/* By pipe_true_value, and then NULL. */
extern const char *const pipe_true_value_names[];
