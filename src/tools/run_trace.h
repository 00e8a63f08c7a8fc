/* The options of `eka run` that debug uniforms. They become the settings that the program's copy of Eka reads. */
#pragma once

#include "tools/command.h"

extern const struct argp_child trace_options_parser;

/*
 * Returns true where the caller should go on to become the program. With --fail-on-warning that is in a child, and the
 * parent gets false and the exit status once the child has ended.
 */
bool watch_for_warnings(int *status);
