/* What the files of this folder, and its entry points, share about attachments. False and 0 come with an error. */
#pragma once

#include "gl/framebuffer/framebuffer.h"

/* GL has this many enums from GL_COLOR_ATTACHMENT0 on, however many attachments there are. */
#define COLOR_ATTACHMENT_NAMES 32

static inline const gl_object *gl_attachment_object(const gl_attachment *attachment)
{
    return attachment->texture ? (const gl_object *)attachment->texture : (const gl_object *)attachment->renderbuffer;
}

bool gl_attachments_equal(const gl_attachment *a, const gl_attachment *b);

/* Also the number of draw buffers. */
unsigned gl_color_attachment_count(const gl_context *ctx);

/* The points, as bits, that an enum such as GL_DEPTH_STENCIL_ATTACHMENT names in a framebuffer object. */
uint32_t gl_check_attachment_points(gl_context *ctx, GLenum name);

bool gl_check_renderbuffer_target(gl_context *ctx, GLenum target);

/* glFramebufferTexture1D, 2D and 3D. */
void gl_attach_texture_image(gl_context *ctx, unsigned dimensions, GLenum target, GLenum attachment, GLenum textarget,
                             GLuint texture, GLint level, GLint layer);

/* glBlitFramebuffer, and glInvalidateFramebuffer with its kin. */
void gl_blit_rect(gl_context *ctx, const pipe_rect *source, const pipe_rect *destination, GLbitfield mask,
                  GLenum filter);
void gl_invalidate_attachments(gl_context *ctx, GLenum target, GLsizei count, const GLenum *attachments,
                               const pipe_box *region);

/* GL_RED_BITS and its kin, of the draw framebuffer; and GL_ACCUM_RED_BITS and its kin. */
unsigned gl_framebuffer_bits(gl_context *ctx, gl_component component);
unsigned gl_accumulation_bits(const gl_context *ctx, gl_component component);

bool gl_framebuffer_is_double_buffered(const gl_context *ctx);
bool gl_framebuffer_is_srgb(gl_context *ctx);

/* EXT_packed_float's GL_RGBA_SIGNED_COMPONENTS_EXT. */
struct gl_value;
void gl_list_signed_components(gl_context *ctx, struct gl_value *value);
