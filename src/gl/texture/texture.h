/*
 * Texture and sampler objects. Contexts share them.
 *
 * An image goes into its texture's resource if it fits there, and otherwise into one of its own. Before a draw, the
 * levels that can be sampled are gathered into one resource. So levels may be specified in any order, and each is
 * copied at most once.
 */
#pragma once

#include "compiler/types/type.h"
#include "gl/context.h"
#include "gl/texture/image.h"
#include "gl/texture/parameters.h"

#define CUBE_FACES 6

typedef struct gl_target_info {
    GLenum name;
    GLenum proxy_name;
    pipe_target resource_target;
    /* Those of the calls that specify its images, and those that have a border and shrink from level to level. */
    uint8_t dimensions;
    uint8_t spatial_dimensions;
    bool has_mipmaps;
    bool is_multisample;
} gl_target_info;

extern const gl_target_info gl_texture_targets[TEXTURE_TARGET_COUNT];

static inline bool gl_target_is_array(gl_texture_target target)
{
    return gl_texture_targets[target].dimensions > gl_texture_targets[target].spatial_dimensions;
}

/* A cube's faces and a 3D texture's slices count. */
static inline bool gl_target_has_layers(gl_texture_target target)
{
    return gl_target_is_array(target) || target == TEXTURE_3D || target == TEXTURE_CUBE;
}

/* What follows from a texture's images and its range of levels. */
typedef struct gl_texture_levels {
    /* The base level, and the last level that is consistent with it if all up to there are, else the base again. */
    unsigned first;
    unsigned last;
    /* Whether it can be sampled without mipmaps, and with them. */
    bool is_base_complete;
    bool is_mipmap_complete;
} gl_texture_levels;

/* The levels and layers of its resource that an immutable texture has. */
typedef struct gl_view_range {
    uint32_t first_level;
    uint32_t levels;
    uint32_t first_layer;
    uint32_t layers;
} gl_view_range;

/* The bindless handles of a texture or a sampler. */
typedef struct gl_handle_list {
    gl_handle *first;
    /* It has had one. */
    bool is_frozen;
} gl_handle_list;

struct gl_texture {
    gl_object object;
    gl_texture_target target;
    gl_texture_parameters parameters;
    /* 0 unless the texture is immutable. */
    unsigned immutable_levels;
    gl_view_range range;
    /* Of a view: the texture that it was made from. */
    gl_texture *original;
    /* PIPE_MAX_LEVELS for each face. NULL until the texture has a target. */
    gl_image *images;

    /* Its level 0 is the texture's `resource_level`. */
    pipe_resource *resource;
    unsigned resource_level;

    /* Of a buffer texture. Its first image has the format. */
    gl_buffer_binding buffer;
    gl_handle_list handles;

    /* No other texture or sampler has had this value, nor has this one in another state. */
    uint64_t stamp;

    /* Several contexts may read a texture at once, so this guards what a draw changes: where images live, and the rest.
     */
    pthread_mutex_t lock;
    atomic_bool are_levels_known;
    gl_texture_levels levels;
    bool is_gathered;
    gl_cached_view view;
};

struct gl_sampler {
    gl_object object;
    gl_sampling sampling;
    gl_handle_list handles;
    uint64_t stamp;
};

extern const gl_object_class gl_texture_class;
extern const gl_object_class gl_sampler_class;

uint64_t gl_texture_new_stamp(void);

/* GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS; or in ES 1, the fixed-function units. */
unsigned gl_texture_unit_count(const gl_context *ctx);

/* TEXTURE_TARGET_COUNT if the context has no target of that name. */
gl_texture_target gl_texture_target_find(const gl_context *ctx, GLenum name);
gl_texture_target gl_texture_target_of_shape(sampler_shape shape);

/* The greatest width of a target's level 0, and how many levels it may have. */
uint32_t gl_texture_max_size(const gl_context *ctx, gl_texture_target target);
unsigned gl_texture_max_levels(const gl_context *ctx, gl_texture_target target);

static inline unsigned gl_texture_face_count(const gl_texture *texture)
{
    return texture->target == TEXTURE_CUBE ? CUBE_FACES : 1;
}

static inline gl_image *gl_texture_image(const gl_texture *texture, unsigned face, unsigned level)
{
    return &texture->images[face * PIPE_MAX_LEVELS + level];
}

/* Never NULL. */
static inline gl_texture *gl_texture_bound(const gl_context *ctx, unsigned unit, gl_texture_target target)
{
    gl_texture *texture = ctx->textures.units[unit].bound[target];
    return texture ? texture : ctx->textures.defaults[target];
}

/* The active unit's texture, for the calls that set and get parameters. NULL comes with GL_INVALID_ENUM. */
gl_texture *gl_texture_of_target(gl_context *ctx, GLenum target);

/* For calls that name a texture: one that has a target, or also parameters. NULL comes with GL_INVALID_OPERATION. */
gl_texture *gl_texture_lookup(gl_context *ctx, GLuint name);
gl_texture *gl_texture_lookup_with_parameters(gl_context *ctx, GLuint name);

