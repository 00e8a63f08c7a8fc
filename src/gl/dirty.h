/* The groups of GL state that the state tracker translates. Whoever changes state sets its bits in ctx->dirty. */
#pragma once

#include "util/macros.h"

typedef uint64_t gl_dirty;

#define DIRTY_BLEND BIT64(0)
#define DIRTY_DEPTH_STENCIL BIT64(1)
/* All of gl_raster_state, and whether the scissor test is on. */
#define DIRTY_RASTERIZER BIT64(2)
/* Viewports, depth ranges and scissor boxes. */
#define DIRTY_VIEWPORT BIT64(3)
/* The blend colour, stencil references, the sample mask and the default tessellation levels. */
#define DIRTY_DYNAMIC BIT64(4)
/* The draw framebuffer: its binding, attachments, size, draw buffers or sRGB encoding. */
#define DIRTY_FRAMEBUFFER BIT64(5)
/* Which arrays are enabled, and their formats. */
#define DIRTY_VERTEX_LAYOUT BIT64(6)
/* Where the arrays lie. */
#define DIRTY_VERTEX_BUFFERS BIT64(7)
#define DIRTY_CURRENT_ATTRIBUTES BIT64(8)
/* Another program is in use, or the one in use was linked again. */
#define DIRTY_PROGRAM BIT64(9)
/* A fixed-function value that shaders read as a constant, such as the depth range or the point size. */
#define DIRTY_STATE_UNIFORMS BIT64(10)
/* Uniform buffer bindings, their storage, or a block's binding point. */
#define DIRTY_UNIFORM_BUFFERS BIT64(11)
/* Texture or sampler bindings, images or parameters, or the unit that a sampler uniform names. */
#define DIRTY_TEXTURES BIT64(12)
/* The draw's primitives changed between points, lines and triangles. */
#define DIRTY_PRIMITIVE_CLASS BIT64(13)
/* st_update_shaders() sets this when what it tells the rest of the state tracker changed. */
#define DIRTY_SHADER_INTERFACE BIT64(14)
#define DIRTY_TRANSFORM_FEEDBACK BIT64(15)
/* Storage and atomic counter buffer bindings, or their storage. */
#define DIRTY_STORAGE_BUFFERS BIT64(16)
/* Image unit bindings, their textures' storage, or the unit that an image uniform names. */
#define DIRTY_IMAGES BIT64(17)
/* The context's choice of subroutines. */
#define DIRTY_SUBROUTINES BIT64(19)

/* Fixed-function values that change often have bits of their own, in place of DIRTY_STATE_UNIFORMS. */
#define DIRTY_MODELVIEW BIT64(32)
#define DIRTY_PROJECTION BIT64(33)
/* Texture and program matrices. */
#define DIRTY_OTHER_MATRICES BIT64(34)
#define DIRTY_LIGHTS BIT64(35)
#define DIRTY_MATERIAL BIT64(36)
/* Fixed-function state that decides what code the stages before the rasteriser run, or the fragment stage. */
#define DIRTY_VERTEX_KEY BIT64(37)
#define DIRTY_FRAGMENT_KEY BIT64(38)
/* The environment or local parameters of assembly programs. */
#define DIRTY_ARB_PARAMETERS BIT64(48)

#define DIRTY_ALL UINT64_MAX
