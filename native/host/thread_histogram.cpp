#include "host/thread_histogram.hpp"

#include <algorithm>

#include "host/accumulate.hpp"
#include "host/pages.hpp"

namespace lapbook::host {

namespace {

// Small enough for 16 threads to hand over at once, even for a narrow table.
constexpr uint32_t kStripeBins = 64;
// In a gate, while a thread writes its stripe.
constexpr uint32_t kBusy = kNone;

VECTORISED void subtractCells(Cell* __restrict whole, const Cell* __restrict part, size_t cells) {
  for (size_t at = 0; at < cells; ++at) whole[at] -= part[at];
}

// Moves some bins of a group from a thread's cells to a slot's, a cache line of each feature at a time.
VECTORISED void moveBins(Cell* __restrict from, size_t stride, size_t bins, bool isFirst, Cell* __restrict to) {
  constexpr size_t kLine = 8;
  for (const Cell* end = from + bins; from < end; from += kLine, to += kLine * kGroupWidth) {
    Cell taken[kGroupWidth][kLine], turned[kLine * kGroupWidth];
    for (size_t lane = 0; lane < kGroupWidth; ++lane) {
      memcpy(taken[lane], from + lane * stride, sizeof *taken);
      memset(from + lane * stride, 0, sizeof *taken);
    }
#pragma GCC unroll 1
    for (size_t bin = 0; bin < kLine; ++bin) {
      UNROLLED for (size_t lane = 0; lane < kGroupWidth; ++lane) turned[bin * kGroupWidth + lane] = taken[lane][bin];
    }
    if (isFirst) {
      memcpy(to, turned, sizeof turned);
    } else {
      for (size_t at = 0; at < std::size(turned); ++at) to[at] += turned[at];
    }
  }
}

size_t cellsFor(const Shape& shape, uint32_t tileGroups) {
  return tileGroups * kGroupWidth * featureStride(shape.bins);
}

}  // namespace

ThreadHistogram::ThreadHistogram(const Shape& shape, uint32_t tileGroups)
    : shape_(shape),
      cells_(allocatePages(cellsFor(shape, tileGroups) * sizeof(Cell))),
      room_(allocatePages(roomBytesFor(shape, tileGroups))) {
  std::fill_n(static_cast<Cell*>(cells_.get()), cellsFor(shape, tileGroups), 0);
}

size_t ThreadHistogram::gatesFor(const Shape& shape, size_t tasks) {
  return tasks * shape.groups() * ceilDiv(shape.bins, kStripeBins);
}

void ThreadHistogram::add(const BuildStep& step, const Segment& segment, std::span<Gate> gates) {
  if (segment.task != held_.task || segment.firstGroup != held_.firstGroup) handOver(step, gates);
  const BuildTask task = step.plan.tasks[segment.task];
  const uint32_t rows = segment.end - segment.begin;
  if (rows < task.end - task.begin || rows > kBlockRows) {
    held_ = segment;
    heldRows_ += rows;
    return accumulate(shape_, step, segment, CellOrder::kByFeature, static_cast<Cell*>(cells_.get()), room_.get());
  }
  // A small leaf would not repay a hand-over.
  const size_t cells = size_t(segment.groups) * shape_.groupCells();
  Cell* inFirstSlot = step.histograms + size_t(segment.firstGroup) * shape_.groupCells();
  Cell* built = inFirstSlot + task.slot * shape_.slotCells();
  std::fill_n(built, cells, 0);
  accumulate(shape_, step, segment, CellOrder::kAsSlot, built, room_.get());
  if (task.parentSlot != kNone) subtractCells(inFirstSlot + task.parentSlot * shape_.slotCells(), built, cells);
}

void ThreadHistogram::handOver(const BuildStep& step, std::span<Gate> gates) {
  if (heldRows_ == 0) return;
  const BuildTask task = step.plan.tasks[held_.task];
  const size_t stripesEach = ceilDiv(shape_.bins, kStripeBins), stride = featureStride(shape_.bins);
  const auto tryStripe = [&](size_t stripe) {
    uint32_t* gate = &gates[(size_t(held_.task) * shape_.groups() + held_.firstGroup) * stripesEach + stripe].rows;
    const uint32_t before = __atomic_exchange_n(gate, kBusy, __ATOMIC_ACQUIRE);
    if (before == kBusy) return false;
    const size_t group = stripe / stripesEach, firstBin = stripe % stripesEach * kStripeBins;
    const size_t bins = lesser<size_t>(kStripeBins, shape_.bins - firstBin);
    Cell* mine = static_cast<Cell*>(cells_.get()) + group * kGroupWidth * stride + firstBin;
    Cell* inFirstSlot = step.histograms + (held_.firstGroup + group) * shape_.groupCells() + firstBin * kGroupWidth;
    Cell* built = inFirstSlot + task.slot * shape_.slotCells();
    moveBins(mine, stride, bins, before == 0, built);
    const bool isComplete = before + heldRows_ == task.end - task.begin;
    if (isComplete && task.parentSlot != kNone) {
      subtractCells(inFirstSlot + task.parentSlot * shape_.slotCells(), built, bins * kGroupWidth);
    }
    __atomic_store_n(gate, isComplete ? 0 : before + heldRows_, __ATOMIC_RELEASE);
    return true;
  };
  // Threads start at different stripes, and come back to those that another holds.
  std::vector<size_t> left(held_.groups * stripesEach);
  for (size_t at = 0; at < left.size(); ++at) left[at] = (at + ThreadPool::thisThread() * 5) % left.size();
  while (!left.empty()) {
    if (std::erase_if(left, tryStripe) == 0) std::this_thread::yield();
  }
  heldRows_ = 0;
}

}  // namespace lapbook::host
