/*
 * OSMesa: OpenGL that draws into the program's own memory, with no window system. Link with -lOSMesa, which also
 * exports the GL functions. The names and numbers are those of the interface that Mesa defined.
 */
#ifndef EKA_OSMESA_H
#define EKA_OSMESA_H

#include <GL/gl.h>

#ifdef __cplusplus
extern "C" {
#endif

#define OSMESA_MAJOR_VERSION 11
#define OSMESA_MINOR_VERSION 2
#define OSMESA_PATCH_VERSION 0

/* The order of a pixel's channels in memory. Colour indices are not offered. */
#define OSMESA_COLOR_INDEX GL_COLOR_INDEX
#define OSMESA_RGBA GL_RGBA
#define OSMESA_RGB GL_RGB
#define OSMESA_BGRA 0x1
#define OSMESA_ARGB 0x2
#define OSMESA_BGR 0x4
#define OSMESA_RGB_565 0x5

/* For OSMesaPixelStore and OSMesaGetIntegerv. */
#define OSMESA_ROW_LENGTH 0x10
#define OSMESA_Y_UP 0x11

/* For OSMesaGetIntegerv. */
#define OSMESA_WIDTH 0x20
#define OSMESA_HEIGHT 0x21
#define OSMESA_FORMAT 0x22
#define OSMESA_TYPE 0x23
#define OSMESA_MAX_WIDTH 0x24
#define OSMESA_MAX_HEIGHT 0x25

/* For OSMesaCreateContextAttribs, which also takes OSMESA_FORMAT. */
#define OSMESA_DEPTH_BITS 0x30
#define OSMESA_STENCIL_BITS 0x31
#define OSMESA_ACCUM_BITS 0x32
#define OSMESA_PROFILE 0x33
#define OSMESA_CORE_PROFILE 0x34
#define OSMESA_COMPAT_PROFILE 0x35
#define OSMESA_CONTEXT_MAJOR_VERSION 0x36
#define OSMESA_CONTEXT_MINOR_VERSION 0x37

typedef struct osmesa_context *OSMesaContext;
typedef void (*OSMESAproc)(void);

/* These return NULL on failure. `attributes` holds pairs, and ends with 0. */
extern OSMesaContext OSMesaCreateContext(GLenum format, OSMesaContext share);
extern OSMesaContext OSMesaCreateContextExt(GLenum format, GLint depth_bits, GLint stencil_bits, GLint accum_bits,
                                            OSMesaContext share);
extern OSMesaContext OSMesaCreateContextAttribs(const int *attributes, OSMesaContext share);
extern void OSMesaDestroyContext(OSMesaContext context);

/*
 * `buffer` gets the picture at each glFlush and glFinish. `type` is GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT or GL_FLOAT; or
 * GL_UNSIGNED_SHORT_5_6_5 for OSMESA_RGB_565. A NULL context and buffer release the current context.
 */
extern GLboolean OSMesaMakeCurrent(OSMesaContext context, void *buffer, GLenum type, GLsizei width, GLsizei height);
extern OSMesaContext OSMesaGetCurrentContext(void);

extern void OSMesaPixelStore(GLint name, GLint value);
extern void OSMesaGetIntegerv(GLint name, GLint *value);

/* The depth buffer is a copy, bottom row first. It is refreshed with the picture, and lasts while the size holds. */
extern GLboolean OSMesaGetDepthBuffer(OSMesaContext context, GLint *width, GLint *height, GLint *bytes_per_value,
                                      void **buffer);
extern GLboolean OSMesaGetColorBuffer(OSMesaContext context, GLint *width, GLint *height, GLint *format, void **buffer);

extern OSMESAproc OSMesaGetProcAddress(const char *name);

/* Sets GL_CLAMP_FRAGMENT_COLOR to GL_TRUE, or to GL_FIXED_ONLY. */
extern void OSMesaColorClamp(GLboolean enable);
/* Eka has no post-processing filters, so every name is unknown, and ignored. */
extern void OSMesaPostprocess(OSMesaContext context, const char *filter, unsigned enable);

#ifdef __cplusplus
}
#endif

#endif
