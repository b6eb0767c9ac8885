#pragma once

#include <sys/mman.h>

#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <string>

#include "core/portable.hpp"

namespace lapbook::host {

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
  constexpr size_t kHugePage = 2 << 20;
  const size_t alignment = bytes >= kHugePage ? kHugePage : 128;
  void* memory = std::aligned_alloc(alignment, roundUp(bytes + 1, alignment));
  if (!memory) throw std::runtime_error("Out of host memory: " + std::to_string(bytes >> 20) + " MiB were refused");
  if (bytes >= kHugePage) preferHugePages(memory, bytes);
  return {memory, std::free};
}

}  // namespace lapbook::host
