#include "host/thread_pool.hpp"

#include <chrono>
#include <utility>

namespace lapbook::host {

namespace {

// Longer than the gap between two trees, so workers sleep only when the fit is elsewhere.
constexpr std::chrono::microseconds kSpin{600};

thread_local unsigned threadNumber = 0;

template <class Done>
bool spinUntil(Done done) {
  const auto deadline = std::chrono::steady_clock::now() + kSpin;
  while (!done()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
  }
  return true;
}

}  // namespace

ThreadPool::ThreadPool(unsigned threads) : stretches_(threads) {
  for (unsigned worker = 1; worker < threads; ++worker) {
    workers_.emplace_back([this, worker] {
      threadNumber = worker;
      work();
    });
  }
}

ThreadPool::~ThreadPool() {
  stopping_ = true;
  ++generation_;
  generation_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

unsigned ThreadPool::thisThread() { return threadNumber; }

void ThreadPool::keepingFailure(auto action) {
  try {
    action();
  } catch (...) {
    const std::lock_guard lock(failureMutex_);
    if (!failure_) failure_ = std::current_exception();
  }
}

void ThreadPool::forEach(size_t tasks, const std::function<void(size_t)>& body, const std::function<void()>& meanwhile,
                         const std::function<void()>& afterwards) {
  if (tasks <= 1 || workers_.empty()) {
    if (meanwhile) meanwhile();
    for (size_t task = 0; task < tasks; ++task) body(task);
    if (tasks > 0 && afterwards) afterwards();
    return;
  }
  body_ = &body;
  afterwards_ = &afterwards;
  unfinished_ = int64_t(tasks);
  const auto startOf = [&](size_t thread) -> uint64_t { return ceilDiv(thread * tasks, stretches_.size()); };
  for (size_t thread = 0; thread < stretches_.size(); ++thread) {
    stretches_[thread].bounds.store(startOf(thread + 1) << 32 | startOf(thread), std::memory_order_release);
  }
  ++generation_;
  generation_.notify_all();
  if (meanwhile) keepingFailure(meanwhile);
  runTasks();
  while (!spinUntil([this] { return unfinished_ == 0; })) std::this_thread::yield();
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

std::optional<uint32_t> ThreadPool::Stretch::claim(bool fromEnd) {
  for (uint64_t seen = bounds; uint32_t(seen) < seen >> 32;) {
    const uint64_t rest = fromEnd ? seen - (uint64_t(1) << 32) : seen + 1;
    if (bounds.compare_exchange_weak(seen, rest)) return uint32_t(fromEnd ? rest >> 32 : seen);
  }
  return std::nullopt;
}

void ThreadPool::runTasks() {
  // A claim keeps the loop open until it is counted, so body_ cannot change under the thread that holds one.
  int64_t claimed = 0;
  for (size_t away = 0; away < stretches_.size(); ++away) {
    Stretch& stretch = stretches_[(threadNumber + away) % stretches_.size()];
    for (; const auto task = stretch.claim(away > 0); ++claimed) keepingFailure([&] { (*body_)(*task); });
  }
  if (claimed == 0) return;
  if (*afterwards_) keepingFailure(*afterwards_);
  unfinished_ -= claimed;
}

void ThreadPool::work() {
  for (int seen = 0; !stopping_;) {
    if (!spinUntil([&] { return generation_ != seen; })) generation_.wait(seen);
    seen = generation_;
    runTasks();
  }
}

}  // namespace lapbook::host
