/*
 * A linked program as bytes, for program binaries.
 *
 * Each struct is kept as it lies in memory, with its pointers cleared, and followed by what they point to. The tables
 * below say where those pointers are, so one description serves both ways. A new pointer in link.h needs a row here.
 */
#include "compiler/link/validate.h"
#include "compiler/nir/nir_serialize.h"
#include "compiler/types/type_serialize.h"

typedef enum member_kind {
    MEMBER_END,
    MEMBER_STRING,
    MEMBER_TYPE,
    MEMBER_SHADER,
    /* A pointer to one of the program's uniforms. */
    MEMBER_UNIFORM,
    /* A pointer to items, whose number is in another member. */
    MEMBER_ARRAY,
    /* Not a pointer: the program's own array of stages. */
    MEMBER_STAGES,
} member_kind;

typedef struct member_row {
    member_kind kind;
    size_t offset;
    size_t count_offset;
    size_t item_size;
    /* The pointers in each item, or NULL. */
    const struct member_row *item_members;
} member_row;

#define POINTER(member_kind, type, member)                                                                             \
    {                                                                                                                  \
        .kind = (member_kind), .offset = offsetof(type, member)                                                        \
    }
#define COUNTED(type, items, count, members)                                                                           \
    {                                                                                                                  \
        MEMBER_ARRAY, offsetof(type, items), offsetof(type, count), sizeof(*((type *)0)->items), members               \
    }
#define LIST(type, list, members) COUNTED(type, list.items, list.count, members)
#define NAME(type) POINTER(MEMBER_STRING, type, name)
#define NAME_AND_TYPE(record) NAME(record), POINTER(MEMBER_TYPE, record, type)

static const member_row variable_members[] = {NAME_AND_TYPE(linked_variable), {0}};
static const member_row boundary_members[] = {NAME_AND_TYPE(linked_boundary_variable), {0}};
static const member_row state_members[] = {NAME_AND_TYPE(linked_state_uniform), {0}};
static const member_row feedback_members[] = {NAME_AND_TYPE(linked_feedback_varying), {0}};
static const member_row block_members[] = {NAME(linked_block), {0}};
static const member_row subroutine_members[] = {NAME(linked_subroutine), {0}};
static const member_row location_members[] = {POINTER(MEMBER_UNIFORM, uniform_location, uniform), {0}};

static const member_row uniform_members[] = {
    NAME_AND_TYPE(linked_uniform),
    COUNTED(linked_uniform, associations, association_count, NULL),
    {0},
};

static const member_row removed_members[] = {
    NAME_AND_TYPE(removed_uniform),
    POINTER(MEMBER_STRING, removed_uniform, explanation),
    {0},
};

static const member_row subroutine_uniform_members[] = {
    NAME(linked_subroutine_uniform),
    POINTER(MEMBER_STRING, linked_subroutine_uniform, type_name),
    LIST(linked_subroutine_uniform, compatible, NULL),
    {0},
};

static const member_row stage_members[] = {
    POINTER(MEMBER_SHADER, linked_stage, shader),
    COUNTED(linked_stage, state_uniforms, state_uniform_count, state_members),
    LIST(linked_stage, subroutines, subroutine_members),
    LIST(linked_stage, subroutine_uniforms, subroutine_uniform_members),
    LIST(linked_stage, subroutine_locations, NULL),
    {0},
};

static const member_row program_members[] = {
    POINTER(MEMBER_STAGES, linked_program, stages),
    LIST(linked_program, inputs, variable_members),
    LIST(linked_program, outputs, variable_members),
    LIST(linked_program, boundary_inputs, boundary_members),
    LIST(linked_program, boundary_outputs, boundary_members),
    LIST(linked_program, feedback.varyings, feedback_members),
    LIST(linked_program, feedback.outputs, NULL),
    LIST(linked_program, uniforms, uniform_members),
    LIST(linked_program, locations, location_members),
    LIST(linked_program, blocks, block_members),
    LIST(linked_program, storage_blocks, block_members),
    LIST(linked_program, buffer_variables, uniform_members),
    LIST(linked_program, atomic_buffers, NULL),
    LIST(linked_program, removed_uniforms, removed_members),
    COUNTED(linked_program, initial_words, word_count, NULL),
    {0},
};

static const void *pointer_in(const char *record, const member_row *member)
{
    const void *pointer;
    memcpy(&pointer, record + member->offset, sizeof(pointer));
    return pointer;
}

static uint32_t count_in(const char *record, const member_row *member)
{
    uint32_t count;
    memcpy(&count, record + member->count_offset, sizeof(count));
    return count;
}

typedef struct program_writer {
    const linked_program *program;
    blob_writer blob;
    type_writer types;
} program_writer;

static void write_records(program_writer *writer, const char *records, uint32_t count, size_t size,
                          const member_row *members);

