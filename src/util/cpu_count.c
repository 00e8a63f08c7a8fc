#include "util/cpu_count.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#include "util/macros.h"

/* Reads the first two numbers of a file. One that is missing, or is a word such as "max", is 0. */
static void read_numbers(const char *path, long numbers[2])
{
    char line[64] = "";
    FILE *file = fopen(path, "re");
    if (file) {
        if (!fgets(line, sizeof(line), file))
            line[0] = '\0';
        fclose(file);
    }
    char *rest;
    numbers[0] = strtol(line, &rest, 10);
    numbers[1] = strtol(rest, NULL, 10);
}

/* The group is a path from the root of the hierarchy. It is held to the quota of each group above it too. */
static long version2_limit(char *group)
{
    long limit = LONG_MAX;
    for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
        *end = '\0';
        char path[PATH_MAX];
        long numbers[2] = {0};
        if (snprintf(path, sizeof(path), "/sys/fs/cgroup%s/cpu.max", group) < PATH_MAX)
            read_numbers(path, numbers);
        if (numbers[0] > 0 && numbers[1] > 0)
            limit = MIN(limit, DIVIDE_ROUND_UP(numbers[0], numbers[1]));
    }
    return limit;
}

static long own_group_limit(void)
{
    static const char prefix[] = "0::";
    char line[PATH_MAX] = "";
    bool is_found = false;
    FILE *file = fopen("/proc/self/cgroup", "re");
    while (file && !is_found && fgets(line, sizeof(line), file))
        is_found = strncmp(line, prefix, strlen(prefix)) == 0;
    if (file)
        fclose(file);
    line[is_found ? strcspn(line, "\n") : 0] = '\0';
    return version2_limit(is_found ? &line[strlen(prefix)] : line);
}

/* Of version 1, only the root of the hierarchy is read, where a container sees its own group. */
static long cgroup_cpu_limit(void)
{
    long limit = own_group_limit();
    if (limit != LONG_MAX)
        return limit;

    long quota[2];
    long period[2];
    read_numbers("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", quota);
    read_numbers("/sys/fs/cgroup/cpu/cpu.cfs_period_us", period);
    return quota[0] > 0 && period[0] > 0 ? DIVIDE_ROUND_UP(quota[0], period[0]) : LONG_MAX;
}

unsigned usable_cpu_count(void)
{
    cpu_set_t allowed;
    /* The call fails only on a machine with more CPUs than the set can name. */
    long count = sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
    long limit = cgroup_cpu_limit();
    return MIN(count, limit);
}
