#include <algorithm>

#include "host/host_plane.hpp"

namespace lapbook::host {

namespace {

// Rows are taken in blocks that stay in the second-level cache while each group's 32 KB of cells has the first.
constexpr uint32_t kBlockRows = 1024;
constexpr uint32_t kTileGroups = 8;

template <class Bin>
struct Block {
  const Bin* bins[kBlockRows];
  Cell cells[kBlockRows];
  uint32_t count;
};

template <class Bin>
BOTH_SIDES void fillBlock(const Shape& shape, const BuildStep& step, const Segment& segment, uint32_t begin,
                          Block<Bin>& block) {
  const Bin* tile = static_cast<const Bin*>(step.rowBins) + segment.firstGroup * kGroupWidth;
  uint32_t count = 0;
  for (uint32_t at = begin; at < std::min(segment.end, begin + kBlockRows); ++at) {
    const ListedRow listed = step.usesList() ? step.list[at] : ListedRow{at, step.gradients[at]};
    block.bins[count] = tile + size_t(listed.row) * shape.rowWidth;
    block.cells[count] = cellOf(listed.gradient, shape.unitHessian());
    count += listed.gradient != kUnsampled;
  }
  block.count = count;
}

template <class Bin>
VECTORISED void accumulate(const Shape shape, const BuildStep& step, const Segment segment, Cell* histogram) {
  Block<Bin> blocks[2];
  Block<Bin>*current = blocks, *next = blocks + 1;
  fillBlock(shape, step, segment, segment.begin, *current);
  const uint32_t tileBytes = segment.groups * kGroupWidth * sizeof(Bin);
  for (uint32_t begin = segment.begin; begin < segment.end; begin += kBlockRows, std::swap(current, next)) {
    fillBlock(shape, step, segment, begin + kBlockRows, *next);
    // The next block is fetched evenly over all the passes of this one, so memory is never idle.
    uint32_t fetched = 0;
    const uint32_t count = current->count, nextCount = next->count;
    for (uint32_t group = 0; group < segment.groups; ++group) {
      Cell* cells = histogram + size_t(group) * shape.groupCells();
      for (uint32_t at = 0, untilFetch = 1; at < count; ++at) {
        if (--untilFetch == 0) {
          untilFetch = segment.groups;
          if (fetched < nextCount) {
            const char* ahead = reinterpret_cast<const char*>(next->bins[fetched++]);
            for (uint32_t line = 0; line < tileBytes; line += 64) __builtin_prefetch(ahead + line, 0, 2);
            __builtin_prefetch(ahead + tileBytes - 1, 0, 2);
          }
        }
        const Bin* bins = current->bins[at] + group * kGroupWidth;
        const Cell cell = current->cells[at];
        __builtin_prefetch(current->bins[std::min(at + 8, count - 1)] + group * kGroupWidth);
#pragma GCC unroll 16
        for (uint32_t lane = 0; lane < kGroupWidth; ++lane) cells[size_t(bins[lane]) * kGroupWidth + lane] += cell;
      }
    }
  }
}

// Moves `built` into the slot and off the parent, and leaves it zero for the next segment.
VECTORISED void flush(Cell* __restrict built, Cell* __restrict slot, Cell* __restrict parent, size_t cells, bool first) {
  for (size_t at = 0; at < cells; ++at) {
    slot[at] = (first ? 0 : slot[at]) + built[at];
    if (parent) parent[at] -= built[at];
    built[at] = 0;
  }
}

struct TileState {
  std::mutex mutex;
  bool started = false;
};

}  // namespace

BuildGrain HostPlane::buildGrain() const {
  return {pool_.threads() * 3, std::max(1u, kTileGroups * 256 / std::max(256u, shape_.bins)), shape_.bins};
}

void HostPlane::build(const BuildStep& step) {
  if (step.usesList()) listRows(step);
  const size_t tiles = ceilDiv(shape_.groups(), step.tileGroups);
  std::vector<TileState> states(step.taskCount * tiles);
  withWidth(shape_.binBytes(), [&]<class Bin>(Bin) {
    pool_.forEach(step.parts, [&](size_t part) {
      thread_local std::vector<Cell> built;
      built.resize(size_t(step.tileGroups) * shape_.groupCells());
      for (uint32_t index = step.partStarts[part]; index < step.partStarts[part + 1]; ++index) {
        const Segment& segment = step.segments[index];
        accumulate<Bin>(shape_, step, segment, built.data());

        const BuildTask& task = step.tasks[segment.task];
        Cell* tile = step.histograms + size_t(segment.firstGroup) * shape_.groupCells();
        Cell* parent = task.parentSlot == kNone ? nullptr : tile + task.parentSlot * shape_.slotCells();
        TileState& state = states[segment.task * tiles + segment.firstGroup / step.tileGroups];
        const std::lock_guard lock(state.mutex);
        flush(built.data(), tile + task.slot * shape_.slotCells(), parent, size_t(segment.groups) * shape_.groupCells(),
              !state.started);
        state.started = true;
      }
    });
  });
}

}  // namespace lapbook::host
