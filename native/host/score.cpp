#include "host/host_plane.hpp"
#include "host/row_statistics.hpp"

namespace lapbook::host {

void HostPlane::score(const ScoreStep& step) {
  withWidth(shape_.leafIdBytes(), [&]<class LeafId>(LeafId) {
    const LeafId* leafIds = static_cast<const LeafId*>(step.leafIds);
    pool_.forRanges(shape_.rows, kRowGrain, [&](size_t begin, size_t end) {
      for (size_t row = begin; row < end; ++row) step.scores[row] += step.values[leafIds ? leafIds[row] : 0];
    });
  });
  *step.totals = totalScores(pool_, shape_.objective, {step.scores, shape_.rows}, step.labels, step.massScale);
}

}  // namespace lapbook::host
