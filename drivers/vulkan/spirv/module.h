/* Writes a SPIR-V module, section by section. It knows nothing of NIR. All of it runs under arena_guard(). */
#pragma once

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

#include "util/array.h"
#include "util/map.h"

/* No id is 0. */
typedef uint32_t spv_id;

typedef struct spv_words {
    const uint32_t *items;
    uint32_t count;
} spv_words;

#define WORDS(...) ((spv_words){(const uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)})
#define NO_WORDS ((spv_words){0})

/* In a module's order (SPIR-V 1.5, 2.4). */
typedef enum spv_section {
    SECTION_CAPABILITIES,
    SECTION_EXTENSIONS,
    SECTION_ENTRY_POINT,
    SECTION_MODES,
    SECTION_DECORATIONS,
    SECTION_GLOBALS,
    SECTION_LOCALS,
    SECTION_CODE,
    SECTION_COUNT,
} spv_section;

typedef ARRAY_OF(uint32_t) spv_word_array;

/* It has one function, which is the entry point. */
typedef struct spv_module {
    arena *pool;
    spv_word_array sections[SECTION_COUNT];
    /* The global variables. */
    spv_word_array interface;
    /* What may be declared only once, by its words. */
    hash_map declared;
    spv_id last_id;
    spv_id glsl_instructions;
    spv_id entry_point;
} spv_module;

void spv_module_begin(spv_module *m, arena *pool, SpvMemoryModel memory_model);
/* Returns the whole module, which is in the arena. The last block must have been ended. */
spv_words spv_module_finish(spv_module *m, SpvExecutionModel model);

spv_id spv_new_id(spv_module *m);

/* These four may be asked for the same thing again and again. */
void spv_capability(spv_module *m, SpvCapability capability);
void spv_extension(spv_module *m, const char *name, SpvCapability capability);
spv_id spv_type(spv_module *m, SpvOp op, spv_words operands);
spv_id spv_constant(spv_module *m, SpvOp op, spv_id type, spv_words operands);

/* A type that equals no other, so that it can have decorations of its own. */
spv_id spv_distinct_type(spv_module *m, SpvOp op, spv_words operands);

void spv_mode(spv_module *m, SpvExecutionMode mode, spv_words operands);
void spv_decorate(spv_module *m, spv_id target, SpvDecoration decoration, spv_words operands);
void spv_decorate_member(spv_module *m, spv_id type, uint32_t member, SpvDecoration decoration, spv_words operands);

/* `initializer` may be 0. */
spv_id spv_variable(spv_module *m, SpvStorageClass storage, spv_id type, spv_id initializer);

/* Instructions of the function: with a result, without one, and from GLSL.std.450. */
spv_id spv_compute(spv_module *m, SpvOp op, spv_id type, spv_words operands);
void spv_do(spv_module *m, SpvOp op, spv_words operands);
spv_id spv_compute_glsl(spv_module *m, enum GLSLstd450 op, spv_id type, spv_words operands);
