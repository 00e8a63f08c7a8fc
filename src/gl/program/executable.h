/*
 * An executable is what one successful glLinkProgram made: the linked stages, and the current values of their uniforms.
 *
 * Its program holds one reference, and so does each context that draws with it, so a program may be linked again or
 * deleted while in use. Only src/gl/program writes to it, `translation` aside. A reader in any context learns of a
 * change by comparing a version with the one that it last saw.
 */
#pragma once

#include "compiler/link/link.h"
#include "pipe/state.h"
#include "util/refcount.h"

typedef struct gl_executable_stage {
    /* The first `uniform_size` bytes of constant buffer 0, always current. State uniforms belong to each context. */
    uint8_t *constants;
    atomic_uint constants_version;
    /* The GL texture unit behind each of the linked stage's samplers. */
    uint8_t texture_units[LINK_MAX_SAMPLERS];
    /* And the GL image unit behind each of its images. */
    uint8_t image_units[LINK_MAX_IMAGES];
} gl_executable_stage;

typedef struct gl_executable {
    const linked_program *linked;
    /* The exact value of every uniform. See linked_uniform's `first_word`. */
    uint32_t *words;
    gl_executable_stage stages[STAGE_COUNT];
    /* The binding point of each of `linked->blocks`, and of `linked->storage_blocks`. */
    uint32_t *block_bindings;
    uint32_t *storage_bindings;
    /* Changes with any unit or binding point. */
    atomic_uint bindings_version;
    /* Samplers of different targets name one texture unit, so a draw raises GL_INVALID_OPERATION (GL 4.6, 7.10). */
    bool has_sampler_conflict;
    /* How many texture units there are for a sampler to name. */
    uint32_t texture_unit_count;
    /* For its last stage before the rasteriser; NULL if the program records nothing. */
    const pipe_stream_layout *stream_layout;
    /* A bit for each stage that has subroutine uniforms. */
    uint32_t subroutine_stages;
    /* For messages. */
    uint32_t program_name;
    /* NULL until an application asks for it. It is freed with the executable. */
    _Atomic(struct gl_program_binary *) binary;

    /* The state tracker's shaders and variants. The function, once set, is called when the last reference goes. */
    _Atomic(struct st_program *) translation;
    void (*destroy_translation)(struct st_program *translation);

    /* NULL unless uniforms are being traced. */
    struct traced_executable *trace;
    refcount references;
    arena pool;
} gl_executable;

/* An empty one, with an arena to link into; or NULL when out of memory. */
gl_executable *gl_executable_create(void);
/* Gives it a program that lives in its arena, with the uniforms at their initial values. It runs under a guard. */
void gl_executable_load(gl_executable *executable, const linked_program *linked, uint32_t texture_unit_count);

/* Both take NULL. */
gl_executable *gl_executable_acquire(gl_executable *executable);
void gl_executable_release(gl_executable *executable);

/* Makes `*owner` hold `executable` in place of what it held. Either may be NULL. */
static inline void gl_executable_assign(gl_executable **owner, gl_executable *executable)
{
    gl_executable *replaced = *owner;
    if (replaced != executable) {
        *owner = gl_executable_acquire(executable);
        gl_executable_release(replaced);
    }
}

/* The last of these stages before the rasteriser. Fixed function stands in for a vertex shader. */
static inline shader_stage gl_last_vertex_stage_of(uint32_t stage_mask)
{
    if (stage_mask & BIT(STAGE_GEOMETRY))
        return STAGE_GEOMETRY;
    return stage_mask & BIT(STAGE_TESS_EVALUATION) ? STAGE_TESS_EVALUATION : STAGE_VERTEX;
}

/* The binding point behind one of a stage's storage buffers: of atomic counter buffers if it holds counters. */
static inline uint32_t gl_storage_binding_point(const gl_executable *executable, const linked_storage_buffer *buffer)
{
    return buffer->holds_counters ? executable->linked->atomic_buffers.items[buffer->index].binding
                                  : executable->storage_bindings[buffer->index];
}

static inline bool gl_executable_has_stage(const gl_executable *executable, shader_stage stage)
{
    return executable && executable->linked->stage_mask & BIT(stage);
}

static inline unsigned gl_executable_constants_version(const gl_executable *executable, shader_stage stage)
{
    return atomic_load_explicit(&executable->stages[stage].constants_version, memory_order_relaxed);
}

static inline unsigned gl_executable_bindings_version(const gl_executable *executable)
{
    return atomic_load_explicit(&executable->bindings_version, memory_order_relaxed);
}

/* Applications order their own changes to a shared program (GL 4.6, 5.3), so this needs no locked instruction. */
static inline void gl_version_advance(atomic_uint *version)
{
    atomic_store_explicit(version, atomic_load_explicit(version, memory_order_relaxed) + 1, memory_order_relaxed);
}
