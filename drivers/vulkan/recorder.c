#include "drivers/vulkan/recorder.h"

#include "drivers/vulkan/batch.h"
#include "drivers/vulkan/process.h"

/* Long enough that submitting costs little, and short enough that the device starts while the host records. */
#define MAX_BATCH_COMMANDS 4096
/* The host runs no further ahead of the device. */
#define MAX_SUBMITTED_BATCHES 4
#define TRANSIENT_SIZE ((VkDeviceSize)1 << 20)

void vulkan_recorder_init(vulkan_recorder *recorder)
{
    list_init(&recorder->submitted);
    list_init(&recorder->idle);
}

/* Frees what finished batches held, after waiting until at most `most_left` are unfinished. */
static void retire_batches(vulkan_recorder *recorder, unsigned most_left)
{
    list_foreach (vulkan_batch, batch, &recorder->submitted, link) {
        uint64_t timeout = recorder->submitted_count > most_left ? PIPE_WAIT_FOREVER : 0;
        if (!vulkan_queue_wait(recorder->screen, batch->serial, timeout))
            return;
        list_remove(&batch->link);
        list_append(&recorder->idle, &batch->link);
        recorder->submitted_count--;
        vulkan_batch_reset(batch);
    }
}

void vulkan_wait_for_all(vulkan_recorder *recorder)
{
    vulkan_submit(recorder);
    retire_batches(recorder, 0);
}

void vulkan_recorder_finish(vulkan_recorder *recorder)
{
    vulkan_wait_for_all(recorder);
    list_foreach (vulkan_batch, batch, &recorder->idle, link)
        vulkan_batch_destroy(recorder->screen, batch);
    pipe_object_release(recorder->transient);
}

static bool open_batch(vulkan_recorder *recorder)
{
    retire_batches(recorder, MAX_SUBMITTED_BATCHES);
    if (list_is_empty(&recorder->idle)) {
        vulkan_batch *created = vulkan_batch_create(recorder->screen);
        if (!created)
            return false;
        list_append(&recorder->idle, &created->link);
    }
    vulkan_batch *batch = CONTAINER_OF(recorder->idle.previous, vulkan_batch, link);
    if (!vulkan_batch_begin(recorder->screen, batch))
        return false;

    list_remove(&batch->link);
    recorder->batch = batch;
    recorder->commands = batch->commands;
    recorder->command = 0;
    recorder->last_barrier = 1;
    recorder->last_in_pass_order = 0;
    recorder->needs_barrier = false;
    return true;
}

void vulkan_submit(vulkan_recorder *recorder)
{
    vulkan_batch *batch = recorder->batch;
    if (!batch)
        return;
    vulkan_end_rendering(recorder);
    recorder->end_batch(recorder);
    vulkan_queue_submit(recorder->screen, batch);
    list_append(&recorder->submitted, &batch->link);
    recorder->submitted_count++;
    recorder->last_serial = batch->serial;
    recorder->batch = NULL;
    recorder->commands = NULL;
}

bool vulkan_begin_command(vulkan_recorder *recorder)
{
    if (!vulkan_is_ours(recorder->screen))
        return false;
    const vulkan_batch *batch = recorder->batch;
    if (batch && (recorder->command >= MAX_BATCH_COMMANDS || batch->new_bytes >= VULKAN_BATCH_BYTES))
        vulkan_submit(recorder);
    if (!recorder->batch && !open_batch(recorder))
        return false;
    recorder->command++;
    recorder->is_out_of_memory = false;
    return true;
}

static batch_use *hold(vulkan_recorder *recorder, vulkan_object *object)
{
    batch_use *use = vulkan_batch_add(recorder->batch, object);
    recorder->is_out_of_memory |= !use;
    return use;
}

void vulkan_keep(vulkan_recorder *recorder, vulkan_object *object)
{
    hold(recorder, object);
}

/* The last command before the current one that made such an access. */
static uint32_t previous_access(const vulkan_recorder *recorder, access_history history)
{
    return history.latest == recorder->command ? history.earlier : history.latest;
}

static bool depends_on_earlier_commands(vulkan_recorder *recorder, const batch_use *use, vulkan_access access)
{
    uint32_t read = previous_access(recorder, use->reads);
    uint32_t write = previous_access(recorder, use->writes);
    if (access != VULKAN_READ && read >= recorder->last_barrier)
        return true;
    bool is_in_order = access == VULKAN_WRITE_IN_PASS && use->is_written_in_pass && recorder->pass_start &&
                       write >= recorder->pass_start;
    if (is_in_order)
        recorder->last_in_pass_order = recorder->command;
    return write >= recorder->last_barrier && !is_in_order;
}

/* Returns whether it was set before. Most calls only read, so threads keep sharing the cache line. */
static bool set_flag(atomic_bool *flag)
{
    bool was_set = atomic_load_explicit(flag, memory_order_relaxed);
    if (!was_set)
        atomic_store_explicit(flag, true, memory_order_relaxed);
    return was_set;
}

