#include "drivers/vulkan/transfer/upload.h"

#include "drivers/vulkan/batch.h"
#include "drivers/vulkan/transfer/region.h"

bool vulkan_can_upload_early(const vulkan_recorder *recorder, const vulkan_storage *destination, bool is_unsynchronized)
{
    const batch_use *use = recorder->batch ? vulkan_batch_find(recorder->batch, &destination->object) : NULL;
    return !use || (!use->writes.latest && (is_unsynchronized || !use->reads.latest));
}

VkCommandBuffer vulkan_begin_upload(vulkan_recorder *recorder, const vulkan_upload *upload)
{
    if (!vulkan_can_upload_early(recorder, upload->destination, upload->is_unsynchronized))
        return begin_transfer(recorder, upload->destination, upload->staging) ? recorder->commands : NULL;

    if (!vulkan_begin_command(recorder) || !vulkan_batch_begin_uploads(recorder->screen, recorder->batch))
        return NULL;
    vulkan_use_storage(recorder, upload->staging, VULKAN_READ);
    batch_use *use = vulkan_keep_storage(recorder, upload->destination);
    if (recorder->is_out_of_memory)
        return NULL;

    if (upload->start < use->uploaded_end)
        vulkan_record_barrier(recorder->screen, recorder->batch->uploads, false);
    use->uploaded_end = upload->end;
    return recorder->batch->uploads;
}
