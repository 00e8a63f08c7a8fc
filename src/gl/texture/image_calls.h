/* The functions behind the 1D, 2D and 3D forms of each call. A box is as the API gives it, with 1 for a missing size.
 */
#pragma once

#include "gl/texture/target.h"

/* The arguments that select an image, or a box of one. */
typedef struct gl_image_call {
    unsigned dimensions;
    GLenum target;
    GLint level;
    pipe_box box;
} gl_image_call;

void gl_tex_image(gl_context *ctx, const gl_image_call *call, GLenum internal_format, GLint border, GLenum format,
                  GLenum type, const void *pixels);
void gl_tex_sub_image(gl_context *ctx, const gl_image_call *call, GLenum format, GLenum type, const void *pixels);

void gl_compressed_tex_image(gl_context *ctx, const gl_image_call *call, GLenum internal_format, GLint border,
                             GLsizei size, const void *blocks);
void gl_compressed_tex_sub_image(gl_context *ctx, const gl_image_call *call, GLenum format, GLsizei size,
                                 const void *blocks);
/* OES_compressed_paletted_texture. */
void gl_paletted_tex_image(gl_context *ctx, const gl_image_call *call, GLenum internal_format, GLint border,
                           GLsizei size, const void *data);

void gl_copy_tex_image(gl_context *ctx, const gl_image_call *call, GLenum internal_format, GLint border, GLint x,
                       GLint y);
void gl_copy_tex_sub_image(gl_context *ctx, const gl_image_call *call, GLint x, GLint y);

void gl_tex_storage(gl_context *ctx, const gl_image_call *call, GLenum internal_format, GLsizei levels);
void gl_tex_image_multisample(gl_context *ctx, const gl_image_call *call, GLenum internal_format, GLsizei samples,
                              bool has_fixed_locations, bool is_immutable);

void gl_get_texels(gl_context *ctx, GLenum target, GLint level, GLenum format, GLenum type, int64_t capacity,
                   void *pixels);
void gl_get_blocks(gl_context *ctx, GLenum target, GLint level, int64_t capacity, void *blocks);
void gl_get_level_parameter(gl_context *ctx, GLenum target, GLint level, GLenum name, GLenum type, void *values);
