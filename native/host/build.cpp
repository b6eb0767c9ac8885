#include <algorithm>
#include <numeric>

#include "host/host_plane.hpp"

namespace lapbook::host {

namespace {

// Rows are taken in blocks, and a block's bins are copied out a group at a time. Each group's 32 KB of cells then has
// the first-level cache to itself.
constexpr uint32_t kBlockRows = 1024, kTileGroups = 8;

struct Block {
  uint32_t count;
  uint32_t rows[kBlockRows];
  Cell cells[kBlockRows];
};

VECTORISED void readBlock(const BuildStep& step, bool unitHessian, uint32_t begin, uint32_t end,
                          Block& __restrict block) {
  const uint32_t count = begin < end ? std::min(kBlockRows, end - begin) : 0;
  RowGradient gradients[kBlockRows];
  if (step.usesList()) {
    const ListedRow* list = step.list + begin;
    for (size_t at = 0; at < count; ++at) block.rows[at] = list[at].row;
    for (size_t at = 0; at < count; ++at) gradients[at] = list[at].gradient;
  } else {
    std::iota(block.rows, block.rows + count, begin);
    std::copy_n(step.gradients + begin, count, gradients);
  }
  block.count = count;
  if (step.sampled && !step.leafIds) {
    block.count = 0;
    for (size_t at = 0; at < count; ++at) {
      block.rows[block.count] = block.rows[at];
      gradients[block.count] = gradients[at];
      block.count += gradients[at] != kUnsampled;
    }
  }
  for (size_t at = 0; at < block.count; ++at) block.cells[at] = cellOf(gradients[at], unitHessian);
}

template <uint32_t lanes, class Bin, class Meanwhile>
BOTH_SIDES void addGroup(const Block& block, const Bin (*bins)[kGroupWidth], Cell* cells, Meanwhile meanwhile) {
  for (size_t at = 0, count = block.count; at < count; ++at) {
    if (at % 8 == 0) meanwhile();
    const Cell cell = block.cells[at];
    UNROLLED for (uint32_t lane = 0; lane < lanes; ++lane) cells[size_t(bins[at][lane]) * kGroupWidth + lane] += cell;
  }
}

template <class Bin>
void accumulate(const Shape shape, const BuildStep& step, const Segment segment, Cell* histogram) {
  const Bin* tile = static_cast<const Bin*>(step.rowBins) + segment.firstGroup * kGroupWidth;
  const size_t rowWidth = shape.rowWidth, tileBytes = segment.groups * kGroupWidth * sizeof(Bin);
  const uint32_t fetchesATurn = tileBytes > 16 ? ceilDiv(8, segment.groups) : 0;
  Block blocks[2], *block = blocks, *next = blocks + 1;
  alignas(64) Bin bins[kBlockRows][kGroupWidth];
  readBlock(step, shape.unitHessian(), segment.begin, segment.end, *block);
  for (uint32_t begin = segment.begin; begin < segment.end; begin += kBlockRows, std::swap(block, next)) {
    readBlock(step, shape.unitHessian(), begin + kBlockRows, segment.end, *next);
    // The next block's rows are fetched evenly while this one is added, when memory would be idle.
    uint32_t fetched = 0;
    const auto meanwhile = [&]() __attribute__((always_inline)) {
      for (const uint32_t until = std::min(fetched + fetchesATurn, next->count); fetched < until; ++fetched) {
        const char* bytes = reinterpret_cast<const char*>(tile + next->rows[fetched] * rowWidth);
        for (size_t line = 0; line < tileBytes; line += 64) __builtin_prefetch(bytes + line, 0, 2);
      }
    };
    for (uint32_t group = 0; group < segment.groups; ++group) {
      const Bin* column = tile + group * kGroupWidth;
      for (size_t at = 0, count = block->count; at < count; ++at) {
        memcpy(bins[at], column + block->rows[at] * rowWidth, sizeof bins[at]);
      }
      Cell* cells = histogram + size_t(group) * shape.groupCells();
      const uint32_t features = shape.columns - (segment.firstGroup + group) * kGroupWidth;
      if (features <= 4) {
        addGroup<4>(*block, bins, cells, meanwhile);
      } else if (features <= 8) {
        addGroup<8>(*block, bins, cells, meanwhile);
      } else {
        addGroup<kGroupWidth>(*block, bins, cells, meanwhile);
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
