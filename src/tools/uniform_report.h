/* What `eka uniforms` says of a program. It is built once as JSON, from which the tables for people are printed. */
#pragma once

#include <jansson.h>

#include "compiler/link/link.h"

/* docs/uniform-debugging.md lists the keys. */
json_t *uniform_report_build(const linked_program *program);

/* It runs under a guard. */
void uniform_report_print(arena *pool, json_t *report);
