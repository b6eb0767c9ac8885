#include <algorithm>

#include "host/host_plane.hpp"

namespace lapbook::host {

namespace {

// A block of rows is copied out a group at a time, so that each group's 32 KB of cells then has the first-level cache
// to itself and its bins come in order.
constexpr uint32_t kBlockRows = 1024, kTileGroups = 8;
constexpr uint32_t kRowsAhead = 24;

template <class Bin>
struct Block {
  // The spare rows keep the groups from sharing cache sets.
  alignas(64) Bin bins[kTileGroups][kBlockRows + 4][kGroupWidth];
  Cell cells[kBlockRows];
};

template <uint32_t lanes, class Bin, class Meanwhile>
BOTH_SIDES void addGroup(const Block<Bin>& block, uint32_t rows, uint32_t group, Cell* cells, Meanwhile meanwhile) {
  for (uint32_t at = 0; at < rows; ++at) {
    if (at % kTileGroups == 0) meanwhile();
    const Bin* bins = block.bins[group][at];
    const Cell cell = block.cells[at];
#pragma GCC unroll 16
    for (uint32_t lane = 0; lane < lanes; ++lane) cells[size_t(bins[lane]) * kGroupWidth + lane] += cell;
  }
}

template <class Bin>
void accumulate(const Shape shape, const BuildStep step, const Segment segment, Cell* histogram) {
  const Bin* tile = static_cast<const Bin*>(step.rowBins) + segment.firstGroup * kGroupWidth;
  const size_t tileBytes = segment.groups * kGroupWidth * sizeof(Bin);
  const auto rowAt = [&](uint32_t at) { return step.usesList() ? step.list[at] : ListedRow{at, step.gradients[at]}; };
  const auto prefetch = [&](uint32_t at) __attribute__((always_inline)) {
    if (at >= segment.end) return;
    const char* bytes = reinterpret_cast<const char*>(tile + size_t(rowAt(at).row) * shape.rowWidth);
    for (size_t line = 0; line < tileBytes; line += 64) __builtin_prefetch(bytes + line, 0, 2);
  };

  Block<Bin> block;
  for (uint32_t begin = segment.begin, fetched = begin; begin < segment.end; begin += kBlockRows) {
    const uint32_t end = std::min(segment.end, begin + kBlockRows);
    uint32_t rows = 0;
    for (uint32_t at = begin; at < end; ++at) {
      while (fetched < at + kRowsAhead) prefetch(fetched++);
      const ListedRow listed = rowAt(at);
      const Bin* bins = tile + size_t(listed.row) * shape.rowWidth;
      for (uint32_t group = 0; group < segment.groups; ++group) {
        memcpy(block.bins[group][rows], bins + group * kGroupWidth, sizeof block.bins[group][rows]);
      }
      block.cells[rows] = cellOf(listed.gradient, shape.unitHessian());
      rows += listed.gradient != kUnsampled;
    }
    // The next block is fetched while this one is added, when memory would be idle.
    const auto meanwhile = [&]() __attribute__((always_inline)) { prefetch(fetched++); };
    for (uint32_t group = 0; group < segment.groups; ++group) {
      Cell* cells = histogram + size_t(group) * shape.groupCells();
      const uint32_t features = shape.columns - (segment.firstGroup + group) * kGroupWidth;
      if (features <= 4) {
        addGroup<4>(block, rows, group, cells, meanwhile);
      } else if (features <= 8) {
        addGroup<8>(block, rows, group, cells, meanwhile);
      } else {
        addGroup<kGroupWidth>(block, rows, group, cells, meanwhile);
      }
    }
  }
}

// Moves `built` into the slot and off the parent, and leaves it zero for the next segment.
VECTORISED void flush(Cell* __restrict built, Cell* __restrict slot, Cell* __restrict parent, size_t cells,
                      bool first) {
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
