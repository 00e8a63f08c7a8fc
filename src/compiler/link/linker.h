/* What the linker's own files share. link.c tells the order in which they run. All of it runs under one guard. */
#pragma once

#include "compiler/link/link.h"
#include "compiler/link/pending.h"

/* No device has room for a variable of more scalars than this, so the linker may keep a table for each of them. */
#define LINK_MAX_VARIABLE_SCALARS (1u << 20)

/* See interface.h. */
typedef struct interface_variable interface_variable;
typedef ARRAY_OF(interface_variable *) interface_list;

/* What the linker has attached to one of a shader's variables. At most one member is set. */
typedef struct variable_role {
    interface_variable *interface;
    struct program_uniform *uniform;
    struct program_block *block;
    struct shared_variable *shared;
    pending_region *subroutine_choices;
} variable_role;

typedef struct link_stage {
    struct linker *linker;
    shader_stage stage;
    const char *name;
    const link_stage_options *options;
    /* The linker's own copy of all the stage's shaders. */
    nir_shader *shader;
    /* The program's neighbouring stages, or NULL. */
    struct link_stage *previous;
    struct link_stage *next;
    /* By variable index, for all but locals and parameters. */
    variable_role *roles;
    interface_list inputs;
    interface_list outputs;
    ARRAY_OF(pending_region *) regions;
    /* The functions that a subroutine uniform may choose, each with its index. */
    ARRAY_OF(nir_function *) subroutines;
    /* A varying turned out to be a constant, so the shader is worth optimising again. */
    bool has_new_constants;
    linked_stage *result;
} link_stage;

typedef struct linker {
    const link_request *request;
    const link_options *options;
    /* For all that ends with the link. */
    arena scratch;
    type_table scratch_types;
    text_buffer log;
    /* The highest #version among the shaders. */
    unsigned version;
    bool is_es;
    link_stage *first_stage;
    link_stage *last_stage;
    ARRAY_OF(struct program_uniform *) uniforms;
    ARRAY_OF(struct program_block *) blocks;
    struct feedback_layout *feedback;

    /* The result, with its arena and its types. */
    linked_program *program;
    arena *pool;
    type_table types;
} linker;

#define link_foreach_stage(stage, linker) for (link_stage *stage = (linker)->first_stage; stage; stage = stage->next)

/* What a place of this type holds: for a sampler or an image, a handle. */
static inline const shader_type *link_value_type(const shader_type *type)
{
    return type_is_handle(type) ? type_scalar(TYPE_UINT64) : type;
}

/* link.c */
noreturn void link_error(linker *link, const char *format, ...) PRINTF_LIKE(2, 3);
void link_warning(linker *link, const char *format, ...) PRINTF_LIKE(2, 3);
/* These fail the link if there are more `things` than the limit. */
void link_check_stage_limit(const link_stage *stage, uint64_t count, uint32_t limit, const char *things);
void link_check_combined_limit(linker *link, uint64_t count, uint32_t limit, const char *things);
/* Fails the link if there are only `count` of the `things`, so that `name` cannot be bound to this one. */
void link_check_binding(linker *link, const char *name, uint32_t binding, uint32_t count, const char *things);
/* Whether the program's language is older than a version of desktop GLSL, or of GLSL ES. */
bool link_is_before(const linker *link, unsigned desktop_version, unsigned es_version);
/* The last stage before the rasteriser, or NULL. */
link_stage *link_last_vertex_stage(const linker *link);

/* A copy of `name` for the program's lists, which is empty if it comes from a variable that has no name. */
const char *link_resource_name(linker *link, const nir_variable *variable, const char *name);

/* merge_shaders.c: makes `stage->shader` of the request's shaders, with only the functions that main() reaches. */
void link_merge_shaders(link_stage *stage);

/* stage_layout.c */
void link_merge_stage_layouts(link_stage *stage);
/* Gives each array that has none a size, and brings every deref's type up to date. */
void link_size_arrays(link_stage *stage);
bool link_is_patch(const nir_variable *variable);
/* Whether its outermost array has an element for each vertex of a primitive or a patch. */
bool link_is_per_vertex(shader_stage stage, const nir_variable *variable);

/* cross_check.c */
/* A block's name, or else the variable's; empty if it has none. */
const char *link_variable_name(const nir_variable *variable);
/* Checks that two declarations of one global agree, and completes the first from the second. */
void link_reconcile_variables(linker *link, nir_variable *first, const nir_variable *second, bool in_one_stage);
void link_check_block_members(linker *link, const shader_type *first, const shader_type *second, bool in_one_stage);
bool link_interpolate_alike(interpolation_mode a, interpolation_mode b);
/* These two types have one structure. */
bool link_member_precisions_match(const shader_type *a, const shader_type *b);
/* Compares all but names, for SPIR-V. Offsets and strides count. */
bool link_layouts_match(const shader_type *a, const shader_type *b);

/* handles.c */
void link_check_handle_defaults(linker *link);
/* Decides which uniforms hold handles, and makes lookups through handles load them. Every stage has been inlined. */
void link_lower_handles(linker *link);

/* subroutines.c */
/* Gives each subroutine of the merged shader its index. */
void link_list_subroutines(link_stage *stage);
/* Gives a body to a function that `dispatches`. */
void link_define_dispatcher(link_stage *stage, nir_function *dispatcher);
void link_list_subroutine_uniforms(link_stage *stage);
bool link_is_subroutine_uniform(const nir_variable *variable);
bool link_lower_subroutine_load(link_stage *stage, nir_builder *b, nir_instr *load);
