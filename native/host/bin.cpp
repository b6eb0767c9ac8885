#include <bit>

#include "host/host_plane.hpp"

namespace lapbook::host {

namespace {

// Searches that advance together, which hides their latency and still fits in registers; and rows held at a time.
constexpr size_t kTogether = 8, kBlockRows = 64;

// Each feature's cuts as a search tree, whose node n has the children 2n and 2n + 1.
std::vector<Key> arrangeAsHeaps(ThreadPool& pool, const Shape& shape, const Key* cuts) {
  const size_t width = shape.cutsWidth;
  std::vector<Key> heaps(shape.columns * width);
  pool.forEach(shape.columns, [&](size_t column) {
    for (size_t node = 1; node < width; ++node) {
      const size_t levelStart = std::bit_floor(node), span = width / levelStart;
      heaps[column * width + node] = cuts[column * width + (node - levelStart) * span + span / 2 - 1];
    }
  });
  return heaps;
}

VECTORISED void readKeys(const Matrix raw, size_t begin, size_t count, size_t column, Key* __restrict keys) {
  float values[kBlockRows] = {};
  for (size_t row = 0; row < count; ++row) values[row] = raw.at(begin + row, column);
  for (size_t row = 0; row < kBlockRows; ++row) keys[row] = keyOf(values[row]);
}

// The nodes stay in registers only while the compiler leaves them out of vectors.
template <class Bin>
__attribute__((noinline, optimize("no-tree-vectorize"))) void search(const Key* heap, size_t width, const Key* keys,
                                                                     Bin* bins) {
  for (const Key* end = keys + kBlockRows; keys < end; keys += kTogether, bins += kTogether) {
    size_t at[kTogether];
    UNROLLED for (size_t row = 0; row < kTogether; ++row) at[row] = 1;
    while (at[0] < width) {
      UNROLLED for (size_t row = 0; row < kTogether; ++row) at[row] = 2 * at[row] + 1 - (keys[row] < heap[at[row]]);
    }
    UNROLLED for (size_t row = 0; row < kTogether; ++row) bins[row] = Bin(binOf(keys[row], at[row] - width));
  }
}

template <class Bin>
void binBlock(const Shape& shape, const BinStep& step, const Key* heaps, size_t first, size_t begin, size_t count) {
  Bin bins[kGroupWidth][kBlockRows] = {};
  for (size_t column = first; column < lesser<size_t>(first + kGroupWidth, shape.columns); ++column) {
    Key keys[kBlockRows];
    readKeys(step.raw, begin, count, column, keys);
    search(heaps + column * shape.cutsWidth, shape.cutsWidth, keys, bins[column - first]);
    static_assert(kRowPadding % kBlockRows == 0);
    memcpy(static_cast<Bin*>(step.columnBins) + column * shape.paddedRows() + begin, bins[column - first],
           sizeof bins[0]);
  }
  Bin rows[kBlockRows][kGroupWidth];
  for (size_t row = 0; row < kBlockRows; ++row) {
    UNROLLED for (size_t lane = 0; lane < kGroupWidth; ++lane) rows[row][lane] = bins[lane][row];
  }
  for (size_t row = 0; row < count; ++row) {
    memcpy(static_cast<Bin*>(step.rowBins) + (begin + row) * shape.rowWidth + first, rows[row], sizeof rows[0]);
  }
}

}  // namespace

Streamed HostPlane::bin(const BinStep& step) {
  const std::vector<Key> heaps = arrangeAsHeaps(pool_, shape_, step.cuts);
  withWidth(shape_.binBytes(), [&]<class Bin>(Bin) {
    pool_.forRanges(shape_.rows, 8 * kBlockRows, [&](size_t begin, size_t end) {
      // A group at a time, so that its cuts stay in the first-level cache.
      for (size_t first = 0; first < shape_.columns; first += kGroupWidth) {
        for (size_t row = begin; row < end; row += kBlockRows) {
          binBlock<Bin>(shape_, step, heaps.data(), first, row, lesser(kBlockRows, end - row));
        }
      }
    });
  });
  return {};
}

}  // namespace lapbook::host
