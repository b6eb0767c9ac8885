#include "core/build_plan.hpp"

#include <algorithm>

namespace lapbook {

namespace {

uint32_t groupsPerTile(uint32_t groups, uint32_t maxGroups) {
  if (groups <= maxGroups || maxGroups == 1) return std::min(groups, maxGroups);
  // An even count starts every tile on a 32-byte sector of the row.
  const size_t tiles = ceilDiv(groups, maxGroups & ~1u);
  return uint32_t(roundUp(ceilDiv(groups, tiles), 2));
}

}  // namespace

void divideBuild(std::span<const BuildTask> tasks, uint32_t groups, BuildGrain grain, Division& division) {
  const uint32_t tile = groupsPerTile(groups, grain.maxGroups);
  uint64_t total = 0;
  for (const BuildTask& task : tasks) total += uint64_t(task.rows + grain.overheadRows) * groups;
  const uint64_t partCost = std::max<uint64_t>(ceilDiv(total, grain.maxParts), uint64_t(grain.overheadRows) * tile);

  division.segments.clear();
  division.partStarts.assign(1, 0);
  // Work is laid on one axis, and a part ends wherever the axis passes a multiple of partCost.
  uint64_t position = 0;
  const auto add = [&](Segment segment) {
    if (position >= division.partStarts.size() * partCost) division.partStarts.push_back(division.segments.size());
    division.segments.push_back(segment);
  };
  for (uint32_t firstGroup = 0; firstGroup < groups; firstGroup += tile) {
    const uint32_t width = std::min(tile, groups - firstGroup);
    uint32_t begin = 0;
    for (uint32_t task = 0; task < tasks.size(); ++task) {
      const uint32_t end = begin + tasks[task].rows;
      do {
        const uint64_t room = ceilDiv(partCost - position % partCost, width);
        const uint32_t left = end - begin;
        const uint32_t rows = left <= room + grain.overheadRows / 2 ? left : uint32_t(room);
        add({task, begin, begin + rows, firstGroup, width});
        begin += rows;
        position += uint64_t(rows) * width;
      } while (begin < end);
      position += uint64_t(grain.overheadRows) * width;
    }
  }
  division.partStarts.push_back(division.segments.size());
}

}  // namespace lapbook
