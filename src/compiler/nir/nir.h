/*
 * NIR, the one shader IR.
 *
 * Every value is a scalar in SSA form. An instruction that reads or writes a vector has several sources or results.
 * Control flow is a tree: `if` and `loop` are instructions that hold blocks, and a value is visible from its
 * definition to the end of its block. Values leave a block as the sources of the jump that ends it:
 *
 *     %sum = loop (%i = %zero, %total = %zero) {
 *         %done = ige %i, %count
 *         if %done { break %total } else { yield }
 *         ...
 *         continue %next_i, %next_total
 *     }
 *
 * So there are no phis, no flow graph and no dominator tree to keep up to date. There are no use lists either:
 * nir_replace_value() leaves a forwarding address, which the next walk in program order follows.
 *
 * A shader lives in an arena that its creator owns, so all that allocates here runs under arena_guard().
 * A shader that nobody changes may be read, and cloned, by several threads.
 */
#pragma once

#include "compiler/nir/nir_op_info.h"
#include "compiler/nir/shader_enums.h"
#include "compiler/types/type.h"
#include "format/format_names.h"
#include "util/list.h"
#include "util/text.h"

/* Blocks nest no deeper than this, so passes may recurse over them. The builder fails the compile beyond it. */
#define NIR_MAX_NESTING 200
/* The most scratch of a shader. A driver may keep this much for each lane of each thread. */
#define NIR_MAX_SCRATCH_WORDS BIT(18)

/* Of a vector, and so of a load or a store. */
#define NIR_MAX_COMPONENTS 4

typedef struct nir_instr nir_instr;
typedef struct nir_function nir_function;

typedef struct source_position {
    /* Lines and columns count from 1; 0 means unknown. */
    uint32_t line;
    uint16_t column;
    uint16_t string;
} source_position;

typedef struct nir_value {
    nir_instr *instr;
    /* Set by nir_replace_value(). */
    struct nir_value *replacement;
    /* Below the shader's value_count, and unique: the key for a pass's side tables. */
    uint32_t index;
    /* 1, 8, 16, 32 or 64. A value has no type: the opcode that reads it gives the bits a meaning. */
    uint8_t bits;
} nir_value;

/* A list of instructions, of which the last, and no other, is a jump. */
typedef struct nir_block {
    list_link instrs;
} nir_block;

typedef enum nir_variable_mode {
    /* Private to one call of one function. */
    NIR_MODE_LOCAL = BIT(0),
    /* Stands for the place that the caller passed. */
    NIR_MODE_PARAMETER = BIT(1),
    /* Private to one invocation, and seen by all its functions. */
    NIR_MODE_GLOBAL = BIT(2),
    NIR_MODE_INPUT = BIT(3),
    NIR_MODE_OUTPUT = BIT(4),
    NIR_MODE_SYSTEM_VALUE = BIT(5),
    NIR_MODE_UNIFORM = BIT(6),
    NIR_MODE_UNIFORM_BLOCK = BIT(7),
    NIR_MODE_STORAGE_BLOCK = BIT(8),
    NIR_MODE_SHARED = BIT(9),
} nir_variable_mode;

typedef struct nir_variable {
    list_link link;
    /* NULL for a block that has no instance name, and for any variable of a SPIR-V module that does not name it. */
    const char *name;
    const shader_type *type;
    nir_variable_mode mode;
    /* Below the shader's variable_count, and unique. */
    uint32_t index;
    source_position position;
    /* The bits of each of the type's scalars, matrices by column; or NULL. */
    const uint64_t *initializer;
    /* The slot or system value of a built-in or of an explicit location, else -1 until the linker assigns one. */
    int32_t location;
    /* -1 unless the shader gave one. */
    int32_t binding;
    int32_t component;
    /* The buffer and the byte at which transform feedback captures an output. Each is -1 if there is none. */
    int32_t xfb_buffer;
    int32_t xfb_offset;
    /* Of an atomic counter: the byte at which it starts in the buffer at `binding`. */
    uint32_t offset;
    /* Of an image: its format qualifier, or FORMAT_NONE. */
    uint16_t image_format;
    /* Of an image or a storage block. */
    uint8_t access; /* memory_access */
    /* Of a geometry shader's output. */
    uint8_t stream;
    /* An input or output that exists once for each patch. Its `location` is a patch_slot. */
    bool is_patch;
    /* A uniform whose samplers or images are 64-bit handles, and not units. In any other mode they always are. */
    bool is_bindless;
    /* See nir_propagate_precise(). */
    bool precise;
    /* The highest constant index of an array that was declared without a size, else -1. */
    int32_t highest_index;
    shader_precision precision;
    interpolation_mode interpolation;
    interpolation_point interpolation_point;
    /* 1 for the second source of dual-source blending. */
    uint8_t blend_index;
    bool is_builtin;
    bool has_explicit_location;
    /* An `inout` fragment output, which starts as what the framebuffer holds. */
    bool is_fetched;
    bool invariant;
    bool is_const;
    /* A global whose initialiser is not constant. Two in one stage is a link error. */
    bool has_runtime_initializer;
    /* A built-in that the source declared again. */
    bool is_redeclared;
    /* Of gl_FragDepth: 0 for none, then any, greater, less and unchanged. */
    uint8_t depth_layout;
    /* Static use (GLSL 4.60, 3.3): whether the source names it so, reachable or not. */
    bool is_read;
    bool is_written;
} nir_variable;

