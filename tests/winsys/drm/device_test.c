#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/sysmacros.h>

#include <cmocka.h>

#include "winsys/drm/device.h"

#define CARD(number) makedev(226, number)
#define RENDER(number) makedev(226, 128 + (number))

static void test_a_node_or_an_address_identifies_a_device(UNUSED void **state)
{
    const drm_device device = {.primary.number = CARD(1), .render.number = RENDER(0), .pci_address = "0000:01:00.0"};
    assert_true(drm_device_matches(&device, CARD(1), 0, ""));
    assert_true(drm_device_matches(&device, 0, RENDER(0), ""));
    assert_true(drm_device_matches(&device, 0, 0, "0000:01:00.0"));
    assert_false(drm_device_matches(&device, CARD(0), RENDER(1), "0000:02:00.0"));
}

static void test_what_both_lack_is_no_match(UNUSED void **state)
{
    assert_false(drm_device_matches(&(drm_device){.primary.number = CARD(0)}, 0, 0, ""));
    assert_false(drm_device_matches(&(drm_device){.render.number = RENDER(0)}, 0, RENDER(1), ""));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_node_or_an_address_identifies_a_device),
        cmocka_unit_test(test_what_both_lack_is_no_match),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
