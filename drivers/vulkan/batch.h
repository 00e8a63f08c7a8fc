/* The commands of one submission, and the objects that they refer to. One thread has it at a time. */
#pragma once

#include "drivers/vulkan/screen.h"

/* A batch that holds this much new memory is submitted, so that what was deleted meanwhile can be freed. */
#define VULKAN_BATCH_BYTES ((VkDeviceSize)64 << 20)

/* The last two commands that accessed an object in some way, or 0. */
typedef struct access_history {
    uint32_t latest;
    uint32_t earlier;
} access_history;

typedef struct batch_use {
    vulkan_object *object;
    access_history reads;
    access_history writes;
    /* The latest write was a VULKAN_WRITE_IN_PASS. */
    bool is_written_in_pass;
    /* Where the last of the batch's early uploads to it ended, or 0. */
    uint64_t uploaded_end;
} batch_use;

static inline bool batch_use_writes(const batch_use *use)
{
    return use->writes.latest || use->uploaded_end;
}

struct vulkan_batch {
    list_link link;
    VkCommandPool pool;
    VkCommandBuffer commands;
    /* Runs before `commands`, if it has been begun. See transfer/upload.h. */
    VkCommandBuffer uploads;
    bool has_uploads;
    /* 0 until it is submitted. */
    uint64_t serial;
    VkDeviceSize new_bytes;
    /* A hash table by the object's address, with a power of two of slots. */
    batch_use *uses;
    uint32_t use_count;
    uint32_t use_capacity;
};

/* NULL when out of memory. */
vulkan_batch *vulkan_batch_create(vulkan_screen *screen);
void vulkan_batch_destroy(vulkan_screen *screen, vulkan_batch *batch);

/* Begins the commands of a batch that is new or was reset. */
bool vulkan_batch_begin(vulkan_screen *screen, vulkan_batch *batch);
/* Begins its uploads, unless that has been done. */
bool vulkan_batch_begin_uploads(vulkan_screen *screen, vulkan_batch *batch);
/* Releases the objects of a batch that has finished. */
void vulkan_batch_reset(vulkan_batch *batch);

/* NULL if the batch does not hold the object. */
batch_use *vulkan_batch_find(const vulkan_batch *batch, const vulkan_object *object);
/* NULL when out of memory. The result moves when another object is added. */
batch_use *vulkan_batch_add(vulkan_batch *batch, vulkan_object *object);

/* Tells each object which submission uses it. */
void vulkan_batch_set_serial(vulkan_batch *batch, uint64_t serial);

/* Makes all later commands, and the host if `to_host`, wait for all earlier ones and see what they wrote. */
void vulkan_record_barrier(const vulkan_screen *screen, VkCommandBuffer commands, bool to_host);
