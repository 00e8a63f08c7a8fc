/* Keeps the results of slow links in the disk cache. */
#pragma once

#include "compiler/link/link.h"

/* As link_program(), with the same result. `source_size` is that of all the shaders' texts or modules, in bytes. */
link_result gl_link_with_cache(arena *pool, const link_request *request, size_t source_size);

/* Reads the value of one entry. The result has no program if the value is damaged. */
link_result gl_read_cached_link(arena *pool, const char *value, size_t size, const link_options *options);