/* Gives a texture its target, unless it has one. False comes with an error. */
bool gl_texture_adopt_target(gl_context *ctx, gl_texture *texture, gl_texture_target target);

/* Binds a texture of that target. NULL or the default texture unbinds. */
void gl_texture_bind(gl_context *ctx, unsigned unit, gl_texture_target target, gl_texture *texture);

/* Notes that a texture or a sampler was bound to a unit. */
void gl_texture_unit_rebound(gl_context *ctx, unsigned unit, bool is_other_object);

/* A texture that has this target and no name. NULL comes with an error. */
gl_texture *gl_texture_create_unnamed(gl_context *ctx, gl_texture_target target);

/* To be called after any change to a texture's parameters or to the shape of its images. */
void gl_texture_changed(gl_context *ctx, gl_texture *texture);

/* The parameters that a unit samples its texture with. */
static inline const gl_sampling *gl_texture_sampling(const gl_context *ctx, unsigned unit, const gl_texture *texture)
{
    const gl_sampler *sampler = ctx->textures.units[unit].sampler;
    return sampler ? &sampler->sampling : &texture->parameters.sampling;
}

/* completeness.c. DIRTY_TEXTURES is set whenever the results for a bound texture may change. */

const gl_texture_levels *gl_texture_get_levels(gl_texture *texture);

/* The level that GL_TEXTURE_BASE_LEVEL selects, which may not exist. */
unsigned gl_texture_base_level(const gl_texture *texture);
/* Of a texture whose base level exists: the last level that mipmapping would need. */
unsigned gl_texture_top_level(const gl_texture *texture);

/* Whether all faces of a level are specified, and alike. */
bool gl_texture_level_is_uniform(const gl_texture *texture, unsigned level);

/* The levels from an image down to a single texel. */
unsigned gl_texture_chain_length(gl_texture_target target, const gl_image_shape *shape);

/* The shape of the image that is `steps` levels smaller. */
gl_image_shape gl_texture_minify(const gl_texture *texture, const gl_image_shape *shape, unsigned steps);

bool gl_texture_is_complete(const gl_context *ctx, gl_texture *texture, const gl_sampling *sampling);

/* The texture that a unit samples for a target, or NULL if it is not complete. */
gl_texture *gl_texture_sampled(const gl_context *ctx, unsigned unit, gl_texture_target target);

/* Of a complete texture: its base internal format, which for depth is GL_DEPTH_TEXTURE_MODE; and whether it compares.
 */
GLenum gl_texture_sampled_base(const gl_texture *texture);
bool gl_texture_compares(const gl_context *ctx, unsigned unit, const gl_texture *texture);
bool gl_sampling_compares(const gl_sampling *sampling, const gl_texture *texture);
bool gl_texture_reads_stencil(const gl_texture *texture);

/* storage.c. False comes with GL_OUT_OF_MEMORY. */

/* Gives an image a shape, and somewhere to live. */
bool gl_texture_define_image(gl_context *ctx, gl_texture *texture, unsigned face, unsigned level,
                             const gl_image_shape *shape);

/* Replaces all images with `levels` levels of which the first has this shape. A proxy gets no resource. */
bool gl_texture_define_storage(gl_context *ctx, gl_texture *texture, const gl_image_shape *shape, unsigned levels,
                               bool is_proxy);

/* Puts the levels from `first` to `last` into one resource. Those that `first` does not predict are specified anew. */
bool gl_texture_gather(gl_context *ctx, gl_texture *texture, unsigned first, unsigned last);
bool gl_texture_gather_locked(gl_context *ctx, gl_texture *texture, unsigned first, unsigned last);

/* mipmap.c. To be called when a level's texels were specified: it obeys GL_GENERATE_MIPMAP. */
void gl_texture_level_written(gl_context *ctx, gl_texture *texture, unsigned level);

/* glGenerateMipmap. It takes NULL, when looking for the texture has raised an error. */
void gl_texture_generate_mipmaps(gl_context *ctx, gl_texture *texture);

/* buffer_texture.c. glTexBuffer, and with a size glTexBufferRange. It takes NULL too. */
void gl_texture_attach_buffer(gl_context *ctx, gl_texture *texture, GLenum internal_format, GLuint buffer,
                              GLintptr offset, const GLsizeiptr *size);
/* The bound buffer texture. NULL comes with GL_INVALID_ENUM. */
gl_texture *gl_buffer_texture_of_target(gl_context *ctx, GLenum target);

bool gl_format_suits_buffers(const gl_context *ctx, const gl_internal_format *format);

/* How a buffer texture's texels lie in its buffer. */
pixel_format gl_texture_buffer_format(const gl_texture *texture);

/* How many texels a buffer texture has. */
uint32_t gl_texture_buffer_texels(const gl_context *ctx, const gl_texture *texture);
