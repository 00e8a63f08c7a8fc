/* Messages for the person who runs the program. Each is one line on stderr that begins with "eka: ". */
#pragma once

#include "util/macros.h"

void log_message(const char *format, ...) PRINTF_LIKE(1, 2);
