#include <algorithm>

#include "host/host_plane.hpp"

namespace lapbook::host {

namespace {

template <class LeafId>
void gatherRows(const BuildStep step, size_t begin, size_t end) {
  const LeafId* leafIds = static_cast<const LeafId*>(step.leafIds);
  uint32_t picked[kRowGrain];
  size_t count = 0;
  for (size_t row = begin; row < end; ++row) {
    picked[count] = uint32_t(row);
    count += (step.taskOfLeaf[leafIds[row]] != kNone) & (step.gradients[row] != kUnsampled);
  }
  std::vector<uint32_t> next(step.leaves);
  for (size_t at = 0; at < count; ++at) ++next[leafIds[picked[at]]];
  for (uint32_t task = 0; task < step.taskCount; ++task) {
    uint32_t& rows = next[step.tasks[task].leaf];
    if (rows) rows = __atomic_fetch_add(step.cursors + task, rows, __ATOMIC_RELAXED);
  }
  for (size_t at = 0; at < count; ++at) {
    const uint32_t row = picked[at];
    step.list[next[leafIds[row]]++] = {row, step.gradients[row]};
  }
}

}  // namespace

void HostPlane::listRows(const BuildStep& step) {
  withWidth(shape_.leafIdBytes(), [&]<class LeafId>(LeafId) {
    pool_.forRanges(shape_.rows, kRowGrain, [&](size_t begin, size_t end) {
      if (step.leafIds) return gatherRows<LeafId>(step, begin, end);
      for (size_t at = begin; at < end; ++at) step.list[at] = {step.rootRows[at], step.gradients[step.rootRows[at]]};
    });
  });
}

void HostPlane::countRows(const CountStep& step) {
  std::fill_n(step.counts, step.leaves, 0);
  withWidth(shape_.leafIdBytes(), [&]<class LeafId>(LeafId) {
    const LeafId* leafIds = static_cast<const LeafId*>(step.leafIds);
    pool_.forRanges(shape_.rows, 2 * kRowGrain, [&](size_t begin, size_t end) {
      // Neighbouring rows count apart, or rows of one leaf would wait on each other's increments.
      std::vector<uint32_t> counts(size_t(step.leaves) * 4);
      for (size_t row = begin; row < end; ++row)
        counts[leafIds[row] * 4 + row % 4] += step.gradients[row] != kUnsampled;
      for (uint32_t leaf = 0; leaf < step.leaves; ++leaf) {
        const uint32_t* four = &counts[leaf * 4];
        __atomic_fetch_add(step.counts + leaf, four[0] + four[1] + four[2] + four[3], __ATOMIC_RELAXED);
      }
    });
  });
}

}  // namespace lapbook::host
