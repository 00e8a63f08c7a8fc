#pragma once

/* The CPUs that this process can keep busy, by its affinity mask and its cgroup's quota. At least 1. */
unsigned usable_cpu_count(void);
