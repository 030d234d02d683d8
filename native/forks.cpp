#include "native/forks.h"

#include <pthread.h>

#include <memory>
#include <new>

#include "compiler/syntax/parser_lock.h"

namespace muster::native {
namespace {

std::shared_mutex& fork_gate() {
  static std::shared_mutex gate;
  return gate;
}

void before_fork() {
  fork_gate().lock();
  syntax::ParserLock::lock();
}

void after_fork_in_parent() {
  syntax::ParserLock::unlock();
  fork_gate().unlock();
}

void after_fork_in_child() {
  syntax::ParserLock::unlock();
  // It knows its owner by a thread's number, which has changed.
  std::construct_at(&fork_gate());
}

}  // namespace

void prepare_for_forks() {
  static const int error = pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
  if (error != 0) throw std::bad_alloc();
}

std::shared_lock<std::shared_mutex> put_off_forks() { return std::shared_lock(fork_gate()); }

}  // namespace muster::native
