#include "host/host_plane.hpp"

namespace lapbook::host {

namespace {

template <Objective objective>
VECTORISED void quantiseRows(const GradientStep step, size_t begin, size_t end) {
  for (size_t row = begin; row < end; ++row) {
    step.gradients[row] = quantise<objective>(step.quantiser, uint32_t(row), step.scores[row], step.labels[row]);
  }
}

}  // namespace

void HostPlane::gradients(const GradientStep& step) {
  withObjective(shape_.objective, [&]<Objective objective>(ObjectiveTag<objective>) {
    pool_.forRanges(shape_.rows, kRowGrain, [&](size_t begin, size_t end) { quantiseRows<objective>(step, begin, end); });
  });
}

}  // namespace lapbook::host
