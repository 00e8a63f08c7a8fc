/*
 * Runs a compute shader, and waits for it. A workgroup stays on one thread, which runs each of its vectors of eight
 * invocations up to the next barrier in turn.
 */
#include "drivers/cpu/context.h"

/* Each thread comes back for more about this often: seldom enough not to contend, and often enough to end together. */
#define TURNS_PER_THREAD 16

typedef struct dispatch_job {
    pool_task task;
    cpu_screen *screen;
    const nir_shader *nir;
    const jit_kernel *kernel;
    kernel_inputs inputs;
    const uint32_t *group_counts;
    uint64_t group_total;
    uint64_t groups_per_turn;
    uint32_t vector_count;
    /* From one vector's workspace to the next. Without barriers they share one, and this is 0. */
    size_t workspace_stride;
    /* Of all workspaces. Shared memory follows them. */
    size_t workspaces_size;
    atomic_uint_fast64_t next_group;
    atomic_uint unfinished_runs;
} dispatch_job;

static jit_workspace *workspace_of(const dispatch_job *job, uint8_t *memory, uint32_t vector)
{
    return (jit_workspace *)(memory + vector * job->workspace_stride);
}

static void run_workgroup(const dispatch_job *job, uint8_t *memory, uint64_t number)
{
    uint8_t *shared = memory + job->workspaces_size;
    compute_work work = {.shared = {shared, job->nir->shared_size & -sizeof(uint32_t)}};
    for (unsigned axis = 0; axis < 3; axis++) {
        work.group_counts[axis] = job->group_counts[axis];
        work.group[axis] = number % job->group_counts[axis];
        number /= job->group_counts[axis];
    }
    /* No result may depend on which workgroup ran here before. */
    memset(shared, 0, work.shared.size);

    bool is_first_round = true;
    for (bool is_any_waiting = true; is_any_waiting; is_first_round = false) {
        is_any_waiting = false;
        for (uint32_t vector = 0; vector < job->vector_count; vector++) {
            jit_workspace *workspace = workspace_of(job, memory, vector);
            if (!is_first_round && !workspace->resume_point)
                continue;
            work.first_invocation = vector * JIT_LANES;
            jit_run(job->kernel, workspace, job->inputs.constants, job->inputs.resources, &work);
            is_any_waiting |= workspace->resume_point != 0;
        }
    }
}

static void take_workgroups(dispatch_job *job, uint8_t *memory)
{
    for (uint32_t vector = 0; vector < job->vector_count; vector++)
        memset(workspace_of(job, memory, vector), 0, sizeof(jit_workspace));
    while (true) {
        uint64_t first = atomic_fetch_add(&job->next_group, job->groups_per_turn);
        if (first >= job->group_total)
            return;
        for (uint64_t number = first; number < MIN(first + job->groups_per_turn, job->group_total); number++)
            run_workgroup(job, memory, number);
    }
}

/* A thread without memory leaves the work to the others. */
static void run_job(pool_task *task, unsigned slot)
{
    dispatch_job *job = CONTAINER_OF(task, dispatch_job, task);
    /* A load beyond shared memory reads the word after it. */
    size_t size = job->workspaces_size + job->nir->shared_size + sizeof(uint32_t);
    uint8_t *memory = work_area_reserve(&job->screen->workers[slot].areas[AREA_JIT], size);
    if (memory)
        take_workgroups(job, memory);
    atomic_fetch_sub(&job->unfinished_runs, 1);
}

static bool is_finished(const void *job)
{
    return atomic_load(&((const dispatch_job *)job)->unfinished_runs) == 0;
}

static bool prepare_job(cpu_context *ctx, dispatch_job *job)
{
    const stage_bindings *bindings = &ctx->stages[STAGE_COMPUTE];
    sampler_key samplers[PIPE_MAX_SAMPLERS];
    copy_sampler_keys(bindings, samplers);
    const shader_variant *variant = cpu_compute_variant(bindings->shader, samplers);
    if (!variant)
        return false;

    size_t workspace_size = ALIGN_UP(sizeof(jit_workspace) + variant->workspace_size, JIT_WORKSPACE_ALIGNMENT);
    job->nir = bindings->shader->source.nir;
    job->kernel = variant->kernel;
    job->vector_count = DIVIDE_ROUND_UP(workgroup_size(job->nir), JIT_LANES);
    job->workspace_stride = job->nir->usage.has_barriers ? workspace_size : 0;
    job->workspaces_size = (job->vector_count - 1) * job->workspace_stride + workspace_size;
    wait_for_written_storage(ctx, STAGE_COMPUTE);
    return snapshot_compute_inputs(ctx, &job->inputs);
}

bool cpu_dispatch(pipe_context *pipe, const uint32_t group_counts[3])
{
    cpu_context *ctx = cpu_context_of(pipe);
    dispatch_job job = {
        .task.run = run_job,
        .screen = ctx->screen,
        .group_counts = group_counts,
        .group_total = (uint64_t)group_counts[0] * group_counts[1] * group_counts[2],
    };
    if (job.group_total == 0)
        return true;
    if (!prepare_job(ctx, &job))
        return false;

    unsigned runs = MIN(job.group_total, ctx->screen->base.thread_count);
    job.groups_per_turn = MAX(job.group_total / runs / TURNS_PER_THREAD, 1);
    atomic_store(&job.unfinished_runs, runs);
    thread_pool_submit(&job.task, runs);
    thread_pool_wait(is_finished, &job, THREAD_POOL_FOREVER);
    if (scene_is_full(ctx->scene))
        cpu_submit_scene(ctx);
    return atomic_load(&job.next_group) >= job.group_total;
}
