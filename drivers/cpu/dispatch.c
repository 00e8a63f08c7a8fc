/*
 * Runs a compute shader, and waits for it. A workgroup stays on one thread, which runs each of its vectors of eight
 * invocations up to the next barrier in turn.
 */
#include "drivers/cpu/context.h"
#include "drivers/cpu/lockstep.h"

/* Each thread comes back for more about this often: seldom enough not to contend, and often enough to end together. */
#define TURNS_PER_THREAD 16

typedef struct dispatch_job {
    pool_task task;
    cpu_screen *screen;
    watchdog *watchdog;
    const jit_kernel *kernel;
    kernel_inputs inputs;
    const uint32_t *group_counts;
    uint64_t group_total;
    uint64_t groups_per_turn;
    uint32_t calls_per_group;
    size_t workspace_stride;
    /* Shared memory and its margins follow the workspaces. */
    size_t workspaces_size;
    uint32_t shared_size;
    atomic_uint_fast64_t next_group;
    atomic_uint unfinished_runs;
} dispatch_job;

static void run_workgroups(const dispatch_job *job, cpu_worker *worker, const lockstep_run *run, compute_work *work,
                           uint64_t first)
{
    uint64_t rest = first;
    for (unsigned axis = 0; axis < 3; axis++) {
        work->group[axis] = rest % job->group_counts[axis];
        rest /= job->group_counts[axis];
    }
    for (uint64_t left = MIN(job->groups_per_turn, job->group_total - first);
         left > 0 && !is_cancelled(run->workspaces); left--) {
        /* No result may depend on which workgroup ran here before. */
        if (job->shared_size)
            memset(work->shared, 0, job->shared_size);
        lockstep_execute(run);
        note_progress(worker);
        for (unsigned axis = 0; axis < 3 && ++work->group[axis] == job->group_counts[axis]; axis++)
            work->group[axis] = 0;
    }
}

static void take_workgroups(dispatch_job *job, cpu_worker *worker, uint8_t *memory)
{
    size_t margin = shared_memory_margin(job->shared_size);
    compute_work work = {.shared = memory + job->workspaces_size + margin};
    memset(work.shared - margin, 0, job->shared_size + 2 * margin);
    memcpy(work.group_counts, job->group_counts, sizeof(work.group_counts));
    lockstep_run run = {
        .kernel = job->kernel,
        .inputs = &job->inputs,
        .work = &work,
        .position = &work.vector,
        .count = job->calls_per_group,
        .workspaces = memory,
        .workspace_stride = job->workspace_stride,
    };
    lockstep_prepare(&run);
    watchdog_watch(job->watchdog, worker, run.workspaces, run.workspace_stride, run.count);
    for (uint64_t first; (first = atomic_fetch_add(&job->next_group, job->groups_per_turn)) < job->group_total;)
        run_workgroups(job, worker, &run, &work, first);
    watchdog_leave(job->watchdog, worker);
}

/* A thread without memory leaves the work to the others. */
static void run_job(pool_task *task, unsigned slot)
{
    dispatch_job *job = CONTAINER_OF(task, dispatch_job, task);
    size_t size = job->workspaces_size + job->shared_size + (size_t)2 * shared_memory_margin(job->shared_size);
    cpu_worker *worker = &job->screen->workers[slot];
    uint8_t *memory = work_area_reserve(&worker->areas[AREA_JIT], size);
    if (memory)
        take_workgroups(job, worker, memory);
    atomic_fetch_sub(&job->unfinished_runs, 1);
}

static bool is_finished(const void *job)
{
    return atomic_load(&((const dispatch_job *)job)->unfinished_runs) == 0;
}

static bool prepare_job(cpu_context *ctx, dispatch_job *job)
{
    const stage_bindings *bindings = &ctx->stages[STAGE_COMPUTE];
    sampler_key samplers[MAX_TEXTURE_SLOTS];
    copy_sampler_keys(bindings, samplers);
    const shader_variant *variant = cpu_compute_variant(bindings->shader, samplers);
    if (!variant)
        return false;

    const nir_shader *nir = bindings->shader->source.nir;
    bool has_barriers = suspends_at_barriers(nir);
    job->kernel = variant->kernel;
    job->calls_per_group = has_barriers ? DIVIDE_ROUND_UP(workgroup_size(nir), JIT_LANES) : 1;
    job->workspace_stride = lockstep_stride(variant->workspace_size, has_barriers);
    job->workspaces_size = job->calls_per_group * lockstep_stride(variant->workspace_size, true);
    job->shared_size = nir->shared_size;
    add_to_counter(ctx, PIPE_QUERY_COMPUTE_INVOCATIONS, job->group_total * workgroup_size(nir));
    prepare_for_stores(ctx, STAGE_COMPUTE);
    return snapshot_compute_inputs(ctx, &job->inputs);
}

bool cpu_dispatch(pipe_context *pipe, const uint32_t group_counts[3])
{
    cpu_context *ctx = cpu_context_of(pipe);
    dispatch_job job = {
        .task = {.run = run_job, .activity = ACTIVITY_COMPUTE},
        .screen = ctx->screen,
        .watchdog = ctx->watchdog,
        .group_counts = group_counts,
        .group_total = (uint64_t)group_counts[0] * group_counts[1] * group_counts[2],
    };
    if (job.group_total == 0)
        return true;
    if (!prepare_job(ctx, &job))
        return false;

    stats_count(COUNTER_DRAWS, 1);
    unsigned runs = MIN(job.group_total, ctx->screen->base.thread_count);
    job.groups_per_turn = MAX(job.group_total / runs / TURNS_PER_THREAD, 1);
    atomic_store(&job.unfinished_runs, runs);
    thread_pool_submit(&job.task, runs);
    thread_pool_wait(is_finished, &job, THREAD_POOL_FOREVER);
    if (scene_is_full(ctx->scene))
        cpu_submit_scene(ctx);
    return atomic_load(&job.next_group) >= job.group_total;
}
