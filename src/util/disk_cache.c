/*
 * An entry is a file named by its key's hash, in one of 256 shards. Each shard gets a fixed share of the capacity, so
 * making room reads one small folder, and needs no index or lock. Entries that outgrow such a share, as a GPU's
 * pipelines do, have one more shard between them. A file appears whole, by being renamed.
 */
#include "util/disk_cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "util/deflate.h"
#include "util/hash.h"
#include "util/settings.h"

#define SHARD_COUNT 256
/* The shard of large entries has the capacity over this. */
#define LARGE_SHARE_DIVISOR 4
#define NAME_LENGTH (2 * sizeof(wide_hash))
/* What a file takes is rounded up to this, as most file systems do. */
#define DISK_BLOCK_SIZE 4096
#define MEGABYTE (UINT64_C(1) << 20)

typedef struct entry {
    /* Of all that follows it. */
    uint64_t checksum;
    wide_hash key;
    uint64_t inflated_size;
    uint8_t deflated[];
} entry;

typedef enum size_class {
    SMALL,
    LARGE,
} size_class;

disk_cache disk_cache_from_settings(void)
{
    const cache_settings *chosen = &settings_get()->cache;
    return (disk_cache){.folder = chosen->is_on ? chosen->folder : NULL, .capacity = chosen->megabytes * MEGABYTE};
}

static uint64_t shard_capacity(const disk_cache *cache, size_class class)
{
    uint64_t large = cache->capacity / LARGE_SHARE_DIVISOR;
    return class == LARGE ? large : (cache->capacity - large) / SHARD_COUNT;
}

static bool find_path(const disk_cache *cache, size_class class, wide_hash key, const char *suffix, char path[PATH_MAX])
{
    char shard[] = "large";
    if (class == SMALL)
        snprintf(shard, sizeof(shard), "%02x", (unsigned)(key.halves[0] % SHARD_COUNT));
    return snprintf(path, PATH_MAX, "%s/%s/%016" PRIx64 "%016" PRIx64 "%s", cache->folder, shard, key.halves[0],
                    key.halves[1], suffix) < PATH_MAX;
}

static uint64_t checksum_of(const entry *stored, size_t size)
{
    return hash_bytes(&stored->key, size - offsetof(entry, key));
}

/* NULL unless the file holds a sound entry of that key. */
static entry *read_entry(int file, wide_hash key, uint64_t size_limit, size_t *size)
{
    struct stat status;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode) || (size_t)status.st_size < sizeof(entry) ||
        (uint64_t)status.st_size > size_limit)
        return NULL;
    *size = status.st_size;
    entry *stored = malloc(*size);
    if (stored && read(file, stored, *size) == status.st_size && stored->checksum == checksum_of(stored, *size) &&
        memcmp(&stored->key, &key, sizeof(key)) == 0 && could_inflate_to(*size, stored->inflated_size))
        return stored;
    free(stored);
    return NULL;
}

static void *inflate_entry(const entry *stored, size_t stored_size, size_t *size)
{
    uLongf inflated_size = stored->inflated_size;
    void *value = malloc(MAX(inflated_size, 1));
    if (value && uncompress(value, &inflated_size, stored->deflated, stored_size - sizeof(entry)) == Z_OK) {
        *size = inflated_size;
        return value;
    }
    free(value);
    return NULL;
}

static void *load_value(const disk_cache *cache, size_class class, wide_hash key, size_t *size)
{
    char path[PATH_MAX];
    int file = find_path(cache, class, key, "", path) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (file < 0)
        return NULL;

    size_t stored_size;
    entry *stored = read_entry(file, key, shard_capacity(cache, class), &stored_size);
    void *value = stored ? inflate_entry(stored, stored_size, size) : NULL;
    /* Many file systems keep no time of access, so the time of change stands for it. */
    if (value)
        futimens(file, NULL);
    free(stored);
    close(file);
    return value;
}

