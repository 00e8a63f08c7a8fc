/* What the generated recording functions need, to keep the data that a command points to. A list must be open. */
#pragma once

#include "gl/legacy/display_list.h"

/* The values that a call such as glLightfv reads for a parameter; 1 for one that does not exist. */
unsigned gl_list_parameter_count(GLenum name);

/* Commands on a proxy texture run at once. */
bool gl_list_is_proxy_target(GLenum target);

/* One texel in the program's memory, as glClearTexImage takes it. */
const void *gl_list_copy_texel(gl_context *ctx, GLenum format, GLenum type, const void *texel);

/* These read as the unpack state says, from the unpack buffer if there is one. The copies last as long as the list. */
const void *gl_list_copy_image(gl_context *ctx, unsigned dimensions, pipe_box size, GLenum format, GLenum type,
                               const void *pixels);
const void *gl_list_copy_unpacked(gl_context *ctx, const void *data, int64_t size);

typedef struct gl_unpack_state {
    gl_pixel_store store;
    gl_buffer *buffer;
} gl_unpack_state;

/* For the replay of such a copy: makes the unpack state describe it, and returns what that state was. */
gl_unpack_state gl_list_unpack_copies(gl_context *ctx);
void gl_list_restore_unpack(gl_context *ctx, const gl_unpack_state *saved);
