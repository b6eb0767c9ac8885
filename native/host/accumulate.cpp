#include "host/accumulate.hpp"

#include <algorithm>
#include <numeric>

#include "host/thread_pool.hpp"

namespace lapbook::host {

namespace {

// Rows that are added between two prefetches, and the least that are fetched ahead.
constexpr uint32_t kTurnRows = 8, kLeastFetched = 512;

// One group's bins of a block, so that the group's 32 KB of cells has the first-level cache to itself. The spare rows
// keep strips out of each other's cache sets.
template <class Bin>
using Strip = Bin[kBlockRows + 20][kGroupWidth];

struct Block {
  // In whole turns: the last is filled up with rows that add nothing.
  uint32_t count;
  uint32_t rows[kBlockRows];
  Cell cells[kBlockRows];
};

VECTORISED void readBlock(const BuildStep& step, bool unitHessian, uint32_t begin, uint32_t end,
                          Block& __restrict block) {
  size_t count = end - begin;
  RowGradient gradients[kBlockRows];
  if (step.usesList()) {
    const ListedRow* list = step.list + begin;
    for (size_t at = 0; at < count; ++at) block.rows[at] = list[at].row;
    for (size_t at = 0; at < count; ++at) gradients[at] = list[at].gradient;
  } else {
    std::iota(block.rows, block.rows + count, begin);
    std::copy_n(step.gradients + begin, count, gradients);
  }
  if (step.sampled && !step.leafIds) {
    count = 0;
    for (size_t at = 0; at < end - begin; ++at) {
      block.rows[count] = block.rows[at];
      gradients[count] = gradients[at];
      count += gradients[at] != kUnsampled;
    }
  }
  for (size_t at = 0; at < count; ++at) block.cells[at] = cellOf(gradients[at], unitHessian);
  block.count = roundUp(count, kTurnRows);
  std::fill(block.rows + count, block.rows + block.count, 0);
  std::fill(block.cells + count, block.cells + block.count, 0);
}

// Four rows at a time, since neighbouring stores to one cache line commit together.
template <class Bin>
BOTH_SIDES void copyBins(const Block& block, const Bin* tile, size_t rowWidth, size_t groups, Strip<Bin>* strips) {
  for (size_t at = 0, count = block.count; at < count; at += 4) {
    const Bin* from[4];
    UNROLLED for (size_t row = 0; row < 4; ++row) from[row] = tile + block.rows[at + row] * rowWidth;
    for (size_t group = 0; group < groups; ++group) {
      UNROLLED for (size_t row = 0; row < 4; ++row) {
        memcpy(strips[group][at + row], from[row] + group * kGroupWidth, sizeof **strips);
      }
    }
  }
}

template <uint32_t lanes, class Bin>
BOTH_SIDES void addGroup(const Block& block, const Strip<Bin>& strip, Cell* cells, size_t laneStride, size_t binStride,
                         auto meanwhile) {
  for (size_t turn = 0, count = block.count; turn < count; turn += kTurnRows) {
    meanwhile();
#pragma GCC unroll 4
    for (size_t at = turn; at < turn + kTurnRows; ++at) {
      const Cell cell = block.cells[at];
      const Bin* bins = strip[at];
      UNROLLED for (uint32_t lane = 0; lane < lanes; ++lane) {
        Cell* feature = cells + lane * laneStride;
        feature[bins[lane] * binStride] += cell;
      }
    }
  }
}

template <CellOrder order, class Bin>
__attribute__((noinline)) void addRows(const Shape shape, const BuildStep& step, const Segment segment, Cell* histogram,
                                       Strip<Bin>* strips) {
  constexpr bool kByFeature = order == CellOrder::kByFeature;
  // Constants where they can be, so that they become part of each addition's address.
  const size_t laneStride = kByFeature ? featureStride(sizeof(Bin) == 1 ? 256 : shape.bins) : 1;
  const size_t binStride = kByFeature ? 1 : kGroupWidth;
  const size_t groupCells = kByFeature ? kGroupWidth * laneStride : shape.groupCells();

  const Bin* tile = static_cast<const Bin*>(step.rowBins) + segment.firstGroup * kGroupWidth;
  const size_t rowWidth = shape.rowWidth, tileBytes = segment.groups * kGroupWidth * sizeof(Bin);
  const uint32_t fetchesATurn = tileBytes > 16 ? ceilDiv(kTurnRows, segment.groups) : 0;
  const uint32_t listed = step.plan.tasks[step.plan.taskCount() - 1].end, rows = segment.end - segment.begin;
  const uint32_t blockRows = ceilDiv(rows, ceilDiv(rows, kBlockRows));
  const ListedRow* list = step.usesList() ? step.list : nullptr;
  Block block;
  for (uint32_t begin = segment.begin, end; begin < segment.end; begin = end) {
    end = begin + lesser(blockRows, segment.end - begin);
    readBlock(step, shape.unitHessian, begin, end, block);
    copyBins(block, tile, rowWidth, segment.groups, strips);
    // The list's next rows, of whichever leaf, are fetched evenly while these are added, when memory would be idle.
    size_t fetched = end;
    const size_t lastFetched = end + lesser(listed - end, greater(blockRows, kLeastFetched));
    const auto meanwhile = [&]() __attribute__((always_inline)) {
      for (const size_t until = lesser(fetched + fetchesATurn, lastFetched); fetched < until; ++fetched) {
        const char* bytes = reinterpret_cast<const char*>(tile + (list ? list[fetched].row : fetched) * rowWidth);
        for (size_t line = 0; line < tileBytes; line += 64) __builtin_prefetch(bytes + line, 0, 2);
      }
    };
    for (uint32_t group = 0; group < segment.groups; ++group) {
      Cell* cells = histogram + group * groupCells;
      const uint32_t features = shape.columns - (segment.firstGroup + group) * kGroupWidth;
      if (features <= 4) {
        addGroup<4>(block, strips[group], cells, laneStride, binStride, meanwhile);
      } else if (features <= 8) {
        addGroup<8>(block, strips[group], cells, laneStride, binStride, meanwhile);
      } else {
        addGroup<kGroupWidth>(block, strips[group], cells, laneStride, binStride, meanwhile);
      }
    }
  }
}

}  // namespace

size_t roomBytesFor(const Shape& shape, uint32_t tileGroups) {
  return tileGroups * sizeof(Strip<uint8_t>) * shape.binBytes();
}

void accumulate(const Shape& shape, const BuildStep& step, const Segment& segment, CellOrder order, Cell* cells,
                void* room) {
  withWidth(shape.binBytes(), [&]<class Bin>(Bin) {
    const auto add =
        order == CellOrder::kByFeature ? addRows<CellOrder::kByFeature, Bin> : addRows<CellOrder::kAsSlot, Bin>;
    add(shape, step, segment, cells, static_cast<Strip<Bin>*>(room));
  });
}

}  // namespace lapbook::host