typedef enum nir_tex_op {
    /* With an implicit level of detail, and perhaps a bias. Outside fragment shaders that level is 0. */
    NIR_TEX_SAMPLE,
    NIR_TEX_SAMPLE_LOD,
    NIR_TEX_SAMPLE_GRADIENT,
    NIR_TEX_FETCH,
    NIR_TEX_GATHER,
    NIR_TEX_QUERY_SIZE,
    NIR_TEX_QUERY_LEVELS,
    NIR_TEX_QUERY_SAMPLES,
    NIR_TEX_QUERY_LOD,
} nir_tex_op;

typedef enum nir_atomic_op {
    NIR_ATOMIC_ADD,
    NIR_ATOMIC_IMIN,
    NIR_ATOMIC_UMIN,
    NIR_ATOMIC_IMAX,
    NIR_ATOMIC_UMAX,
    NIR_ATOMIC_AND,
    NIR_ATOMIC_OR,
    NIR_ATOMIC_XOR,
    NIR_ATOMIC_EXCHANGE,
    NIR_ATOMIC_COMPARE_EXCHANGE,
    NIR_ATOMIC_FADD,
    NIR_ATOMIC_FMIN,
    NIR_ATOMIC_FMAX,
    /* It compares floats, so that -0 equals 0 and NaN equals nothing. */
    NIR_ATOMIC_FCOMPARE_EXCHANGE,
} nir_atomic_op;

/* The word that an atomic operation leaves in place of `old`. This is its one meaning. */
uint32_t nir_atomic_result(nir_atomic_op op, uint32_t old, uint32_t operand, uint32_t expected);

/*
 * What a `tex` or an image instruction does. nir_tex_sources() names its sources. It has four results, except that
 * image_atomic has one and image_store none. Of images, `op` is NIR_TEX_FETCH, or a query of the size or the samples.
 */
typedef struct nir_tex_info {
    uint8_t op; /* nir_tex_op */
    sampler_shape shape;
    /* The stage's sampler and view, or its image, once the deref is lowered. */
    uint8_t unit;
    /* With a `unit_offset`: how many units it may reach. A larger offset reaches one of them. */
    uint8_t unit_count;
    uint8_t gather_component;
    uint8_t atomic_op; /* nir_atomic_op */
    /* Of an image, once the deref is lowered: its variable's `access` and `image_format`. */
    uint8_t access;
    uint16_t format;
    /* A bit for each member of nir_tex_args' `sources` that is present. */
    uint32_t present;
} nir_tex_info;

typedef union nir_tex_args {
    struct {
        /* The sampler's or the image's deref; after linking, NULL. */
        nir_value *sampler;
        /* After linking: added to the unit, for an array of samplers with a variable index. */
        nir_value *unit_offset;
        /*
         * Already divided by a projector. Integers for NIR_TEX_FETCH, as are `layer` and `lod`.
         * A cube image has two coordinates, and its `layer` counts faces.
         */
        nir_value *coord[3];
        nir_value *layer;
        nir_value *comparator;
        nir_value *bias;
        nir_value *lod;
        nir_value *sample;
        nir_value *ddx[3];
        nir_value *ddy[3];
        /* Constants, except in a gather. */
        nir_value *offset[3];
        /* What image_store writes; or image_atomic's operand and, if it compares, what it expects. */
        nir_value *data[4];
        /* In place of a deref or a unit: the low word of a handle of ARB_bindless_texture. Any value is safe. */
        nir_value *handle;
    };
    nir_value *sources[24];
} nir_tex_args;

