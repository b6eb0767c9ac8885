#pragma once

#include <sys/mman.h>

#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <string>

#include "host/thread_pool.hpp"

namespace lapbook::host {

constexpr size_t kHugePage = 2 << 20;

// Gathered rows miss the TLB on almost every read unless they lie in huge pages.
inline void preferHugePages([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr size_t kPage = 4096;
  const size_t skip = -reinterpret_cast<uintptr_t>(memory) % kPage;
  if (bytes > skip) madvise(static_cast<char*>(memory) + skip, bytes - skip, MADV_HUGEPAGE);
#endif
}

// Uninitialised.
inline std::shared_ptr<void> allocatePages(size_t bytes) {
  const size_t alignment = bytes >= kHugePage ? kHugePage : 128;
  void* memory = std::aligned_alloc(alignment, roundUp(bytes + 1, alignment));
  if (!memory) throw std::runtime_error("Out of host memory: " + std::to_string(bytes >> 20) + " MiB were refused");
  if (bytes >= kHugePage) preferHugePages(memory, bytes);
  return {memory, std::free};
}

// On all threads, because most of the cost of fresh memory is in its page faults.
inline void fillZeros(ThreadPool& pool, void* memory, size_t bytes) {
  pool.forRanges(bytes, kHugePage,
                 [&](size_t begin, size_t end) { memset(static_cast<char*>(memory) + begin, 0, end - begin); });
}

}  // namespace lapbook::host
