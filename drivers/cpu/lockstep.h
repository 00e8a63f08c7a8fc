/* Runs calls of a kernel that wait for each other at barriers. Each goes as far as its next barrier in turn. */
#pragma once

#include "drivers/cpu/shader/abi.h"

typedef struct lockstep_run {
    const jit_kernel *kernel;
    const kernel_inputs *inputs;
    const void *work;
    /* The member of the work that gets each call's number. */
    uint32_t *position;
    uint32_t count;
    void *workspaces;
    /* From lockstep_stride(). */
    size_t workspace_stride;
} lockstep_run;

/* From one call's workspace to the next. Without barriers they share one, and this is 0. */
static inline size_t lockstep_stride(size_t workspace_size, bool has_barriers)
{
    return has_barriers ? ALIGN_UP(sizeof(jit_workspace) + workspace_size, JIT_WORKSPACE_ALIGNMENT) : 0;
}

static inline jit_workspace *lockstep_workspace(const lockstep_run *run, uint32_t call)
{
    return (jit_workspace *)((uint8_t *)run->workspaces + call * run->workspace_stride);
}

/* Readies the workspaces, which then serve any number of runs. */
static inline void lockstep_prepare(const lockstep_run *run)
{
    for (uint32_t call = 0; call < run->count; call++)
        memset(lockstep_workspace(run, call), 0, sizeof(jit_workspace));
}

static inline void lockstep_execute(const lockstep_run *run)
{
    bool is_first_round = true;
    for (bool is_any_waiting = true; is_any_waiting; is_first_round = false) {
        is_any_waiting = false;
        for (uint32_t call = 0; call < run->count; call++) {
            jit_workspace *workspace = lockstep_workspace(run, call);
            if (!is_first_round && !workspace->resume_point)
                continue;
            *run->position = call;
            jit_run(run->kernel, workspace, run->inputs->constants, run->inputs->resources, run->work);
            is_any_waiting |= workspace->resume_point != 0;
        }
    }
}
