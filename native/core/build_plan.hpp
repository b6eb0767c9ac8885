#pragma once

#include <span>
#include <vector>

#include "core/fixed_point.hpp"
#include "core/shape.hpp"

namespace lapbook {

constexpr uint32_t kNone = 0xffffffffu;

// Build `leaf`'s histogram in `slot`, and take it off `parentSlot`, which thereby becomes the sibling's.
struct BuildTask {
  uint32_t leaf, rows, slot, parentSlot;
};

// The rows of the leaves to build are gathered into one list, a task after another.
struct alignas(8) ListedRow {
  uint32_t row;
  RowGradient gradient;
};

// A stretch of one task's rows, over the groups that one worker holds at a time.
struct Segment {
  uint32_t task, begin, end, firstGroup, groups;
};

// How a plane likes its histogram work cut.
struct BuildGrain {
  uint32_t maxParts, maxGroups;
  // Clearing and flushing a histogram costs about as much as this many rows.
  uint32_t overheadRows;
};

// Part p is segments[partStarts[p]] up to segments[partStarts[p + 1]]. Parts cost about the same.
struct Division {
  std::vector<Segment> segments;
  std::vector<uint32_t> partStarts;
};

void divideBuild(std::span<const BuildTask> tasks, uint32_t groups, BuildGrain grain, Division& division);

}  // namespace lapbook
