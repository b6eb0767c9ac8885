#pragma once

#include "core/plane.hpp"

namespace lapbook::host {

// Rows whose bins are copied out at a time.
constexpr uint32_t kBlockRows = 2048;

// A tile's cells, as a slot has them or by feature. By feature, an addition needs no shift, and the core's one store a
// cycle is all that bounds it.
enum class CellOrder { kAsSlot, kByFeature };

// The cells from one feature to the next. The spare line keeps equal bins out of each other's cache sets.
constexpr size_t featureStride(uint32_t bins) { return (bins > 256 ? bins : 256) + 8; }

// The scratch memory that `accumulate` needs.
size_t roomBytesFor(const Shape&, uint32_t tileGroups);

// Adds a segment's rows to the cells of its tile.
void accumulate(const Shape&, const BuildStep&, const Segment&, CellOrder, Cell* cells, void* room);

}  // namespace lapbook::host