/* In a compute shader, this constant in place of a storage buffer's index names the workgroup's own memory. */
#define NIR_SHARED_MEMORY UINT32_MAX

/* Whose values subgroup_reduce combines, among the active invocations of a cluster. */
typedef enum nir_scan {
    NIR_SCAN_ALL,
    /* Those up to and with the invocation's own, or without it. */
    NIR_SCAN_INCLUSIVE,
    NIR_SCAN_EXCLUSIVE,
} nir_scan;

/* One component of an input, an output or a system value. */
typedef struct nir_io {
    uint8_t slot;
    uint8_t component;
    uint8_t interpolation; /* interpolation_mode */
    uint8_t interpolation_point;
} nir_io;

struct nir_instr {
    list_link link;
    nir_op op;
    /* Of the operation, as GLSL ES defines it. */
    uint8_t precision; /* shader_precision */
    /* `precise` or `invariant`: no rewrite may change the result. */
    bool exact;
    /* For the running pass to use as it likes. */
    uint16_t mark;
    uint32_t source_count;
    uint32_t result_count;
    nir_value **sources;
    nir_value *results;
    source_position position;
    union {
        /* NIR_OP_CONSTANT: the bits, zero-extended. */
        uint64_t constant;
        /* NIR_OP_IF: its source is the condition, and its results come from `yield`. */
        struct {
            nir_block *then_block;
            nir_block *else_block;
        };
        /* NIR_OP_LOOP: one parameter for each source, renewed by `continue`. Its results come from `break`. */
        struct {
            nir_block *body;
            nir_value *parameters;
        };
        /* Derefs: the type of the place, and the variable that the chain starts from. */
        struct {
            const shader_type *type;
            nir_variable *variable;
            uint32_t field;
        } deref;
        nir_function *callee;
        nir_tex_info tex;
        nir_io io;
        uint32_t immediates[NIR_MAX_IMMEDIATES];
    };
};

struct nir_function {
    list_link link;
    /* Unique within a program: overloads carry their parameter types, as in "mix(vec3,vec3,float)". */
    const char *name;
    source_position position;
    /* A call passes a deref for each. A function that returns a value writes it to the first. */
    nir_variable **parameters;
    uint32_t parameter_count;
    /* Of NIR_MODE_LOCAL. */
    list_link locals;
    /* Ends in `return`. NULL for a function that another shader of the stage defines. */
    nir_block *body;
    /* Of a subroutine: the types that it is one of, and its `layout(index)` or -1. */
    const shader_type **subroutine_types;
    uint32_t subroutine_type_count;
    int32_t subroutine_index;
    /*
     * A subroutine type, or NULL. If set, the function has no body and its last parameter is a subroutine uniform. The
     * linker makes it call the subroutine that the uniform chooses, with the other parameters.
     */
    const shader_type *dispatches;
};

/* What the source declared about the whole stage. */
typedef struct nir_stage_layout {
    bool origin_upper_left;
    bool pixel_center_integer;
    bool early_fragment_tests;
    bool post_depth_coverage;
    /* A bit for each equation of KHR_blend_equation_advanced, in its order, that the shader allows. */
    uint16_t advanced_blending;
    /* The modes in which gl_PerVertex was declared again. Its members are the variables with `is_redeclared`. */
    uint32_t redeclared_per_vertex;
    /* The qualifiers declared at global scope (ARB_bindless_texture): bit 0 for samplers, bit 1 for images. */
    uint8_t bindless_defaults;
    uint8_t bound_defaults;
    /* Of a geometry shader; -1 where this shader does not say. */
    int32_t input_primitive;
    int32_t output_primitive;
    int32_t max_vertices;
    int32_t invocations;
    /* Of a tessellation control shader: the vertices of its output patch, or -1. */
    int32_t tess_vertices;
    /* Of a tessellation evaluation shader; -1 where this shader does not say. A linked shader says all. */
    int32_t tess_primitive; /* PRIMITIVE_TRIANGLES, PRIMITIVE_QUADS, or PRIMITIVE_LINES for isolines */
    int32_t tess_spacing;
    int32_t tess_clockwise;
    bool tess_point_mode;
    /* The source has an xfb_ qualifier, so it decides what transform feedback captures. A stride is bytes, or -1. */
    bool uses_xfb;
    int32_t xfb_stride[SHADER_MAX_XFB_BUFFERS];
    /* Of a compute shader. Each is at least 1, or all are 0 where this shader does not say. */
    uint32_t local_size[3];
    bool has_variable_local_size;
} nir_stage_layout;

