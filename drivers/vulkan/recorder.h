/*
 * A context's stream of commands: it cuts them into batches, keeps what they use alive, and puts barriers between
 * those that depend on each other. One thread calls it at a time. Each command that touches memory is recorded so:
 *
 *     if (!vulkan_begin_command(recorder))
 *         return false;
 *     storage = vulkan_use_resource(recorder, resource, VULKAN_READ);     for all that it touches, every time
 *     if (!vulkan_order_command(recorder))
 *         return false;
 *     vk->CmdDraw(recorder->commands, ...);
 *
 * Only vulkan_begin_command(), the waits and the pipe context's own functions start a new batch.
 */
#pragma once

#include "drivers/vulkan/view.h"
#include "pipe/context.h"

typedef enum vulkan_access {
    VULKAN_READ,
    /* Or both reads and writes. */
    VULKAN_WRITE,
    /* As an attachment, or by appending to transform feedback. Such writes do not conflict within one render pass. */
    VULKAN_WRITE_IN_PASS,
} vulkan_access;

typedef struct vulkan_recorder vulkan_recorder;

struct vulkan_recorder {
    /* The context sets these three before vulkan_recorder_init(). */
    vulkan_screen *screen;
    /* Called just before a render pass ends: ends all that cannot outlast one. */
    void (*end_rendering)(vulkan_recorder *recorder);
    /* Called outside a render pass, just before the batch is submitted: ends queries, and forgets bound state. */
    void (*end_batch)(vulkan_recorder *recorder);

    /* Of the open batch, or NULL. */
    VkCommandBuffer commands;
    vulkan_batch *batch;
    /* The command that began the render pass, or 0 outside one. */
    uint32_t pass_start;
    /* Of the last batch that was submitted. */
    uint64_t last_serial;

    /* Commands are numbered from 1 in each batch. */
    uint32_t command;
    uint32_t last_barrier;
    /* The last that needed no barrier only because the render pass went on. */
    uint32_t last_in_pass_order;
    bool needs_barrier;
    bool is_out_of_memory;
    /* Oldest first. */
    list_link submitted;
    unsigned submitted_count;
    list_link idle;
    /* The transient buffer being filled. */
    vulkan_storage *transient;
    VkDeviceSize transient_used;
    struct vulkan_blitter *blitter;
};

void vulkan_recorder_init(vulkan_recorder *recorder);
/* Submits, and waits for all work. */
void vulkan_recorder_finish(vulkan_recorder *recorder);

/* Opens a batch if there is none, or if the open one is full. False when out of memory. */
bool vulkan_begin_command(vulkan_recorder *recorder);

/* Keeps an object until the batch has finished. This and the next three leave failure to vulkan_order_command(). */
void vulkan_keep(vulkan_recorder *recorder, vulkan_object *object);
void vulkan_use_storage(vulkan_recorder *recorder, vulkan_storage *storage, vulkan_access access);
vulkan_storage *vulkan_use_resource(vulkan_recorder *recorder, pipe_resource *resource, vulkan_access access);
void vulkan_use_view(vulkan_recorder *recorder, pipe_view *view, vulkan_access access);

/* Keeps storage without declaring an access to it. NULL when out of memory. */
struct batch_use *vulkan_keep_storage(vulkan_recorder *recorder, vulkan_storage *storage);

/* Records a barrier if the uses need one, which ends the render pass. False if memory ran out for them. */
bool vulkan_order_command(vulkan_recorder *recorder);

/* The same for a command that stands outside render passes. */
bool vulkan_order_transfer(vulkan_recorder *recorder);

/* Follows vulkan_order_command(), outside a render pass. To end one, call vulkan_end_rendering(). */
void vulkan_begin_rendering(vulkan_recorder *recorder, const VkRenderingInfo *info);
/* Does nothing outside a render pass. */
void vulkan_end_rendering(vulkan_recorder *recorder);

/* Submits the open batch, if there is one. */
void vulkan_submit(vulkan_recorder *recorder);
/* The same, and waits for all that was submitted. */
void vulkan_wait_for_all(vulkan_recorder *recorder);

/*
 * Waits until the device has finished with an object that was kept or used; or, with `only_writes`, has written it.
 * That submits the open batch if need be. A timeout of 0 only asks. Returns whether it has.
 */
bool vulkan_wait_for(vulkan_recorder *recorder, vulkan_object *object, bool only_writes, uint64_t timeout_nanoseconds);

/* The same question, which submits nothing. */
bool vulkan_is_idle(vulkan_recorder *recorder, vulkan_object *object, bool only_writes);

/* Memory that the host fills, and that commands of the open batch read for any purpose, with no need to declare it. */
typedef struct vulkan_transient {
    VkBuffer buffer;
    VkDeviceSize offset;
    uint8_t *data;
    vulkan_storage *storage;
} vulkan_transient;

/* Follows vulkan_begin_command(). False when out of memory. */
bool vulkan_reserve_transient(vulkan_recorder *recorder, VkDeviceSize size, VkDeviceSize alignment,
                              vulkan_transient *transient);
