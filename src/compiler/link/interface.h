/* The linker's view of inputs and outputs, which it matches, places and stores scalar by scalar. */
#pragma once

#include "compiler/link/linker.h"

#define SLOT_COMPONENTS 4
#define GENERIC_SLOT_COUNT (VARYING_SLOT_COUNT - VARYING_GENERIC0)
#define GENERIC_COMPONENTS (GENERIC_SLOT_COUNT * SLOT_COMPONENTS)

/* One scalar of an input or an output. */
typedef struct interface_scalar {
    /* Its slot and component hold once it is live. */
    nir_io io;
    /* Where the application knows it to be: -1 if nowhere. An attribute's 64-bit values run on to component 7. */
    int32_t location;
    uint8_t component;
    uint8_t stream;
    /* Of a sampler or an image, TYPE_UINT64. With fewer than 32 bits, it passes converted to 32. */
    uint8_t base; /* type_base */
    /* It has 64 bits, and takes its component for the low half and the next for the high half. */
    bool is_wide;
    /* An input is read, or an output is stored, in the linked shader. */
    bool is_live;
    /* Of an output: some statement may write it; a control shader may read it; transform feedback records it. */
    bool is_written;
    bool is_read_back;
    bool is_recorded;
    /* Of an output that turned out constant: the value, which its reader takes in place of a load. */
    const nir_value *constant;
    /* Of an input that is no built-in: the output that feeds it, if the program has one. */
    struct interface_scalar *source;
} interface_scalar;

/* An input, a system value or an output. Its scalars are numbered in the order of their declaration. */
struct interface_variable {
    nir_variable *variable;
    /* What it is matched by: a block's name, or else the variable's. */
    const char *name;
    /* Without the array of vertices that it has if it `is_per_vertex`. */
    const shader_type *type;
    bool is_per_vertex;
    bool is_patch;
    interface_scalar *scalars;
    /* Of an input: what the shader reads of it, if it names it at all; and the output that it matches, if any. */
    pending_region *region;
    const interface_variable *source;
};

#define interface_foreach_scalar(scalar, interface)                                                                    \
    for (interface_scalar *scalar = (interface)->scalars;                                                              \
         scalar < (interface)->scalars + (interface)->type->scalar_count; scalar++)

static inline bool interface_is_block(const interface_variable *interface)
{
    return type_without_arrays(interface->type)->base == TYPE_BLOCK;
}

static inline bool interface_is_read(const interface_variable *input)
{
    return input->region && input->region->is_ever_read;
}

/* The components that it takes. */
static inline unsigned scalar_width(const interface_scalar *scalar)
{
    return scalar->is_wide ? 2 : 1;
}

static inline bool scalar_is_float(const interface_scalar *scalar)
{
    return type_bases[scalar->base].kind == TYPE_KIND_FLOAT;
}

/* Converts between a scalar's own size and that of the components that pass it. */
static inline nir_value *scalar_resize(nir_builder *b, const interface_scalar *scalar, nir_value *value, unsigned bits)
{
    if (value->bits == bits)
        return value;
    if (scalar_is_float(scalar))
        return nir_f2f(b, value, bits);
    return type_bases[scalar->base].kind == TYPE_KIND_SIGNED ? nir_i2i(b, value, bits) : nir_u2u(b, value, bits);
}

/* interface.c */
void link_list_interface(link_stage *stage);
interface_variable *link_find_interface(const interface_list *list, const char *name);
/* Gives the scalars the locations that follow from the variable's, and from its members' own (GLSL 4.60, 4.4.1). */
void link_locate_scalars(const link_stage *stage, interface_variable *interface);
/* Puts each scalar where its location says, with location 0 in `first_slot`. */
void link_use_locations_as_slots(interface_variable *interface, unsigned first_slot);
/* Checks that those which share a location may. All their locations are below GENERIC_SLOT_COUNT. */
void link_check_aliasing(link_stage *stage, const interface_list *list, const char *noun);

/* interface_match.c */
/* Checks the locations of the stage's varyings, finds the source of each input, and checks that the two agree. */
void link_match_interface(link_stage *stage);

/* interface_list.c: the program's inputs and outputs as GL lists them. */
void link_list_program_interface(linker *link);

/* builtin_rules.c: the rules on built-in variables that span shaders. */
void link_check_builtins(link_stage *stage);

/* locations.c */
void link_assign_attributes(link_stage *stage);
void link_assign_fragment_outputs(link_stage *stage);

/* varyings.c */
/* Decides which outputs the stage stores, and where. The next stage's reads must be known. */
void link_assign_varyings(link_stage *stage);
/* Holds a finished stage to its limits once more, now with its built-ins. */
void link_check_all_varyings(link_stage *stage);

/* propagate_varyings.c */
/* Stops storing the outputs that are constants, or copies of others. The stage must have a next one. */
void link_propagate_varyings(link_stage *stage);

/* boundary.c */
/* Whether the stage's inputs come from, or its outputs go to, another program. */
bool link_inputs_are_open(const link_stage *stage);
bool link_outputs_are_open(const link_stage *stage);
/* Gives slots to all the program's own variables in the stage's `inputs` or `outputs`. */
void link_assign_boundary(link_stage *stage, const interface_list *list);

/* lower_inputs.c */
/* The scalar at which a deref starts, and as the selector its vertex. */
pending_address link_interface_address(link_stage *stage, nir_builder *b, const nir_value *deref);
bool link_lower_input_load(link_stage *stage, nir_builder *b, nir_instr *load);
/* Lets an interpolate_at_* of a 16-bit input find the load of its component. */
bool link_widen_interpolant(nir_instr *interpolation);
void link_note_live_inputs(link_stage *stage);

/* lower_outputs.c */
/* Takes a load_deref or a store_deref of an output. */
void link_note_output_access(link_stage *stage, const nir_instr *access);
/* Makes `shader`, the stage's own or a copy, store just its live outputs. */
void link_lower_outputs(link_stage *stage, nir_shader *shader);

/* lower_control_outputs.c: what link_lower_outputs() does for a tessellation control shader. */
void link_lower_control_outputs(link_stage *stage, nir_shader *shader);

static inline interface_variable *interface_of_deref(const link_stage *stage, const nir_value *deref)
{
    return stage->roles[deref->instr->deref.variable->index].interface;
}