/* What a linked shader uses, as of the last nir_gather_usage(). */
typedef struct nir_usage {
    /* A mask of components for each slot. */
    uint8_t inputs[SHADER_MAX_SLOTS];
    uint8_t outputs[SHADER_MAX_SLOTS];
    uint64_t input_slots;
    uint64_t output_slots;
    /* The same for each patch_slot. */
    uint8_t patch_inputs[SHADER_MAX_SLOTS];
    uint8_t patch_outputs[SHADER_MAX_SLOTS];
    uint64_t patch_input_slots;
    uint64_t patch_output_slots;
    uint32_t system_values;
    /* These count all that a variable offset may reach. */
    uint32_t texture_units;
    /* Those of them that NIR_TEX_FETCH reads. */
    uint32_t fetched_texture_units;
    uint32_t image_units;
    uint32_t written_image_units;
    uint32_t constant_buffers;
    /* All of them, if an index is not constant. */
    uint32_t storage_buffers;
    uint32_t written_storage_buffers;
    /* The streams to which a geometry shader emits vertices. */
    uint8_t streams;
    uint32_t instr_count;
    /* A lookup through a handle counts in no mask of units. */
    bool uses_handles;
    bool writes_handles;
    /* It has discard_if or demote_if. */
    bool discards;
    bool has_loops;
    bool has_barriers;
    /* It has an opcode that reads the other invocations of its subgroup. */
    bool has_subgroup_ops;
    bool has_side_effects;
} nir_usage;

typedef struct nir_shader {
    arena *pool;
    type_table types;
    shader_stage stage;
    /* The source's #version, or 0 for a generated shader. */
    uint16_t language_version;
    bool is_es;
    bool is_spirv;
    bool is_compatibility;
    /* #pragma STDGL invariant(all) */
    bool invariant_all;
    /* Its integers are, or will become, floats: no pass may turn their arithmetic into operations on bits. */
    bool lacks_integers;
    nir_stage_layout layout;
    nir_usage usage;
    /* All variables but locals and parameters. */
    list_link variables;
    list_link functions;
    /* NULL in a shader that does not define main(). */
    nir_function *entry;
    /* The 32-bit words that load_scratch and store_scratch may reach in each invocation. */
    uint32_t scratch_words;
    /* The bytes of NIR_SHARED_MEMORY. */
    uint32_t shared_size;
    /* What load_table reads. */
    const uint32_t *table;
    uint32_t table_words;
    uint32_t value_count;
    uint32_t variable_count;
} nir_shader;

#define nir_foreach_instr(instr, block) list_foreach (nir_instr, instr, &(block)->instrs, link)
#define nir_foreach_instr_reverse(instr, block) list_foreach_reverse (nir_instr, instr, &(block)->instrs, link)
#define nir_foreach_variable(variable, list) list_foreach (nir_variable, variable, list, link)
#define nir_foreach_function(function, shader) list_foreach (nir_function, function, &(shader)->functions, link)

nir_shader *nir_shader_create(arena *pool, shader_stage stage);
nir_shader *nir_shader_clone(arena *pool, const nir_shader *shader);

/* The function starts as a declaration, without a body. The name is copied. */
nir_function *nir_function_create(nir_shader *shader, const char *name, uint32_t parameter_count);
/* Gives it a body that only returns. */
void nir_function_define(nir_shader *shader, nir_function *function);

/* The name is copied. `function` owns a local, and is NULL otherwise. The caller lists a parameter. */
nir_variable *nir_variable_create(nir_shader *shader, nir_function *function, nir_variable_mode mode,
                                  const shader_type *type, const char *name);