static void write_member(program_writer *writer, const char *record, const member_row *member)
{
    const void *pointer = pointer_in(record, member);
    switch (member->kind) {
    case MEMBER_STRING:
        blob_write_string(&writer->blob, pointer);
        break;
    case MEMBER_TYPE:
        type_write(&writer->types, pointer);
        break;
    case MEMBER_SHADER:
        blob_write_uint(&writer->blob, pointer != NULL);
        if (pointer)
            nir_serialize(&writer->blob, pointer);
        break;
    case MEMBER_UNIFORM:
        blob_write_uint(&writer->blob,
                        pointer ? (const linked_uniform *)pointer - writer->program->uniforms.items + 1 : 0);
        break;
    case MEMBER_ARRAY:
        write_records(writer, pointer, count_in(record, member), member->item_size, member->item_members);
        break;
    default:
        write_records(writer, record + member->offset, STAGE_COUNT, sizeof(linked_stage), stage_members);
    }
}

static void write_records(program_writer *writer, const char *records, uint32_t count, size_t size,
                          const member_row *members)
{
    char *plain = arena_alloc(writer->blob.bytes.pool, size);
    for (uint32_t i = 0; i < count; i++) {
        const char *record = records + i * size;
        memcpy(plain, record, size);
        for (const member_row *member = members; member && member->kind; member++)
            memset(plain + member->offset, 0,
                   member->kind == MEMBER_STAGES ? STAGE_COUNT * sizeof(linked_stage) : sizeof(void *));
        blob_write_record(&writer->blob, plain, size);
        for (const member_row *member = members; member && member->kind; member++)
            write_member(writer, record, member);
    }
}

static void write_program(void *data)
{
    program_writer *writer = data;
    linked_program *copy = arena_copy(writer->blob.bytes.pool, writer->program, sizeof(linked_program));
    copy->uniforms_by_name = (hash_map){0};
    write_records(writer, (const char *)copy, 1, sizeof(linked_program), program_members);
}

const void *link_serialize(arena *pool, const linked_program *program, size_t *size)
{
    program_writer writer = {.program = program, .blob.bytes.pool = pool, .types.blob = &writer.blob};
    if (arena_guard(write_program, &writer))
        return NULL;
    *size = writer.blob.bytes.length;
    return writer.blob.bytes.data;
}

typedef struct program_reader {
    const link_options *options;
    linked_program *program;
    blob_reader blob;
    type_table table;
    type_reader types;
} program_reader;

static void read_records(program_reader *reader, char *records, uint32_t count, size_t size, const member_row *members);

static const void *read_array(program_reader *reader, uint32_t count, const member_row *member)
{
    /* Each record takes at least a byte. */
    blob_require(count <= (size_t)(reader->blob.end - reader->blob.next));
    char *items = count ? arena_alloc_array(reader->blob.pool, count, member->item_size) : NULL;
    read_records(reader, items, count, member->item_size, member->item_members);
    return items;
}

static const void *read_pointer(program_reader *reader, const char *record, const member_row *member)
{
    const linked_uniform_list *uniforms = &reader->program->uniforms;
    switch (member->kind) {
    case MEMBER_STRING:
        return blob_read_string(&reader->blob);
    case MEMBER_TYPE:
        return type_read(&reader->types);
    case MEMBER_SHADER:
        return blob_read_uint(&reader->blob) ? nir_deserialize(&reader->blob) : NULL;
    case MEMBER_UNIFORM: {
        uint32_t number = blob_read_below(&reader->blob, uniforms->count + 1);
        return number ? &uniforms->items[number - 1] : NULL;
    }
    default:
        return read_array(reader, count_in(record, member), member);
    }
}

static void read_records(program_reader *reader, char *records, uint32_t count, size_t size, const member_row *members)
{
    for (uint32_t i = 0; i < count; i++) {
        char *record = records + i * size;
        blob_read_record(&reader->blob, record, size);
        for (const member_row *member = members; member && member->kind; member++) {
            if (member->kind == MEMBER_STAGES) {
                read_records(reader, record + member->offset, STAGE_COUNT, sizeof(linked_stage), stage_members);
                continue;
            }
            const void *pointer = read_pointer(reader, record, member);
            memcpy(record + member->offset, &pointer, sizeof(pointer));
        }
    }
}

static void read_program(void *data)
{
    program_reader *reader = data;
    linked_program *program = reader->program = ARENA_NEW(reader->blob.pool, linked_program);
    read_records(reader, (char *)program, 1, sizeof(linked_program), program_members);
    blob_require(reader->blob.next == reader->blob.end);
    link_validate_program(program, reader->options);

    /* What follows from the rest is worked out again, which is less to trust. */
    bits_foreach (stage, program->stage_mask)
        nir_gather_usage((nir_shader *)program->stages[stage].shader);
    program->uniforms_by_name = (hash_map){.pool = reader->blob.pool};
    array_foreach (uniform, &program->uniforms) {
        if (!program->is_spirv)
            map_set_string(&program->uniforms_by_name, uniform->name, uniform);
    }
}

const linked_program *link_deserialize(arena *pool, const void *bytes, size_t size, const link_options *options)
{
    program_reader reader = {
        .options = options,
        .blob = blob_reader_create(pool, bytes, size),
        .table.interned.pool = pool,
        .types = {.blob = &reader.blob, .table = &reader.table},
    };
    return arena_guard(read_program, &reader) ? NULL : reader.program;
}
