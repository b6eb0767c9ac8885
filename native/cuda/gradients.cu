#include "cuda/device_plane.cuh"

namespace lapbook::cuda {

namespace {

template <Objective objective>
__global__ void quantiseRows(GradientStep step, uint32_t quads) {
  const uint32_t quad = blockIdx.x * kThreads + threadIdx.x;
  if (quad >= quads) return;
  const auto scores = loadQuad<float>(step.scores, quad), labels = loadQuad<float>(step.labels, quad);
  Quad<RowGradient> gradients;
#pragma unroll
  for (uint32_t at = 0; at < 4; ++at) {
    gradients.of[at] = quantise<objective>(step.quantiser, quad * 4 + at, scores.of[at], labels.of[at]);
  }
  reinterpret_cast<Quad<RowGradient>*>(step.gradients)[quad] = gradients;
}

}  // namespace

void DevicePlane::gradients(const GradientStep& step) {
  device_.stream().launch("quantise_gradients", [&](cudaStream_t on) {
    withObjective(shape_.objective, [&](auto objective) {
      quantiseRows<decltype(objective)::value><<<ceilDiv(quads(), kThreads), kThreads, 0, on>>>(step, quads());
    });
  });
}

}  // namespace lapbook::cuda
