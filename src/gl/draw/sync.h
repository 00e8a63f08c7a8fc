/* Sync objects. A GLsync is a name in a table, not an address, so a bad one is caught like any other. */
#pragma once

#include "gl/object.h"

/* NULL comes with GL_INVALID_VALUE. */
gl_object *gl_sync_lookup(gl_context *ctx, const void *handle);
