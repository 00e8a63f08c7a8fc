#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#include "util/thread_pool.h"

#define INDEX_COUNT 1000

static void count_visit(void *visits, unsigned index)
{
    atomic_fetch_add(&((atomic_uint *)visits)[index], 1);
}

static bool visits_each_index_once(void)
{
    atomic_uint visits[INDEX_COUNT] = {0};
    thread_pool_for(INDEX_COUNT, count_visit, visits);
    for (unsigned i = 0; i < INDEX_COUNT; i++) {
        if (visits[i] != 1)
            return false;
    }
    return true;
}

static void runs_a_loop_on_its_threads(UNUSED void **state)
{
    assert_int_equal(thread_pool_size(), 3);
    for (unsigned round = 0; round < 100; round++)
        assert_true(visits_each_index_once());
}

static void works_in_a_forked_child(UNUSED void **state)
{
    assert_true(visits_each_index_once());
    pid_t child = fork();
    if (child == 0)
        _exit(visits_each_index_once() ? EXIT_SUCCESS : EXIT_FAILURE);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static bool is_never_done(UNUSED const void *data)
{
    return false;
}

static void gives_up_waiting_when_the_time_is_out(UNUSED void **state)
{
    assert_false(thread_pool_wait(is_never_done, NULL, 0));
    assert_false(thread_pool_wait(is_never_done, NULL, 2000000));
}

int main(void)
{
    setenv("EKA_THREADS", "3", true);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_a_loop_on_its_threads),
        cmocka_unit_test(works_in_a_forked_child),
        cmocka_unit_test(gives_up_waiting_when_the_time_is_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
