#include <cub/block/block_reduce.cuh>

#include "cuda/device_plane.cuh"

namespace lapbook::cuda {

namespace {

template <Objective objective, class LeafId>
__global__ void __launch_bounds__(kThreads) addLeafValues(ScoreStep step, uint32_t rows) {
  using Reduce = cub::BlockReduce<ScoreTotals, kThreads>;
  __shared__ Reduce::TempStorage storage;
  ScoreTotals totals{};
  for (uint32_t quad = blockIdx.x * kThreads + threadIdx.x; quad * 4 < rows; quad += gridDim.x * kThreads) {
    auto scores = loadQuad<float>(step.scores, quad);
    const auto labels = loadQuad<float>(step.labels, quad);
    const auto leafIds = step.leafIds ? loadQuad<LeafId>(step.leafIds, quad) : Quad<LeafId>{};
#pragma unroll
    for (uint32_t at = 0; at < 4; ++at) {
      if (quad * 4 + at >= rows) continue;
      scores.of[at] += step.values[leafIds.of[at]];
      addRow<objective>(totals.gradientMass, totals.hessianMass, totals.loss, scores.of[at], labels.of[at],
                        step.massScale);
    }
    reinterpret_cast<Quad<float>*>(step.scores)[quad] = scores;
  }
  totals = Reduce(storage).Reduce(totals, [](ScoreTotals a, ScoreTotals b) { return a + b; });
  if (threadIdx.x != 0) return;
  atomicAdd(reinterpret_cast<unsigned long long*>(&step.totals->gradientMass), totals.gradientMass);
  atomicAdd(reinterpret_cast<unsigned long long*>(&step.totals->hessianMass), totals.hessianMass);
  atomicAdd(&step.totals->loss, totals.loss);
}

}  // namespace

void DevicePlane::score(const ScoreStep& step) {
  device_.clear(step.totals, sizeof(ScoreTotals));
  device_.stream().launch("add_leaf_values", [&](cudaStream_t on) {
    withObjective(shape_.objective, [&](auto objective) {
      withWidth(shape_.leafIdBytes(), [&](auto leafId) {
        addLeafValues<decltype(objective)::value, decltype(leafId)>
            <<<residentBlocks(), kThreads, 0, on>>>(step, shape_.rows);
      });
    });
  });
}

}  // namespace lapbook::cuda
