#include "host/row_statistics.hpp"

#include <algorithm>
#include <utility>

#include "host/host_plane.hpp"
#include "host/pages.hpp"

namespace lapbook::host {

namespace {

// The ranges are fixed, so folding their results in order does not depend on the thread count.
template <class Map>
auto mapRanges(ThreadPool& pool, size_t rows, Map map) {
  std::vector<decltype(map(0, 0))> results(ceilDiv(rows, kRowGrain));
  pool.forRanges(rows, kRowGrain, [&](size_t begin, size_t end) { results[begin / kRowGrain] = map(begin, end); });
  return results;
}

template <Objective objective>
VECTORISED ScoreTotals totalRange(const float* scores, const float* labels, size_t rows, float massScale) {
  // Each lane sums its own rows, so the order of additions is the same with any vector width.
  constexpr size_t kLanes = 16;
  int64_t gradientMass[kLanes] = {}, hessianMass[kLanes] = {};
  double loss[kLanes] = {};
  size_t row = 0;
  for (; row + kLanes <= rows; row += kLanes) {
#pragma omp simd
    for (size_t lane = 0; lane < kLanes; ++lane) {
      addRow<objective>(gradientMass[lane], hessianMass[lane], loss[lane], scores[row + lane], labels[row + lane],
                        massScale);
    }
  }
  ScoreTotals totals{};
  for (; row < rows; ++row) {
    addRow<objective>(totals.gradientMass, totals.hessianMass, totals.loss, scores[row], labels[row], massScale);
  }
  for (size_t lane = 0; lane < kLanes; ++lane)
    totals = totals + ScoreTotals{gradientMass[lane], hessianMass[lane], loss[lane]};
  return totals;
}

void merge(LabelSummary& into, const LabelSummary& more) {
  into = {into.sum + more.sum, lesser(into.least, more.least), greater(into.most, more.most)};
}

}  // namespace

LabelSummary summariseLabels(ThreadPool& pool, std::span<const float> labels) {
  const LabelSummary start{0, labels[0], labels[0]};
  const auto parts = mapRanges(pool, labels.size(), [&](size_t begin, size_t end) {
    LabelSummary part = start;
    for (size_t row = begin; row < end; ++row) merge(part, {labels[row], labels[row], labels[row]});
    return part;
  });
  LabelSummary summary = start;
  for (const LabelSummary& part : parts) merge(summary, part);
  return summary;
}

ScoreTotals totalScores(ThreadPool& pool, Objective kind, std::span<const float> scores, const float* labels,
                        float massScale) {
  ScoreTotals totals{};
  withObjective(kind, [&]<Objective objective>(ObjectiveTag<objective>) {
    const auto parts = mapRanges(pool, scores.size(), [&](size_t begin, size_t end) {
      return totalRange<objective>(scores.data() + begin, labels + begin, end - begin, massScale);
    });
    for (const ScoreTotals& part : parts) totals = totals + part;
  });
  return totals;
}

float median(std::span<float> values) {
  const auto upper = values.begin() + values.size() / 2;
  std::nth_element(values.begin(), upper, values.end());
  const float lower = values.size() % 2 ? *upper : *std::max_element(values.begin(), upper);
  // Adding zero turns -0 into 0, whichever of the two the selection met.
  return lower / 2 + *upper / 2 + 0.f;
}

std::vector<float> medianResiduals(ThreadPool& pool, std::span<const float> scores, const float* labels,
                                   const void* untypedIds, size_t leafIdBytes, uint32_t leaves) {
  const size_t rows = scores.size(), grain = ceilDiv(rows, pool.threads());
  std::vector<std::vector<uint32_t>> next(ceilDiv(rows, grain), std::vector<uint32_t>(leaves));
  std::vector<uint32_t> starts(leaves + 1);
  const auto memory = allocatePages(rows * sizeof(float));
  float* residuals = static_cast<float*>(memory.get());
  withWidth(leafIdBytes, [&]<class LeafId>(LeafId) {
    const LeafId* leafIds = static_cast<const LeafId*>(untypedIds);
    pool.forRanges(rows, grain, [&](size_t begin, size_t end) {
      uint32_t* counts = next[begin / grain].data();
      for (size_t row = begin; row < end; ++row) ++counts[leafIds[row]];
    });
    for (uint32_t leaf = 0, offset = 0; leaf < leaves; starts[++leaf] = offset) {
      for (auto& share : next) offset += std::exchange(share[leaf], offset);
    }
    pool.forRanges(rows, grain, [&](size_t begin, size_t end) {
      uint32_t* cursors = next[begin / grain].data();
      for (size_t row = begin; row < end; ++row) residuals[cursors[leafIds[row]]++] = labels[row] - scores[row];
    });
  });
  std::vector<float> medians(leaves);
  pool.forEach(leaves, [&](size_t leaf) {
    if (starts[leaf] < starts[leaf + 1])
      medians[leaf] = median({residuals + starts[leaf], residuals + starts[leaf + 1]});
  });
  return medians;
}

}  // namespace lapbook::host
