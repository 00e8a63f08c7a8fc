/* The disk cache returns what was stored, or nothing. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/disk_cache.h"

/* Three small entries for each shard, and 1 MB of large ones. */
#define CAPACITY (4 << 20)
#define MAX_OPEN_FOLDERS 8

static char root[64];
static char folder[128];
static disk_cache cache = {.folder = folder};

static int set_up(UNUSED void **state)
{
    cache.capacity = CAPACITY;
    snprintf(root, sizeof(root), "%s/eka-cache-XXXXXX", P_tmpdir);
    assert_non_null(mkdtemp(root));
    snprintf(folder, sizeof(folder), "%s/not/yet/made", root);
    return 0;
}

static int remove_item(const char *path, UNUSED const struct stat *status, UNUSED int type, UNUSED struct FTW *place)
{
    return remove(path);
}

static int tear_down(UNUSED void **state)
{
    return nftw(root, remove_item, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

/* Each key has its own value. */
static void store(unsigned key)
{
    const unsigned value[100] = {key, [99] = ~key};
    disk_cache_store(&cache, &key, sizeof(key), value, sizeof(value));
}

static bool load(unsigned key)
{
    const unsigned expected[100] = {key, [99] = ~key};
    size_t size = 0;
    void *value = disk_cache_load(&cache, &key, sizeof(key), &size);
    if (!value)
        return false;
    assert_int_equal(size, sizeof(expected));
    assert_memory_equal(value, expected, size);
    free(value);
    return true;
}

static void a_value_comes_back_by_its_key(UNUSED void **state)
{
    assert_false(load(1));
    store(1);
    assert_true(load(1));
    assert_false(load(2));
}

static off_t damaged_offset;

static int flip_byte(const char *path, UNUSED const struct stat *status, int type, UNUSED struct FTW *place)
{
    FILE *file = type == FTW_F ? fopen(path, "r+b") : NULL;
    if (!file)
        return 0;
    fseek(file, damaged_offset, SEEK_SET);
    int byte = fgetc(file);
    fseek(file, damaged_offset, SEEK_SET);
    fputc(~byte, file);
    return fclose(file);
}

static int cut_file(const char *path, UNUSED const struct stat *status, int type, UNUSED struct FTW *place)
{
    return type == FTW_F ? truncate(path, damaged_offset) : 0;
}

static void damage_is_a_miss(UNUSED void **state)
{
    for (damaged_offset = 0; damaged_offset < 48; damaged_offset++) {
        store(1);
        assert_int_equal(nftw(root, flip_byte, MAX_OPEN_FOLDERS, 0), 0);
        assert_false(load(1));
        store(1);
        assert_true(load(1));
        assert_int_equal(nftw(root, cut_file, MAX_OPEN_FOLDERS, 0), 0);
        assert_false(load(1));
    }
}

static void the_size_is_bounded(UNUSED void **state)
{
    enum {
        STORED = 2500,
        ROOM = CAPACITY * 3 / 4 / 4096
    };
    for (unsigned key = 0; key < STORED; key++) {
        store(key);
        assert_true(load(key));
    }
    unsigned kept = 0;
    for (unsigned key = 0; key < STORED; key++)
        kept += load(key);
    assert_in_range(kept, ROOM * 9 / 10, ROOM);
}

/* Stores bytes that do not compress, and returns whether they then load. */
static bool keeps_noise(unsigned key, size_t size)
{
    unsigned char *noise = malloc(size);
    unsigned seed = key;
    for (size_t i = 0; i < size; i++)
        noise[i] = rand_r(&seed) >> 8;
    disk_cache_store(&cache, &key, sizeof(key), noise, size);
    size_t loaded_size = 0;
    void *value = disk_cache_load(&cache, &key, sizeof(key), &loaded_size);
    bool is_kept = value && loaded_size == size && memcmp(value, noise, size) == 0;
    free(value);
    free(noise);
    return is_kept;
}

static void a_value_may_grow_large_and_shrink(UNUSED void **state)
{
    store(1);
    assert_true(keeps_noise(1, CAPACITY / 5));
    store(1);
    assert_true(load(1));
}

static void large_values_share_a_quarter(UNUSED void **state)
{
    store(1);
    assert_true(keeps_noise(2, CAPACITY / 5));
    assert_true(keeps_noise(3, CAPACITY / 5));
    assert_false(load(2));
    assert_true(load(1));
    assert_false(keeps_noise(4, CAPACITY / 4));
}

static void a_cache_that_cannot_be_written_stays_empty(UNUSED void **state)
{
    struct rlimit saved;
    getrlimit(RLIMIT_FSIZE, &saved);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, saved.rlim_max});
    store(1);
    setrlimit(RLIMIT_FSIZE, &saved);
    assert_false(load(1));

    snprintf(folder, sizeof(folder), "/dev/null/cache");
    store(1);
    assert_false(load(1));
}

static void processes_share_a_folder(UNUSED void **state)
{
    enum {
        ROUNDS = 300,
        KEYS = 3
    };
    cache.capacity = 64 * CAPACITY;
    pid_t writer = fork();
    for (unsigned round = 0; round < ROUNDS; round++) {
        store(round % KEYS);
        if (writer != 0)
            assert_true(load(round % KEYS));
    }
    if (writer == 0)
        _exit(0);
    assert_int_equal(waitpid(writer, NULL, 0), writer);
}

#define cache_test(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cache_test(a_value_comes_back_by_its_key), cache_test(damage_is_a_miss),
        cache_test(the_size_is_bounded),           cache_test(a_cache_that_cannot_be_written_stays_empty),
        cache_test(processes_share_a_folder),      cache_test(a_value_may_grow_large_and_shrink),
        cache_test(large_values_share_a_quarter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
