/* The generated tables that say what each version and extension consists of, and their use by a new context. */
#pragma once

#include "gl/embed.h"
#include "gl/types.h"

/* What a version or an extension adds to one API. */
typedef struct gl_interface {
    uint8_t api; /* gl_api */
    uint8_t version;
    uint16_t command_count;
    uint16_t enum_count;
    /* The commands, then the enums. */
    const uint16_t *items;
} gl_interface;

extern const gl_interface gl_version_interfaces[];
extern const size_t gl_version_interface_count;

/* An extension that Eka has for one API. They are sorted by name. */
typedef struct gl_extension_offer {
    const char *name;
    uint16_t extension; /* gl_extension */
    bool unfinished;
    gl_interface interface;
} gl_extension_offer;

extern const gl_extension_offer gl_extension_offers[];
extern const size_t gl_extension_offer_count;
bool gl_extension_offer_applies(const gl_context *ctx, const pipe_caps *caps, size_t offer);

/* Sorted by name. Offsets spare the loader thousands of relocations. */
typedef struct gl_command_name {
    uint32_t pool_offset;
    uint16_t command; /* gl_command */
    bool is_alias;
} gl_command_name;

extern const char gl_command_name_pool[];
extern const gl_command_name gl_command_names[];
extern const size_t gl_command_name_count;
extern const gl_function gl_entry_points[COMMAND_COUNT];

/* Sets the context's versions, extensions, commands and enums, from its API and its screen. */
bool gl_availability_init(gl_context *ctx);
void gl_availability_free(gl_context *ctx);

/* Takes a full name, such as "GL_ARB_texture_float". */
bool gl_has_extension_named(const gl_context *ctx, const char *name);

const char *gl_command_name_of(gl_command command);
