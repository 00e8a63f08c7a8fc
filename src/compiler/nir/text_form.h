/* The words of NIR's text form, which the printer and the parser share. docs/nir.md shows the form. */
#pragma once

#include "compiler/nir/nir.h"

#define NIR_MAX_ATTRIBUTES 12
#define NIR_MODE_COUNT 10

/* An unsigned member of nir_instr, written "name=value" unless it is zero. */
typedef struct nir_attribute {
    const char *name;
    size_t offset;
    size_t size;
    /* The words for its values, ending in NULL; or NULL for a number. */
    const char *const *words;
} nir_attribute;

/* Returns how many the opcode has. */
unsigned nir_attributes_of(nir_op op, nir_attribute attributes[NIR_MAX_ATTRIBUTES]);
uint32_t nir_attribute_get(const nir_instr *instr, const nir_attribute *attribute);
void nir_attribute_set(nir_instr *instr, const nir_attribute *attribute, uint32_t value);

/* Each ends in NULL. Modes are in the order of their bits. */
extern const char *const nir_stage_words[STAGE_COUNT + 1];
extern const char *const nir_mode_words[NIR_MODE_COUNT + 1];
extern const char *const nir_precision_words[];
extern const char *const nir_tex_source_words[];