void *disk_cache_load(const disk_cache *cache, const void *key, size_t key_size, size_t *size)
{
    if (!cache->folder)
        return NULL;
    wide_hash hash = hash_bytes_widely(key, key_size);
    void *value = load_value(cache, SMALL, hash, size);
    return value ? value : load_value(cache, LARGE, hash, size);
}

/* Makes each folder on the way to a file. */
static void make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

static bool is_older(struct timespec first, struct timespec second)
{
    return first.tv_sec != second.tv_sec ? first.tv_sec < second.tv_sec : first.tv_nsec < second.tv_nsec;
}

/* Returns the space that a shard's entries take, unfinished ones too. Files of other names are not the cache's. */
static uint64_t survey_shard(DIR *shard, char oldest_name[NAME_MAX + 1])
{
    uint64_t used = 0;
    struct timespec oldest = {0};
    rewinddir(shard);
    for (const struct dirent *item; (item = readdir(shard));) {
        struct stat status;
        if (strspn(item->d_name, "0123456789abcdef") != NAME_LENGTH ||
            fstatat(dirfd(shard), item->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(status.st_mode))
            continue;
        if (used == 0 || is_older(status.st_mtim, oldest)) {
            oldest = status.st_mtim;
            snprintf(oldest_name, NAME_MAX + 1, "%s", item->d_name);
        }
        used += ALIGN_UP(MAX((uint64_t)status.st_size, 1), DISK_BLOCK_SIZE);
    }
    return used;
}

/* Brings the shard that is to hold the file `path` down to `allowed` bytes. Returns whether it could. */
static bool make_room(char *path, uint64_t allowed)
{
    char *slash = strrchr(path, '/');
    *slash = '\0';
    DIR *shard = opendir(path);
    *slash = '/';
    if (!shard) {
        make_folders(path);
        return true;
    }

    char oldest[NAME_MAX + 1];
    bool has_room = true;
    while (has_room && survey_shard(shard, oldest) > allowed)
        has_room = unlinkat(dirfd(shard), oldest, 0) == 0 || errno == ENOENT;
    closedir(shard);
    return has_room;
}

/* A write beyond this limit would end the process with SIGXFSZ. */
static bool may_write(size_t size)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur;
}

static void write_entry(const disk_cache *cache, const entry *stored, size_t size)
{
    uint64_t needed = ALIGN_UP((uint64_t)size, DISK_BLOCK_SIZE);
    size_class class = needed > shard_capacity(cache, SMALL) ? LARGE : SMALL;
    uint64_t share = shard_capacity(cache, class);
    char path[PATH_MAX];
    if (needed > share || !may_write(size) || !find_path(cache, class, stored->key, ".XXXXXX", path) ||
        !make_room(path, share - needed))
        return;
    int file = mkostemp(path, O_CLOEXEC);
    if (file < 0)
        return;

    bool is_whole = write(file, stored, size) == (ssize_t)size;
    is_whole &= close(file) == 0;
    char *final_path = strndup(path, strrchr(path, '.') - path);
    if (!is_whole || !final_path || rename(path, final_path) != 0)
        unlink(path);
    free(final_path);

    /* An earlier, smaller value of this key would be found first. */
    if (class == LARGE && find_path(cache, SMALL, stored->key, "", path))
        unlink(path);
}

void disk_cache_store(const disk_cache *cache, const void *key, size_t key_size, const void *value, size_t size)
{
    uLongf deflated_size = compressBound(size);
    entry *stored = cache->folder ? malloc(sizeof(*stored) + deflated_size) : NULL;
    if (stored && compress2(stored->deflated, &deflated_size, value, size, Z_BEST_SPEED) == Z_OK) {
        stored->key = hash_bytes_widely(key, key_size);
        stored->inflated_size = size;
        stored->checksum = checksum_of(stored, sizeof(*stored) + deflated_size);
        write_entry(cache, stored, sizeof(*stored) + deflated_size);
    }
    free(stored);
}
