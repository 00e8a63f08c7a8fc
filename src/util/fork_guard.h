/*
 * A child has only the thread that forked, so a lock that another held stays held for ever. The thread pool makes a
 * fork wait for its tasks. Code outside them puts these round any state that all contexts share. They nest, and cost
 * one atomic operation each.
 */
#pragma once

void fork_guard_enter(void);
void fork_guard_leave(void);
