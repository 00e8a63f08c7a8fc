#include "drivers/vulkan/draw/clock.h"

#include "util/clock.h"

#define CALIBRATION_LIFETIME 1000000000u
#define MAX_TIME_DOMAINS 8

static const VkCalibratedTimestampInfoEXT clocks[] = {
    {.sType = VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, .timeDomain = VK_TIME_DOMAIN_DEVICE_EXT},
    {.sType = VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, .timeDomain = VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT},
};

bool vulkan_can_calibrate(const vulkan_screen *screen)
{
    VkTimeDomainEXT domains[MAX_TIME_DOMAINS];
    uint32_t count = MAX_TIME_DOMAINS;
    if (!screen->features.calibrated_timestamps || !screen->queue.timestamp_bits ||
        screen->vk.GetPhysicalDeviceCalibrateableTimeDomainsEXT(screen->physical_device, &count, domains) < VK_SUCCESS)
        return false;
    size_t found = 0;
    for (uint32_t i = 0; i < count; i++)
        found += domains[i] == clocks[0].timeDomain || domains[i] == clocks[1].timeDomain;
    return found == ARRAY_SIZE(clocks);
}

uint64_t vulkan_duration(const vulkan_screen *screen, uint64_t ticks)
{
    ticks &= low_bits(screen->queue.timestamp_bits);
    return (uint64_t)((double)ticks * screen->properties.core.limits.timestampPeriod);
}

static void calibrate(vulkan_screen *screen, vulkan_calibration *calibration)
{
    uint64_t times[ARRAY_SIZE(clocks)];
    uint64_t deviation;
    if (vulkan_check(screen, screen->vk.GetCalibratedTimestampsEXT(screen->device, ARRAY_SIZE(clocks), clocks, times,
                                                                   &deviation)))
        *calibration = (vulkan_calibration){.ticks = times[0], .nanoseconds = times[1]};
}

uint64_t vulkan_host_time(vulkan_screen *screen, vulkan_calibration *calibration, uint64_t ticks)
{
    if (clock_nanoseconds() - calibration->nanoseconds > CALIBRATION_LIFETIME)
        calibrate(screen, calibration);
    bool is_earlier = (ticks - calibration->ticks) & BIT64(screen->queue.timestamp_bits - 1);
    if (is_earlier)
        return calibration->nanoseconds - vulkan_duration(screen, calibration->ticks - ticks);
    return calibration->nanoseconds + vulkan_duration(screen, ticks - calibration->ticks);
}
