/* What the linker's own files share. link.c tells the order in which they run. All of it runs under one guard. */
#pragma once

#include "compiler/link/link.h"
#include "compiler/link/pending.h"

/* No device has room for a variable of more scalars than this, so the linker may keep a table for each of them. */
#define LINK_MAX_VARIABLE_SCALARS (1u << 20)

/* One scalar of an input or an output. */
typedef struct interface_scalar {
    /* Its slot and component hold once it is live. */
    nir_io io;
    /* It has 64 bits, and takes this component for its low half and the next for its high half. */
    bool is_wide;
    /* An input is read, or an output is stored, in the linked shader. */
    bool is_live;
    /* Of an output: some statement may write it; transform feedback records it. */
    bool is_written;
    bool is_recorded;
    /* Of an output that turned out constant: the value, which its reader takes in place of a load. */
    const nir_value *constant;
} interface_scalar;

/* An input, a system value or an output. Its scalars are numbered in the order of their declaration. */
typedef struct interface_variable {
    nir_variable *variable;
    /* What it is matched by: a block's name, or else the variable's. */
    const char *name;
    /* Without the array of vertices that a geometry shader's inputs have. */
    const shader_type *type;
    bool is_per_vertex;
    interface_scalar *scalars;
    /* Of an input: what the shader reads of it, if it names it at all; and the output that feeds it, if any. */
    pending_region *region;
    struct interface_variable *source;
} interface_variable;

typedef ARRAY_OF(interface_variable *) interface_list;

/* What the linker has attached to one of a shader's variables. At most one member is set. */
typedef struct variable_role {
    interface_variable *interface;
    struct program_uniform *uniform;
    struct program_block *block;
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
    /* An input turned out to be a constant, so the shader is worth optimising again. */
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
    /* Where transform feedback's components come from, in the order of `feedback.outputs`. A wide one comes twice. */
    ARRAY_OF(const interface_scalar *) recorded;

    /* The result, with its arena and its types. */
    linked_program *program;
    arena *pool;
    type_table types;
} linker;

#define link_foreach_stage(stage, linker) for (link_stage *stage = (linker)->first_stage; stage; stage = stage->next)

/* link.c */
noreturn void link_error(linker *link, const char *format, ...) PRINTF_LIKE(2, 3);
void link_warning(linker *link, const char *format, ...) PRINTF_LIKE(2, 3);
/* Whether the program's language is older than a version of desktop GLSL, or of GLSL ES. */
bool link_is_before(const linker *link, unsigned desktop_version, unsigned es_version);
/* The last stage before the rasteriser, or NULL. */
link_stage *link_last_vertex_stage(const linker *link);

/* merge_shaders.c: makes `stage->shader` of the request's shaders, with only the functions that main() reaches. */
void link_merge_shaders(link_stage *stage);

/* stage_layout.c */
void link_merge_stage_layouts(link_stage *stage);
/* Gives each array that has none a size, and brings every deref's type up to date. */
void link_size_arrays(link_stage *stage);

/* cross_check.c */
/* A block's name, or else the variable's. */
const char *link_variable_name(const nir_variable *variable);
/* Checks that two declarations of one global agree, and completes the first from the second. */
void link_reconcile_variables(linker *link, nir_variable *first, const nir_variable *second, bool in_one_stage);
void link_check_block_members(linker *link, const shader_type *first, const shader_type *second, bool in_one_stage);

/* interface.c */
void link_list_interface(link_stage *stage);
/* Finds the source of each of the stage's inputs, and checks that the two agree. */
void link_match_interface(link_stage *stage);
interface_variable *link_find_interface(const interface_list *list, const char *name);
/* Gives the scalars their slots, from `slot` on, with each vector or column in a slot of its own. */
void link_assign_whole_slots(interface_variable *interface, unsigned slot);

/* builtin_rules.c: the rules on built-in variables that span shaders. */
void link_check_builtins(link_stage *stage);

/* locations.c */
void link_assign_attributes(link_stage *stage);
void link_assign_fragment_outputs(link_stage *stage);

/* varyings.c */
/* Decides which outputs the stage stores, and where. The next stage's reads must be known. */
void link_assign_varyings(link_stage *stage);
/* Stops storing the outputs that are constants, or copies of others. */
void link_propagate_varyings(link_stage *stage);

/* lower_interface.c */
bool link_lower_input_load(link_stage *stage, nir_builder *b, nir_instr *load);
void link_note_output_store(link_stage *stage, const nir_instr *store);
/* Turns the outputs into locals, whose live scalars are stored at the end, or before each vertex is emitted. */
void link_lower_outputs(link_stage *stage, nir_shader *shader);
void link_note_live_inputs(link_stage *stage);

/* feedback.c */
void link_resolve_feedback(linker *link);
/* Fills in the slots, once they are final. */
void link_finish_feedback(linker *link);
