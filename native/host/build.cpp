#include <algorithm>

#include "host/host_plane.hpp"

namespace lapbook::host {

namespace {

constexpr uint32_t kTileGroups = 8;
// Each thread's share is cut into parts of at least this many rows by groups, so that others can take some over.
constexpr size_t kLeastPart = 32'768, kMostPartsEach = 16;

}  // namespace

BuildGrain HostPlane::buildGrain() const {
  const uint32_t threads = pool_.threads();
  const size_t share = size_t(shape_.rows) * shape_.groups() / threads;
  const size_t partsEach = std::clamp<size_t>(share / kLeastPart, 1, kMostPartsEach);
  const uint32_t maxGroups = std::max(1u, kTileGroups * 256 / std::max(256u, shape_.bins));
  return {threads == 1 ? 1 : threads * uint32_t(partsEach), groupsPerTile(shape_.groups(), maxGroups), shape_.bins * 2};
}

void HostPlane::build(const BuildStep& step) {
  if (step.siblings && step.siblings->head.pairs == 0) return;
  if (step.siblings && step.counts) countRows(step);
  OneThread team;
  planBuild(team, shape_, step.plan, step.siblings, step.counts, step.slotOfLeaf);
  if (step.usesList()) listRows(step);

  gates_.resize(std::max(gates_.size(), ThreadHistogram::gatesFor(shape_, step.plan.taskCount())));
  const auto mine = [&]() -> ThreadHistogram& {
    auto& histogram = threadHistograms_[ThreadPool::thisThread()];
    return histogram ? *histogram : histogram.emplace(shape_, step.plan.grain.tileGroups);
  };
  const auto addPart = [&](size_t part) {
    step.plan.forEachSegment(part, shape_.groups(),
                             [&](const Segment& segment, const BuildTask&) { mine().add(step, segment, gates_); });
  };
  pool_.forEach(step.plan.grain.parts, addPart, {}, [&] { mine().handOver(step, gates_); });
}

}  // namespace lapbook::host
