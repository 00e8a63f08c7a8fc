/* Which of several devices the driver takes. */
#include <sys/stat.h>

#include "drivers/vulkan/device_choice.h"
#include "rig.h"

static vulkan_device_info devices[] = {
    {.name = "llvmpipe", .is_cpu = true},
    {.name = "Old Discrete 700", .is_discrete = true, .lack = "Vulkan 1.3"},
    {.name = "Integrated", .pci_address = "0000:00:02.0"},
    {.name = "New Discrete 4090", .is_discrete = true},
};

static int choose(const char *wish)
{
    return vulkan_choose_device(devices, ARRAY_SIZE(devices), wish);
}

static void a_usable_gpu_comes_before_a_cpu(UNUSED void **state)
{
    assert_int_equal(choose(NULL), 3);
    assert_int_equal(vulkan_choose_device(devices, 3, NULL), 2);
    assert_int_equal(vulkan_choose_device(devices, 2, NULL), 0);
    assert_int_equal(vulkan_choose_device(devices + 1, 1, NULL), -1);
    assert_int_equal(vulkan_choose_device(devices, 0, NULL), -1);
}

static void a_wish_is_a_number_a_name_an_address_or_a_node(UNUSED void **state)
{
    struct stat node;
    assert_int_equal(stat("/dev/null", &node), 0);
    devices[2].render_node = node.st_rdev;
    assert_int_equal(choose("0"), 0);
    assert_int_equal(choose("4090"), 3);
    assert_int_equal(choose("INTEGRATED"), 2);
    assert_int_equal(choose("0000:00:02.0"), 2);
    assert_int_equal(choose("/dev/null"), 2);
}

static void a_wish_that_cannot_be_met_gets_no_other_device(UNUSED void **state)
{
    const char *const wishes[] = {"1", "9", "Old", "none such", "/", "/dev/zero"};
    for (size_t i = 0; i < ARRAY_SIZE(wishes); i++)
        assert_int_equal(choose(wishes[i]), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_usable_gpu_comes_before_a_cpu),
        cmocka_unit_test(a_wish_is_a_number_a_name_an_address_or_a_node),
        cmocka_unit_test(a_wish_that_cannot_be_met_gets_no_other_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