batch_use *vulkan_keep_storage(vulkan_recorder *recorder, vulkan_storage *storage)
{
    if (!set_flag(&storage->was_used))
        recorder->batch->new_bytes += storage->allocation.size;
    return hold(recorder, &storage->object);
}

void vulkan_use_storage(vulkan_recorder *recorder, vulkan_storage *storage, vulkan_access access)
{
    batch_use *use = vulkan_keep_storage(recorder, storage);
    if (!use)
        return;

    recorder->needs_barrier |= depends_on_earlier_commands(recorder, use, access);
    access_history *history = access == VULKAN_READ ? &use->reads : &use->writes;
    if (history->latest != recorder->command)
        *history = (access_history){.latest = recorder->command, .earlier = history->latest};
    if (access != VULKAN_READ)
        use->is_written_in_pass = access == VULKAN_WRITE_IN_PASS;
}

vulkan_storage *vulkan_use_resource(vulkan_recorder *recorder, pipe_resource *resource, vulkan_access access)
{
    vulkan_storage *storage = vulkan_resource_claim(resource, recorder);
    set_flag(access == VULKAN_READ ? &storage->was_drawn_from : &storage->was_drawn_to);
    vulkan_use_storage(recorder, storage, access);
    return storage;
}

void vulkan_use_view(vulkan_recorder *recorder, pipe_view *view, vulkan_access access)
{
    vulkan_keep(recorder, &view->object);
    vulkan_use_storage(recorder, view->storage, access);
}

static void put_barrier(vulkan_recorder *recorder)
{
    vulkan_end_rendering(recorder);
    vulkan_record_barrier(recorder->screen, recorder->commands, false);
    recorder->last_barrier = recorder->command;
    recorder->needs_barrier = false;
}

bool vulkan_order_command(vulkan_recorder *recorder)
{
    if (recorder->needs_barrier)
        put_barrier(recorder);
    return !recorder->is_out_of_memory;
}

bool vulkan_order_transfer(vulkan_recorder *recorder)
{
    vulkan_end_rendering(recorder);
    return vulkan_order_command(recorder);
}

void vulkan_begin_rendering(vulkan_recorder *recorder, const VkRenderingInfo *info)
{
    /* The uses may have been judged to be within a pass that has ended since. */
    if (recorder->last_in_pass_order == recorder->command && recorder->last_barrier != recorder->command)
        put_barrier(recorder);
    recorder->screen->vk.CmdBeginRendering(recorder->commands, info);
    recorder->pass_start = recorder->command;
}

void vulkan_end_rendering(vulkan_recorder *recorder)
{
    if (!recorder->pass_start)
        return;
    recorder->end_rendering(recorder);
    recorder->screen->vk.CmdEndRendering(recorder->commands);
    recorder->pass_start = 0;
}

static bool is_in_open_batch(const vulkan_recorder *recorder, const vulkan_object *object, bool only_writes)
{
    const batch_use *use = recorder->batch ? vulkan_batch_find(recorder->batch, object) : NULL;
    return use && (!only_writes || batch_use_writes(use));
}

static uint64_t last_serial_of(vulkan_object *object, bool only_writes)
{
    return atomic_load(only_writes ? &object->last_write : &object->last_use);
}

bool vulkan_wait_for(vulkan_recorder *recorder, vulkan_object *object, bool only_writes, uint64_t timeout_nanoseconds)
{
    if (is_in_open_batch(recorder, object, only_writes))
        vulkan_submit(recorder);
    bool is_done = vulkan_queue_wait(recorder->screen, last_serial_of(object, only_writes), timeout_nanoseconds);
    retire_batches(recorder, UINT32_MAX);
    return is_done;
}

bool vulkan_is_idle(vulkan_recorder *recorder, vulkan_object *object, bool only_writes)
{
    return !is_in_open_batch(recorder, object, only_writes) &&
           vulkan_queue_wait(recorder->screen, last_serial_of(object, only_writes), 0);
}

bool vulkan_reserve_transient(vulkan_recorder *recorder, VkDeviceSize size, VkDeviceSize alignment,
                              vulkan_transient *transient)
{
    VkDeviceSize offset = ALIGN_UP(recorder->transient_used, alignment);
    if (!recorder->transient || offset + size > recorder->transient->buffer_size) {
        pipe_object_release(recorder->transient);
        recorder->transient =
            vulkan_buffer_storage_create(recorder->screen, MAX(size, TRANSIENT_SIZE), VULKAN_PLACE_UPLOAD);
        if (!recorder->transient)
            return false;
        recorder->batch->new_bytes += recorder->transient->buffer_size;
        offset = 0;
    }
    vulkan_storage *storage = recorder->transient;
    recorder->transient_used = offset + size;
    *transient = (vulkan_transient){storage->buffer, offset, storage->allocation.data + offset, storage};
    return hold(recorder, &storage->object) != NULL;
}
