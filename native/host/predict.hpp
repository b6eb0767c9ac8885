#pragma once

#include <span>

#include "core/shape.hpp"
#include "host/thread_pool.hpp"

namespace lapbook::host {

// Written by lib/engine/model/forest.ts. A row goes to `missing` if its value is NaN, to left + 1 if the value is at
// least the threshold, and to `left` otherwise. A leaf has a NaN threshold and leads to itself.
struct ForestNode {
  uint32_t feature;
  float threshold;
  uint32_t left, missing;
  float value;
};

struct ForestTree {
  uint32_t root, depth;
};

// Adds each tree's leaf value to each row's score, in the order of the trees.
void addForest(ThreadPool&, const ForestNode* nodes, std::span<const ForestTree> trees, const Matrix&, float* scores);

}  // namespace lapbook::host
