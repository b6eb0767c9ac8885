#include "host/predict.hpp"

#include <algorithm>

namespace lapbook::host {

void addForest(ThreadPool& pool, const ForestNode* nodes, std::span<const ForestTree> trees, const Matrix& raw,
               float* scores) {
  // A block of rows descends together, without branches, so their loads overlap.
  constexpr size_t kBlock = 64;
  pool.forRanges(raw.rows, 32 * kBlock, [&](size_t rangeBegin, size_t rangeEnd) {
    for (size_t begin = rangeBegin; begin < rangeEnd; begin += kBlock) {
      const size_t count = std::min(kBlock, rangeEnd - begin);
      for (const ForestTree& tree : trees) {
        uint32_t at[kBlock];
        std::fill_n(at, count, tree.root);
        for (uint32_t level = 0; level < tree.depth; ++level) {
          for (size_t row = 0; row < count; ++row) {
            const ForestNode& node = nodes[at[row]];
            const float value = raw.at(begin + row, node.feature);
            at[row] = choose(value != value, node.missing, node.left + (value >= node.threshold));
          }
        }
        for (size_t row = 0; row < count; ++row) scores[begin + row] += nodes[at[row]].value;
      }
    }
  });
}

}  // namespace lapbook::host
