/* The functions behind the 1D, 2D and 3D forms of each call. A box is as the API gives it, with 1 for a missing size.
 */
#pragma once

#include "gl/texture/target.h"

/* Makes a call address a named texture, with that texture's target. False comes with an error. */
bool gl_name_image_call(gl_context *ctx, GLuint name, gl_image_call *call);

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

void gl_get_texels(gl_context *ctx, const gl_image_call *call, GLenum format, GLenum type, int64_t capacity,
                   void *pixels);
void gl_get_blocks(gl_context *ctx, const gl_image_call *call, int64_t capacity, void *blocks);
void gl_get_level_parameter(gl_context *ctx, const gl_image_call *call, GLenum name, GLenum type, void *values);

/* Such as GL_TEXTURE_RED_SIZE or GL_TEXTURE_DEPTH_TYPE. It is negative for any other parameter. */
int64_t gl_component_parameter(const gl_internal_format *format, GLenum name);

void gl_query_internal_format(gl_context *ctx, GLenum target, GLenum internal_format, GLenum name, GLsizei capacity,
                              GLenum type, void *values);

/* What glCopyImageSubData says of each image. */
typedef struct gl_copy_operand {
    GLuint name;
    GLenum target;
    GLint level;
    GLint x;
    GLint y;
    GLint z;
} gl_copy_operand;

/* NV_copy_image may not reinterpret: it takes only images of one format. */
void gl_copy_texels(gl_context *ctx, const gl_copy_operand *source, const gl_copy_operand *destination,
                    const pipe_box *size, bool may_reinterpret);
