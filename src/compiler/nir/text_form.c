#include "compiler/nir/text_form.h"

const char *const nir_stage_words[] = {
    "vertex", "tess_control", "tess_evaluation", "geometry", "fragment", "compute", NULL,
};
const char *const nir_mode_words[] = {
    "local",   "parameter",     "global",        "input",  "output", "system_value",
    "uniform", "uniform_block", "storage_block", "shared", NULL,
};
const char *const nir_precision_words[] = {"none", "lowp", "mediump", "highp", NULL};
const char *const nir_tex_source_words[] = {
    "sampler",  "unit_offset", "s",      "t",      "r",      "layer",  "comparator", "bias",     "lod",
    "sample",   "ddx_s",       "ddx_t",  "ddx_r",  "ddy_s",  "ddy_t",  "ddy_r",      "offset_s", "offset_t",
    "offset_r", "data_x",      "data_y", "data_z", "data_w", "handle", NULL,
};

static const char *const interpolations[] = {"default", "smooth", "flat", "noperspective", NULL};
static const char *const points[] = {"center", "centroid", "sample", NULL};
static const char *const tex_ops[] = {
    "sample", "lod", "gradient", "fetch", "gather", "size", "levels", "samples", "query_lod", NULL,
};
static const char *const dims[] = {"d1", "d2", "d3", "cube", "rect", "buffer", "multisample", "external", NULL};
static const char *const results[] = {"void", "bool", "int", "uint", "float", NULL};

#define ATTRIBUTE(name, member, words)                                                                                 \
    {                                                                                                                  \
        name, offsetof(nir_instr, member), sizeof(((nir_instr *)0)->member), words                                     \
    }

static const nir_attribute io_attributes[] = {
    ATTRIBUTE("slot", io.slot, NULL),
    ATTRIBUTE("component", io.component, NULL),
    ATTRIBUTE("interpolation", io.interpolation, interpolations),
    ATTRIBUTE("at", io.interpolation_point, points),
};

static const nir_attribute tex_attributes[] = {
    ATTRIBUTE("op", tex.op, tex_ops),
    ATTRIBUTE("dim", tex.shape.dim, dims),
    ATTRIBUTE("result", tex.shape.result, results),
    ATTRIBUTE("array", tex.shape.is_array, NULL),
    ATTRIBUTE("shadow", tex.shape.is_shadow, NULL),
    ATTRIBUTE("unit", tex.unit, NULL),
    ATTRIBUTE("component", tex.gather_component, NULL),
    ATTRIBUTE("units", tex.unit_count, NULL),
    ATTRIBUTE("atomic", tex.atomic_op, NULL),
    ATTRIBUTE("access", tex.access, NULL),
    ATTRIBUTE("format", tex.format, NULL),
};

unsigned nir_attributes_of(nir_op op, nir_attribute attributes[NIR_MAX_ATTRIBUTES])
{
    const nir_op_info *info = &nir_op_infos[op];
    if (info->reaches_varying || op == NIR_OP_LOAD_SYSTEM_VALUE) {
        memcpy(attributes, io_attributes, sizeof(io_attributes));
        return ARRAY_SIZE(io_attributes);
    }
    switch (op) {
    case NIR_OP_TEX:
    case NIR_OP_IMAGE_LOAD:
    case NIR_OP_IMAGE_STORE:
    case NIR_OP_IMAGE_ATOMIC:
    case NIR_OP_IMAGE_QUERY:
        memcpy(attributes, tex_attributes, sizeof(tex_attributes));
        return ARRAY_SIZE(tex_attributes);
    case NIR_OP_DEREF_FIELD:
        attributes[0] = (nir_attribute)ATTRIBUTE("field", deref.field, NULL);
        return 1;
    default:
        break;
    }
    for (unsigned i = 0; i < info->immediate_count; i++) {
        size_t offset = offsetof(nir_instr, immediates) + i * sizeof(uint32_t);
        attributes[i] = (nir_attribute){.name = info->immediates[i], .offset = offset, .size = sizeof(uint32_t)};
    }
    return info->immediate_count;
}

uint32_t nir_attribute_get(const nir_instr *instr, const nir_attribute *attribute)
{
    const uint8_t *member = (const uint8_t *)instr + attribute->offset;
    if (attribute->size == 2)
        return *(const uint16_t *)member;
    return attribute->size == 1 ? *member : *(const uint32_t *)member;
}

void nir_attribute_set(nir_instr *instr, const nir_attribute *attribute, uint32_t value)
{
    uint8_t *member = (uint8_t *)instr + attribute->offset;
    if (attribute->size == 1)
        *member = value;
    else if (attribute->size == 2)
        *(uint16_t *)member = value;
    else
        *(uint32_t *)member = value;
}
