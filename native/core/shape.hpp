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

// Bins one row's values of one group: 0 for NaN, otherwise one more than the number of cuts at or below the value.
// The 16 searches advance together, which hides their latency.
BOTH_SIDES void binGroup(const float* cuts, uint32_t cutsWidth, const float (&values)[kGroupWidth],
                         uint32_t (&bins)[kGroupWidth]) {
  for (uint32_t lane = 0; lane < kGroupWidth; ++lane) bins[lane] = 0;
  for (uint32_t step = cutsWidth / 2; step > 0; step /= 2) {
    for (uint32_t lane = 0; lane < kGroupWidth; ++lane) {
      bins[lane] += step & -uint32_t(cuts[lane * cutsWidth + bins[lane] + step - 1] <= values[lane]);
    }
  }
  for (uint32_t lane = 0; lane < kGroupWidth; ++lane) bins[lane] += values[lane] == values[lane];
}

// Bins one group of one row of `raw` into both layouts, as row `row`.
template <class Bin>
BOTH_SIDES void binRowGroup(const Shape& shape, const Matrix& raw, size_t rawRow, size_t row, uint32_t group,
                            const float* cuts, Bin* rowBins, Bin* columnBins) {
  const size_t first = size_t(group) * kGroupWidth;
  const uint32_t width = lesser(kGroupWidth, uint32_t(shape.columns - first));
  float values[kGroupWidth];
  for (uint32_t lane = 0; lane < kGroupWidth; ++lane) {
    values[lane] = lane < width ? raw.at(rawRow, first + lane) : bitCast<float>(0x7fc00000u);
  }
  uint32_t bins[kGroupWidth];
  binGroup(cuts + first * shape.cutsWidth, shape.cutsWidth, values, bins);
  struct alignas(16) Packed {
    Bin lanes[kGroupWidth];
  } packed;
  for (uint32_t lane = 0; lane < kGroupWidth; ++lane) packed.lanes[lane] = Bin(bins[lane]);
  *reinterpret_cast<Packed*>(rowBins + row * shape.rowWidth + first) = packed;
  for (uint32_t lane = 0; lane < kGroupWidth; ++lane) {
    if (lane < width) columnBins[(first + lane) * shape.paddedRows() + row] = Bin(bins[lane]);
  }
}

}  // namespace lapbook
