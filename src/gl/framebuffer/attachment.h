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

/* The framebuffer of a name, where 0 is the default one of `target`. */
gl_framebuffer *gl_framebuffer_lookup(gl_context *ctx, GLuint name, GLenum target);

/* What the bound and the named form of each call share. They take NULL, when looking for the object has raised an
 * error. */
GLenum gl_framebuffer_status(gl_context *ctx, gl_framebuffer *framebuffer);
void gl_attach_renderbuffer(gl_context *ctx, gl_framebuffer *framebuffer, GLenum attachment, GLenum renderbuffertarget,
                            GLuint renderbuffer);
void gl_attach_texture(gl_context *ctx, gl_framebuffer *framebuffer, GLenum attachment, GLuint texture, GLint level);
void gl_attach_texture_layer(gl_context *ctx, gl_framebuffer *framebuffer, GLenum attachment, GLuint texture,
                             GLint level, GLint layer);
void gl_attach_texture_image(gl_context *ctx, gl_framebuffer *framebuffer, unsigned dimensions, GLenum attachment,
                             GLenum textarget, GLuint texture, GLint level, GLint layer);
void gl_get_attachment_parameter(gl_context *ctx, const gl_framebuffer *framebuffer, GLenum attachment, GLenum pname,
                                 GLint *params);
void gl_invalidate_attachments(gl_context *ctx, const gl_framebuffer *framebuffer, GLsizei count,
                               const GLenum *attachments, const pipe_box *region);
void gl_set_draw_buffer(gl_context *ctx, gl_framebuffer *framebuffer, GLenum buffer);
void gl_set_draw_buffers(gl_context *ctx, gl_framebuffer *framebuffer, GLsizei n, const GLenum *bufs);
void gl_set_read_buffer(gl_context *ctx, gl_framebuffer *framebuffer, GLenum src);
void gl_set_framebuffer_parameter(gl_context *ctx, gl_framebuffer *framebuffer, GLenum name, GLint value);
void gl_get_framebuffer_parameter(gl_context *ctx, gl_framebuffer *framebuffer, GLenum name, GLint *value);
void gl_set_renderbuffer_storage(gl_context *ctx, gl_renderbuffer *renderbuffer, GLsizei samples, GLenum internalformat,
                                 GLsizei width, GLsizei height);
void gl_get_renderbuffer_parameter(gl_context *ctx, const gl_renderbuffer *renderbuffer, GLenum pname, GLint *params);

void gl_blit_rect(gl_context *ctx, const pipe_rect *source, const pipe_rect *destination, GLbitfield mask,
                  GLenum filter);

/* Clears and blits work on what is bound, so their named forms bind for one call. No references change hands. */
typedef struct gl_borrowed_bindings {
    gl_framebuffer *read;
    gl_framebuffer *draw;
} gl_borrowed_bindings;

/* If it succeeds, the caller swaps `earlier` back in. */
bool gl_borrow_bindings(gl_context *ctx, GLuint read, GLuint draw, gl_borrowed_bindings *earlier);
void gl_swap_in_bindings(gl_context *ctx, const gl_borrowed_bindings *bindings);

/* GL_RED_BITS and its kin, of the draw framebuffer; and GL_ACCUM_RED_BITS and its kin. */
unsigned gl_framebuffer_bits(gl_context *ctx, gl_component component);
unsigned gl_accumulation_bits(const gl_context *ctx, gl_component component);

bool gl_framebuffer_is_double_buffered(const gl_context *ctx);
bool gl_framebuffer_is_srgb(gl_context *ctx);

/* EXT_packed_float's GL_RGBA_SIGNED_COMPONENTS_EXT. */
struct gl_value;
void gl_list_signed_components(gl_context *ctx, struct gl_value *value);
