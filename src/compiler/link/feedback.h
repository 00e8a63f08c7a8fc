/* Lays out what transform feedback records (GL 4.6, 11.1.2.1), as the application or the shader says. */
#pragma once

#include "compiler/link/interface.h"

#define FEEDBACK_WORD_BYTES 4

typedef struct feedback_layout {
    link_stage *stage;
    linked_feedback feedback;
    /* Where each of `feedback.outputs` comes from. A wide scalar comes twice. */
    ARRAY_OF(interface_scalar *) sources;
} feedback_layout;

/* A part of an output. */
typedef struct output_part {
    const char *name;
    interface_scalar *scalars;
    const shader_type *type;
} output_part;

static inline uint32_t feedback_scalar_bytes(const interface_scalar *scalar)
{
    return type_bases[scalar->base].bits / 8;
}

/* Whether it is a basic type or one array of it, which GL lists as one varying. */
static inline bool feedback_takes_whole(const shader_type *type)
{
    return type_kind_of(type->base == TYPE_ARRAY ? type->element : type) != TYPE_KIND_AGGREGATE;
}

/* feedback.c */
void link_resolve_feedback(linker *link);
/* Fills in the slots, once they are final. */
void link_finish_feedback(linker *link);
/* Records a basic type, or one array of it, from a byte of a buffer. Returns the byte behind it. */
uint32_t feedback_record(feedback_layout *layout, output_part part, uint32_t buffer, uint32_t offset);

/* feedback_names.c: from glTransformFeedbackVaryings. */
void feedback_lay_out_names(feedback_layout *layout);

/* feedback_qualifiers.c: from xfb_buffer, xfb_offset and xfb_stride. */
void feedback_lay_out_qualifiers(feedback_layout *layout);
