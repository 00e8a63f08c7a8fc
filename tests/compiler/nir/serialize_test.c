/* Types and shaders survive being written as bytes, and damaged bytes are refused. */
#include "compiler/nir/nir_serialize.h"
#include "compiler/types/type_serialize.h"
#include "random_program.h"

#define PROGRAM_COUNT 20

typedef struct reading {
    blob_reader blob;
    nir_shader *shader;
} reading;

static void read_shader(void *data)
{
    reading *job = data;
    job->shader = nir_deserialize(&job->blob);
}

static text_buffer bytes_of(arena *pool, const nir_shader *shader)
{
    blob_writer blob = {.bytes.pool = pool};
    nir_serialize(&blob, shader);
    return blob.bytes;
}

static void assert_survives(arena *pool, const nir_shader *shader)
{
    text_buffer bytes = bytes_of(pool, shader);
    blob_reader blob = blob_reader_create(pool, bytes.data, bytes.length);
    assert_string_equal(print_shader(pool, nir_deserialize(&blob)), print_shader(pool, nir_shader_clone(pool, shader)));
    assert_ptr_equal(blob.next, blob.end);
}

static void numbers_and_strings_survive(arena *pool)
{
    static const uint64_t numbers[] = {0, 127, 128, INT64_MAX, UINT64_MAX};
    blob_writer writer = {.bytes.pool = pool};
    for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
        blob_write_uint(&writer, numbers[i]);
    blob_write_string(&writer, NULL);
    blob_write_string(&writer, "");
    blob_write_array(&writer, "a\0\0\0\0\0\0\0\0b", 11, 1);

    blob_reader reader = blob_reader_create(pool, writer.bytes.data, writer.bytes.length);
    for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
        assert_int_equal(blob_read_uint(&reader), numbers[i]);
    assert_null(blob_read_string(&reader));
    assert_string_equal(blob_read_string(&reader), "");
    assert_memory_equal(blob_read_array(&reader, 11, 1), "a\0\0\0\0\0\0\0\0b", 11);
}

/* Equal types of one table have one address, and every property is part of that. */
static void every_kind_of_type_survives(arena *pool)
{
    type_table table = {.interned.pool = pool};
    const shader_type *rows = type_with_stride(&table, type_matrix(TYPE_FLOAT16, 3, 2), 24, true);
    type_field fields[] = {
        type_plain_field("rows", type_with_stride(&table, type_array(&table, rows, 0), 80, false)),
        type_plain_field("small", type_vector(TYPE_INT8, 3)),
    };
    fields[0].offset = 16;
    fields[1].xfb_buffer = 2;
    fields[1].access = ACCESS_READONLY;
    const shader_type *record = type_struct(&table, "", fields, ARRAY_SIZE(fields));
    const shader_type *types[] = {
        NULL,
        type_void(),
        type_atomic_counter(),
        type_image((sampler_shape){.dim = SAMPLER_DIM_CUBE, .result = TYPE_UINT}),
        type_sampler((sampler_shape){.dim = SAMPLER_DIM_2D, .result = TYPE_FLOAT, .is_shadow = true}),
        type_subroutine(&table, "shade"),
        type_indexed(&table, rows),
        type_array(&table, record, 3),
        type_array(&table, type_cooperative_matrix(&table, TYPE_FLOAT16, SCOPE_SUBGROUP, 16, 8, COOPERATIVE_USE_B, 32),
                   2),
        type_block(&table, "B", fields, ARRAY_SIZE(fields), PACKING_STD430),
        record,
    };
    blob_writer blob = {.bytes.pool = pool};
    type_writer writer = {.blob = &blob};
    for (size_t i = 0; i < ARRAY_SIZE(types); i++)
        type_write(&writer, types[i]);

    blob_reader bytes = blob_reader_create(pool, blob.bytes.data, blob.bytes.length);
    type_reader reader = {.blob = &bytes, .table = &table};
    for (size_t i = 0; i < ARRAY_SIZE(types); i++)
        assert_ptr_equal(type_read(&reader), types[i]);
}

static void shaders_survive_before_and_after_passes(arena *pool)
{
    for (uint64_t seed = 0; seed < PROGRAM_COUNT; seed++) {
        nir_shader *shader = random_program(pool, seed, false);
        assert_survives(pool, shader);
        nir_inline_functions(shader);
        nir_lower_copies(shader);
        nir_optimize(shader);
        nir_lower_locals_to_scratch(shader);
        assert_survives(pool, shader);
    }
}

/* Returns why it failed, or NULL. */
static const char *try_reading(const char *bytes, size_t size)
{
    arena pool = {0};
    reading job = {.blob = blob_reader_create(&pool, bytes, size)};
    const char *failure = arena_guard(read_shader, &job);
    arena_release(&pool);
    return failure;
}

static void damaged_bytes_are_refused(arena *pool)
{
    text_buffer bytes = bytes_of(pool, random_program(pool, 1, false));
    uint64_t seed = 0;
    for (unsigned i = 0; i < 500; i++) {
        size_t place = next_random(&seed, bytes.length);
        assert_ptr_equal(try_reading(bytes.data, place), BLOB_DAMAGED);

        char original = bytes.data[place];
        bytes.data[place] = (char)next_random(&seed, UINT8_MAX);
        const char *failure = try_reading(bytes.data, bytes.length);
        assert_true(!failure || failure == BLOB_DAMAGED);
        bytes.data[place] = original;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GUARDED_TEST(numbers_and_strings_survive),
        GUARDED_TEST(every_kind_of_type_survives),
        GUARDED_TEST(shaders_survive_before_and_after_passes),
        GUARDED_TEST(damaged_bytes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
