#include "drivers/cpu/scheduler.h"

#include "drivers/cpu/screen.h"
#include "util/fork_guard.h"

static void unblock(cpu_scene *scene);

static void note_outcome(cpu_screen *screen, bool succeeded)
{
    if (!succeeded)
        atomic_store(&screen->has_lost_work, true);
}

static void finish_scene(cpu_scene *scene)
{
    cpu_screen *screen = scene->screen;
    pthread_mutex_lock(&screen->order_lock);
    cpu_scene *successor = scene->successor;
    if (screen->newest_scene == scene)
        screen->newest_scene = NULL;
    scene_destroy(scene);
    atomic_fetch_add(&screen->finished_scenes, 1);
    pthread_mutex_unlock(&screen->order_lock);
    if (successor)
        unblock(successor);
}

static void run_tiles(pool_task *task, unsigned slot)
{
    cpu_scene *scene = CONTAINER_OF(task, cpu_scene, raster_task);
    cpu_screen *screen = scene->screen;
    if (scene->set_count)
        note_outcome(screen, screen->jobs.render_tiles(scene, &screen->workers[slot]));
    if (atomic_fetch_sub(&scene->unfinished_runs, 1) == 1)
        finish_scene(scene);
}

static bool list_sets(cpu_scene *scene)
{
    uint32_t count = 0;
    for (const scene_chunk *chunk = scene->chunks; chunk; chunk = chunk->next) {
        for (const bin_set *set = chunk->sets; set; set = set->next)
            count++;
    }
    scene->sets = scene_alloc(scene, count * sizeof(const bin_set *));
    scene->set_tiles = scene_alloc(scene, (count + JIT_LANES) * sizeof(tile_rect));
    if (!scene->sets || !scene->set_tiles)
        return false;

    for (const scene_chunk *chunk = scene->chunks; chunk; chunk = chunk->next) {
        for (const bin_set *set = chunk->sets; set; set = set->next) {
            scene->tiles = scene->set_count ? tile_rect_union(scene->tiles, set->tiles) : set->tiles;
            scene->set_tiles[scene->set_count] = set->tiles;
            scene->sets[scene->set_count++] = set;
        }
    }
    return true;
}

static void unblock(cpu_scene *scene)
{
    if (atomic_fetch_sub(&scene->blockers, 1) != 1)
        return;

    note_outcome(scene->screen, list_sets(scene));
    tile_rect tiles = scene->tiles;
    unsigned tile_count = (tiles.x1 - tiles.x0 + 1) * (tiles.y1 - tiles.y0 + 1) * scene->framebuffer.layers;
    unsigned runs = MIN(tile_count, scene->screen->base.thread_count);
    atomic_store(&scene->unfinished_runs, runs);
    scene->raster_task = (pool_task){.run = run_tiles, .activity = ACTIVITY_TILES};
    thread_pool_submit(&scene->raster_task, runs);
}

static void run_chunk(pool_task *task, unsigned slot)
{
    scene_chunk *chunk = CONTAINER_OF(task, scene_chunk, task);
    cpu_scene *scene = chunk->scene;
    cpu_screen *screen = scene->screen;
    note_outcome(screen, screen->jobs.bin_chunk(chunk, &screen->workers[slot], &scene->slot_memory[slot]));
    unblock(scene);
}

void scheduler_bin_chunk(scene_chunk *chunk)
{
    atomic_fetch_add(&chunk->scene->blockers, 1);
    chunk->task = (pool_task){.run = run_chunk, .activity = ACTIVITY_GEOMETRY};
    thread_pool_submit(&chunk->task, 1);
}

static void stamp_storages(const cpu_scene *scene)
{
    for (uint32_t i = 0; i < scene->reference_capacity; i++) {
        const scene_reference *reference = &scene->references[i];
        if (!(reference->access & (SCENE_READS | SCENE_WRITES)))
            continue;
        cpu_storage *storage = CONTAINER_OF(reference->object, cpu_storage, object);
        atomic_store_explicit(&storage->last_use, scene->number, memory_order_relaxed);
        if (reference->access & SCENE_WRITES)
            atomic_store_explicit(&storage->last_write, scene->number, memory_order_relaxed);
    }
}

void scheduler_submit(cpu_scene *scene)
{
    cpu_screen *screen = scene->screen;
    note_outcome(screen, scene_close_chunk(scene));
    stats_count(COUNTER_SCENES, 1);
    stats_count(COUNTER_DRAWS, scene->draw_count);

    /* Later scenes wait for this one, so a child must not inherit it before it has started. */
    fork_guard_enter();
    pthread_mutex_lock(&screen->order_lock);
    uint64_t number = atomic_fetch_add(&screen->submitted_scenes, 1) + 1;
    scene->number = number;
    stamp_storages(scene);
    if (screen->newest_scene) {
        screen->newest_scene->successor = scene;
        atomic_fetch_add(&scene->blockers, 1);
    }
    screen->newest_scene = scene;
    pthread_mutex_unlock(&screen->order_lock);
    unblock(scene);
    fork_guard_leave();

    /* One scene may run while the next is recorded; but a lone thread has nobody to leave it to. */
    scheduler_wait(screen, screen->base.thread_count > 1 ? number - 1 : number, THREAD_POOL_FOREVER);
}

/* An open scene has one blocker of its own, until it is submitted. */
static bool is_binned(const void *scene)
{
    return atomic_load(&((const cpu_scene *)scene)->blockers) == 1;
}

bool scheduler_finish_binning(cpu_scene *scene)
{
    bool is_closed = scene_close_chunk(scene);
    thread_pool_wait(is_binned, scene, THREAD_POOL_FOREVER);
    return is_closed;
}

typedef struct awaited_scene {
    cpu_screen *screen;
    uint64_t number;
} awaited_scene;

static bool is_finished(const void *data)
{
    const awaited_scene *awaited = data;
    return atomic_load(&awaited->screen->finished_scenes) >= awaited->number;
}

bool scheduler_wait(cpu_screen *screen, uint64_t scene_number, uint64_t timeout_nanoseconds)
{
    return thread_pool_wait(is_finished, &(awaited_scene){screen, scene_number}, timeout_nanoseconds);
}