/* Makes an instruction that is in no block. The caller sets its sources and the size of each result. */
nir_instr *nir_instr_create(nir_shader *shader, nir_op op, uint32_t source_count, uint32_t result_count);
void nir_instr_remove(nir_instr *instr);
/* Makes new values that `instr` defines, for its results or a loop's parameters. The caller sets their sizes. */
nir_value *nir_values_create(nir_shader *shader, nir_instr *instr, uint32_t count);
/* Makes a block that has no instructions yet. */
nir_block *nir_block_create(nir_shader *shader);

/* All that read `value` will read `replacement`, once a walk such as nir_visit_instrs() has reached them. */
void nir_replace_value(nir_value *value, nir_value *replacement);

static inline nir_value *nir_resolve(nir_value *value)
{
    while (value->replacement)
        value = value->replacement;
    return value;
}

/* Follows the forwarding addresses of the instruction's sources. */
static inline void nir_resolve_sources(nir_instr *instr)
{
    for (uint32_t i = 0; i < instr->source_count; i++)
        instr->sources[i] = nir_resolve(instr->sources[i]);
}

nir_tex_args nir_tex_sources(const nir_instr *tex);
/* Which of nir_tex_args' `sources` one of the instruction's sources is, and which a named member is. */
unsigned nir_tex_member(const nir_instr *tex, uint32_t source);
#define NIR_TEX_MEMBER(name) (offsetof(nir_tex_args, name) / sizeof(nir_value *))

static inline nir_instr *nir_block_jump(const nir_block *block)
{
    return CONTAINER_OF(block->instrs.previous, nir_instr, link);
}

static inline bool nir_is_constant(const nir_value *value)
{
    return value->instr->op == NIR_OP_CONSTANT;
}

static inline bool nir_is_shared_memory(const nir_shader *shader, const nir_value *buffer)
{
    return shader->stage == STAGE_COMPUTE && nir_is_constant(buffer) && buffer->instr->constant == NIR_SHARED_MEMORY;
}

/* Whether equal sources give equal results: a pure opcode, or a load of memory that is fixed. */
static inline bool nir_instr_is_pure(const nir_instr *instr)
{
    const nir_op_info *info = &nir_op_infos[instr->op];
    return info->is_pure || (info->can_be_fixed && instr->immediates[info->fixed_immediate]);
}

static inline bool nir_is_deref(const nir_instr *instr)
{
    return instr->op == NIR_OP_DEREF_VARIABLE || instr->op == NIR_OP_DEREF_ELEMENT || instr->op == NIR_OP_DEREF_FIELD;
}

/* What a load or a store of a place carries. A subroutine uniform holds an index, and a sampler or image a handle. */
static inline const shader_type *nir_loaded_type(const nir_instr *deref)
{
    const shader_type *type = deref->deref.type;
    if (type_is_handle(type))
        return type_scalar(TYPE_UINT64);
    return type->base == TYPE_SUBROUTINE ? type_scalar(TYPE_UINT) : type;
}

static inline bool nir_is_image(const nir_instr *instr)
{
    return instr->op == NIR_OP_IMAGE_LOAD || instr->op == NIR_OP_IMAGE_STORE || instr->op == NIR_OP_IMAGE_ATOMIC ||
           instr->op == NIR_OP_IMAGE_QUERY;
}

/* Whether `tex` describes it. */
static inline bool nir_has_tex_info(const nir_instr *instr)
{
    return instr->op == NIR_OP_TEX || nir_is_image(instr);
}

/* The size of the one result of an opcode with these sources. `own_bits` counts where the sources do not imply it. */
static inline unsigned nir_result_bits(nir_op op, nir_value *const *sources, unsigned own_bits)
{
    const nir_op_info *info = &nir_op_infos[op];
    if (info->result_has_own_size)
        return own_bits;
    return info->result.bits ? info->result.bits : sources[info->sizing_source]->bits;
}

/* The value of a constant. */
uint64_t nir_constant_uint(const nir_value *value);
int64_t nir_constant_int(const nir_value *value);
double nir_constant_float(const nir_value *value);

static inline bool nir_is_always(const nir_value *condition, bool expected)
{
    return nir_is_constant(condition) && nir_constant_uint(condition) == expected;
}

void nir_gather_usage(nir_shader *shader);

/* Returns NULL, or what is wrong with the shader. */
const char *nir_validate(const nir_shader *shader);

void nir_print(const nir_shader *shader, text_buffer *text);
/* Reads what nir_print() writes. Bad text fails the guard, with its line and cause. */
nir_shader *nir_parse(arena *pool, const char *text);
