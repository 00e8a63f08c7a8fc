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

/* A container sees its own cgroup at the root of the hierarchy. */
static long cgroup_cpu_limit(void)
{
    long version2[2];
    read_numbers("/sys/fs/cgroup/cpu.max", version2);
    if (version2[0] > 0 && version2[1] > 0)
        return DIVIDE_ROUND_UP(version2[0], version2[1]);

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
