#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "core/portable.hpp"

// Builds a function for several instruction sets; the loader picks the best that the processor has.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12
#ifdef LAPBOOK_NO_AVX512
#define VECTORISED __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#endif
#else
#define VECTORISED
#endif

namespace lapbook::host {

// A loop ends when its tasks are done, not when every thread has checked in as with OpenMP. A fit runs thousands of
// short loops, and on a shared machine a descheduled thread would otherwise stall each of them.
//
// Each thread has a stretch of the tasks, which it takes in order, so that neighbouring tasks share a cache. Then it
// helps the others, from the ends of theirs.
class ThreadPool {
 public:
  explicit ThreadPool(unsigned threads);
  ~ThreadPool();

  unsigned threads() const { return unsigned(workers_.size()) + 1; }
  // Within a loop, a number below threads() that no other of its threads has.
  static unsigned thisThread();

  // Runs body(0) to body(tasks - 1), and rethrows the first exception. The caller runs `meanwhile` before it joins in,
  // and each thread that took tasks runs `afterwards` once it finds no more.
  void forEach(size_t tasks, const std::function<void(size_t)>& body, const std::function<void()>& meanwhile = {},
               const std::function<void()>& afterwards = {});

  // Runs body(begin, end) over [0, count) in steps of `grain`.
  template <class Body>
  void forRanges(size_t count, size_t grain, Body&& body, const std::function<void()>& meanwhile = {}) {
    const auto range = [&](size_t task) { body(task * grain, lesser(count, (task + 1) * grain)); };
    forEach(ceilDiv(count, grain), range, meanwhile);
  }

 private:
  // The unclaimed tasks of one thread: the first in the low half, and the one past the last in the high half.
  struct alignas(64) Stretch {
    std::atomic<uint64_t> bounds{0};

    std::optional<uint32_t> claim(bool fromEnd);
  };

  void work();
  void runTasks();
  void keepingFailure(auto action);

  std::vector<Stretch> stretches_;
  std::vector<std::thread> workers_;
  const std::function<void(size_t)>* body_ = nullptr;
  const std::function<void()>* afterwards_ = nullptr;
  alignas(64) std::atomic<int64_t> unfinished_{0};
  alignas(64) std::atomic<int> generation_{0};
  std::atomic<bool> stopping_{false};
  std::mutex failureMutex_;
  std::exception_ptr failure_;
};

}  // namespace lapbook::host
