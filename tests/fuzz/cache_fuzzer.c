/*
 * An input is the value of an entry of the disk cache: a log and a linked program. It is stored, and must come back.
 * Then its last bytes say how to damage the entry's file, and whether to mend the checksum, before it is read again.
 */
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "gl/program/compiler_options.h"
#include "gl/program/link_cache.h"
#include "tests/fuzz/fuzz.h"
#include "util/disk_cache.h"
#include "util/hash.h"

#define CAPACITY (UINT64_C(1) << 30)
#define MAX_OPEN_FOLDERS 4
#define KEY "key"

typedef struct damage {
    uint16_t place;
    uint8_t flipped_bits;
    uint8_t cuts_short : 1;
    uint8_t mends_checksum : 1;
} damage;

static char folder[PATH_MAX];
static char entry_path[PATH_MAX];

static int note_entry(const char *path, UNUSED const struct stat *status, int type)
{
    if (type == FTW_F)
        snprintf(entry_path, sizeof(entry_path), "%s", path);
    return 0;
}

static int remove_item(const char *path, UNUSED const struct stat *status, UNUSED int type, UNUSED struct FTW *place)
{
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_item, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static disk_cache open_cache(void)
{
    if (!*folder) {
        snprintf(folder, sizeof(folder), "%s/eka-fuzz-XXXXXX", P_tmpdir);
        FUZZ_CHECK(mkdtemp(folder) && atexit(remove_folder) == 0);
    }
    return (disk_cache){.folder = folder, .capacity = CAPACITY};
}

static void read_link(const char *value, size_t size)
{
    arena pool = {0};
    link_options options = gl_link_options(fuzz_context());
    gl_read_cached_link(&pool, value, size, &options);
    arena_release(&pool);
}

/* The checksum comes first, and covers all the rest. */
static void damage_entry(damage how)
{
    if (!*entry_path)
        ftw(folder, note_entry, MAX_OPEN_FOLDERS);
    size_t size;
    uint8_t *bytes = fuzz_read_file(entry_path, &size);
    bytes[how.place % size] ^= how.flipped_bits;
    size = how.cuts_short ? how.place % size : size;
    if (how.mends_checksum && size >= sizeof(uint64_t)) {
        uint64_t checksum = hash_bytes(&bytes[sizeof(checksum)], size - sizeof(checksum));
        memcpy(bytes, &checksum, sizeof(checksum));
    }
    /* Some file systems write a file out at once if it replaces another. */
    remove(entry_path);
    fuzz_write_file(entry_path, bytes, size);
    free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    damage how;
    if (size < sizeof(how))
        return 0;
    size -= sizeof(how);
    memcpy(&how, &data[size], sizeof(how));

    disk_cache cache = open_cache();
    disk_cache_store(&cache, KEY, sizeof(KEY), data, size);
    size_t loaded_size;
    char *value = disk_cache_load(&cache, KEY, sizeof(KEY), &loaded_size);
    FUZZ_CHECK(value && loaded_size == size && memcmp(value, data, size) == 0);
    read_link(value, size);
    free(value);

    damage_entry(how);
    value = disk_cache_load(&cache, KEY, sizeof(KEY), &loaded_size);
    FUZZ_CHECK(!value || how.mends_checksum || (loaded_size == size && memcmp(value, data, size) == 0));
    if (value)
        read_link(value, loaded_size);
    free(value);
    remove(entry_path);
    return 0;
}
