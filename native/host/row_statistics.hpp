#pragma once

#include <span>
#include <vector>

#include "core/fixed_point.hpp"
#include "host/thread_pool.hpp"

// Reductions over rows. Each gives the same bits at any thread count.
namespace lapbook::host {

struct LabelSummary {
  // NaN or infinite if any label is.
  double sum;
  float least, most;
};

LabelSummary summariseLabels(ThreadPool&, std::span<const float> labels);

ScoreTotals totalScores(ThreadPool&, Objective, std::span<const float> scores, const float* labels, float massScale);

// The median of label - score in each leaf; 0 for a leaf with no rows.
std::vector<float> medianResiduals(ThreadPool&, std::span<const float> scores, const float* labels, const void* leafIds,
                                   size_t leafIdBytes, uint32_t leaves);

// Reorders `values`, which must not be empty.
float median(std::span<float> values);

}  // namespace lapbook::host
