#include "host/host_plane.hpp"

namespace lapbook::host {

namespace {

template <class Bin>
void binRows(const Shape shape, const BinStep step, size_t begin, size_t end) {
  // A group at a time, so that its cuts stay in the first-level cache.
  for (uint32_t group = 0; group < shape.groups(); ++group) {
    for (size_t row = begin; row < end; ++row) {
      binRowGroup(shape, step.raw, row, row, group, step.cuts, static_cast<Bin*>(step.rowBins),
                  static_cast<Bin*>(step.columnBins));
    }
  }
}

}  // namespace

Streamed HostPlane::bin(const BinStep& step) {
  withWidth(shape_.binBytes(), [&]<class Bin>(Bin) {
    pool_.forRanges(shape_.rows, 512, [&](size_t begin, size_t end) { binRows<Bin>(shape_, step, begin, end); });
  });
  return {};
}

}  // namespace lapbook::host
