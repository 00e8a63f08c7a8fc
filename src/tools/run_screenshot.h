/* `eka run --screenshot`: runs the program until it has drawn a frame, and saves that as a PNG file. */
#pragma once

#include <argp.h>
#include <stdbool.h>

extern const struct argp_child screenshot_options_parser;

/*
 * Returns true in the process that is to become the program. If a screenshot was asked for, that is a child, and the
 * parent returns false with its exit status once it has the frame or the program has ended.
 */
bool watch_for_screenshot(int *status);
