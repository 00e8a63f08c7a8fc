/* The checks that calls on texture images share. False and NULL come with an error. */
#pragma once

#include "gl/pixel/client_image.h"
#include "gl/texture/texture.h"

/* Of one level. With its mipmaps, a texture then stays within signed 32-bit offsets. */
#define MAX_TEXTURE_BYTES (UINT64_C(1) << 30)

/* The arguments that select an image, or a box of one. */
typedef struct gl_image_call {
    unsigned dimensions;
    GLenum target;
    GLint level;
    pipe_box box;
    /* NULL for the bound one. With a cube's own target, a call that takes 3 dimensions or none addresses its faces. */
    gl_texture *texture;
} gl_image_call;

/* What the target argument of a call selects. */
typedef struct gl_image_target {
    gl_texture_target target;
    unsigned face;
    /* 1, unless a call addresses several faces of a named cube. */
    unsigned face_count;
    bool is_proxy;
    gl_texture *texture;
} gl_image_target;

/* The targets that a call accepts. */
typedef enum gl_target_flag {
    TARGET_SINGLE_SAMPLE = BIT(0),
    TARGET_MULTISAMPLE = BIT(1),
    TARGET_BUFFER = BIT(2),
    TARGET_PROXY = BIT(3),
    /* GL_TEXTURE_CUBE_MAP, in place of its faces. */
    TARGET_WHOLE_CUBE = BIT(4),
    /* A named cube, whose faces are the layers of the call's box. */
    TARGET_CUBE_LAYERS = BIT(5),
} gl_target_flag;

/* A call of 0 dimensions accepts any, and has no box. */
bool gl_check_image_target(gl_context *ctx, const gl_image_call *call, unsigned accepted, gl_image_target *found);

/* A call's box within each image that it addresses. */
pipe_box gl_call_box(const gl_image_target *place, const gl_image_call *call);

bool gl_check_level(gl_context *ctx, gl_texture_target target, GLint level);
bool gl_check_box_size(gl_context *ctx, const pipe_box *box);
bool gl_box_is_within(const pipe_box *box, const pipe_box *whole);
bool gl_check_box_within(gl_context *ctx, const pipe_box *box, const pipe_box *whole);

/* The API counts a 1D array's layers as rows, and Eka as depth. This converts either way. Other boxes are Eka's. */
pipe_box gl_box_from_api(gl_texture_target target, const pipe_box *box);

pipe_box gl_box_with_border(gl_texture_target target, const gl_image_shape *shape);

/* How the texels of a box lie in the program's memory. */
gl_client_image gl_lay_out_texels(const gl_pixel_store *store, const gl_client_format *format,
                                  const gl_image_target *place, const pipe_box *box);

/* The image of which a call is to change a box. */
gl_image *gl_check_sub_image(gl_context *ctx, const gl_image_target *place, GLint level, const pipe_box *box);

/* GL_NO_ERROR if a target can have images of the format. */
GLenum gl_format_target_error(const gl_context *ctx, gl_texture_target target, const gl_internal_format *format);

/* Checks all but the limits on size, and adds the size and the border to a shape that has its format. */
bool gl_check_new_image(gl_context *ctx, const gl_image_target *place, GLint level, const pipe_box *size, GLint border,
                        gl_image_shape *shape);

/* The limits on size, which for a proxy are no error. */
bool gl_shape_is_possible(const gl_context *ctx, gl_texture_target target, unsigned level, const gl_image_shape *shape);
bool gl_check_shape_is_possible(gl_context *ctx, gl_texture_target target, unsigned level, const gl_image_shape *shape);

/* Defines a checked image. Returns whether there is now one to fill, which for a proxy there never is. */
bool gl_specify_image(gl_context *ctx, const gl_image_target *place, unsigned level, const gl_image_shape *shape);

/* An internal format that texels can be given for, or NULL. It raises no error. */
const gl_internal_format *gl_find_texture_format(const gl_context *ctx, GLenum name);

/* Whether client pixels of a kind convert to and from an internal format. Raises GL_INVALID_OPERATION if not. */
bool gl_check_pixel_kind(gl_context *ctx, const gl_internal_format *format, gl_pixel_kind kind);

/* Whether texels can be compressed to the format, if it is a compressed one. Raises GL_INVALID_OPERATION if not. */
bool gl_check_can_encode(gl_context *ctx, const gl_internal_format *format);

/* Whether an image has compressed blocks. Raises GL_INVALID_OPERATION if not. */
bool gl_check_is_compressed(gl_context *ctx, const gl_image_shape *shape, bool is_proxy);
