#include "host/host_plane.hpp"

namespace lapbook::host {

namespace {

template <Objective objective>
VECTORISED void quantiseRows(const GradientStep& step, size_t begin, size_t end) {
  const Quantiser quantiser = step.quantiser;
  const float *scores = step.scores + begin, *labels = step.labels + begin;
  RowGradient* __restrict gradients = step.gradients + begin;
  for (uint32_t at = 0, rows = uint32_t(end - begin); at < rows; ++at) {
    gradients[at] = quantise<objective>(quantiser, uint32_t(begin) + at, scores[at], labels[at]);
  }
}

}  // namespace

void HostPlane::gradients(const GradientStep& step) {
  withObjective(shape_.objective, [&]<Objective objective>(ObjectiveTag<objective>) {
    pool_.forRanges(shape_.rows, kRowGrain,
                    [&](size_t begin, size_t end) { quantiseRows<objective>(step, begin, end); });
  });
}

}  // namespace lapbook::host
