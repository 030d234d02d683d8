// A child process has only the thread that forked, so a lock that another thread held is never
// given up there. These have a fork wait for the work that holds a lock of the whole process.
#pragma once

#include <shared_mutex>

namespace muster::native {

/// From now on a fork waits for the parser, and for every `put_off_forks`.
void prepare_for_forks();
/// Any number of threads can hold one at once.
std::shared_lock<std::shared_mutex> put_off_forks();

}  // namespace muster::native
