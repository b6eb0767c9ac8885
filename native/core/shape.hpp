#pragma once

#include "core/objective.hpp"

namespace lapbook {

// Features are handled in groups of 16: one 16-byte load of a row, and one bin's 32 shared-memory banks.
constexpr uint32_t kGroupWidth = 16;
// Per-row buffers are padded to this many rows, so that vector loads need no tail.
constexpr uint32_t kRowPadding = 256;

// A borrowed float32 matrix in host memory, in either order.
struct Matrix {
  const float* values;
  size_t rowStride, columnStride;
  uint32_t rows, columns;

  BOTH_SIDES float at(size_t row, size_t column) const { return values[row * rowStride + column * columnStride]; }
};

// The layouts that both planes share:
//   row bins     [row][rowWidth]            read by build
//   column bins  [column][paddedRows]       read by partition
//   cuts         [group * 16][cutsWidth]    ascending, padded with NaN
//   histograms   [slot][group][bin][16]     Cells
struct Shape {
  uint32_t rows, columns;
  // Bin 0 holds missing values. A multiple of 16.
  uint32_t bins;
  // A power of two above the number of cuts.
  uint32_t cutsWidth;
  uint32_t rowWidth;
  uint32_t maxLeaves;
  Objective objective;

  BOTH_SIDES uint32_t groups() const { return uint32_t(ceilDiv(columns, kGroupWidth)); }
  BOTH_SIDES size_t paddedRows() const { return roundUp(rows, kRowPadding); }
  BOTH_SIDES uint32_t groupCells() const { return bins * kGroupWidth; }
  BOTH_SIDES size_t slotCells() const { return size_t(groups()) * groupCells(); }
  BOTH_SIDES bool unitHessian() const { return objective != Objective::Logistic; }
  size_t binBytes() const { return bins <= 256 ? 1 : 2; }
  size_t leafIdBytes() const { return maxLeaves <= 256 ? 1 : 2; }
};

// Calls body with a value of the unsigned type that is `bytes` wide.
template <class Body>
void withWidth(size_t bytes, Body&& body) {
  if (bytes == 1) return body(uint8_t{});
  body(uint16_t{});
}

// Bins one group of one row of `raw` into both layouts, as row `row`: 0 for NaN, otherwise one more than the number of
// cuts at or below the value.
template <class Bin>
BOTH_SIDES void binRowGroup(const Shape& shape, const Matrix& raw, size_t rawRow, size_t row, uint32_t group,
                            const float* cuts, Bin* rowBins, Bin* columnBins) {
  const size_t first = size_t(group) * kGroupWidth;
  const uint32_t width = lesser(kGroupWidth, uint32_t(shape.columns - first));
  const size_t cutsWidth = shape.cutsWidth, paddedRows = shape.paddedRows();
  struct alignas(16) Packed {
    Bin lanes[kGroupWidth];
  } packed{};
  // Four searches advance together, which hides their latency and still fits in a processor's registers.
  UNROLLED for (uint32_t quad = 0; quad < kGroupWidth; quad += 4) {
    if (quad >= width) break;
    const float* table = cuts + (first + quad) * cutsWidth;
    float values[4];
    size_t below[4];
    UNROLLED for (uint32_t at = 0; at < 4; ++at) {
      values[at] = raw.at(rawRow, first + lesser(quad + at, width - 1));
      below[at] = at * cutsWidth;
    }
    for (size_t step = cutsWidth / 2; step > 0; step /= 2) {
      UNROLLED for (uint32_t at = 0; at < 4; ++at) below[at] +=
          step & -size_t(table[below[at] + step - 1] <= values[at]);
    }
    UNROLLED for (uint32_t at = 0; at < 4; ++at) {
      if (quad + at >= width) break;
      const Bin bin = Bin(below[at] - at * cutsWidth + (values[at] == values[at]));
      packed.lanes[quad + at] = columnBins[(first + quad + at) * paddedRows + row] = bin;
    }
  }
  *reinterpret_cast<Packed*>(rowBins + row * shape.rowWidth + first) = packed;
}

}  // namespace lapbook
