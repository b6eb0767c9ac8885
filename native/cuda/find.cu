#include <cub/block/block_reduce.cuh>

#include "cuda/device_plane.cuh"

namespace lapbook::cuda {

namespace {

constexpr uint32_t kStretches = kThreads / kGroupWidth;

// A block takes one group of one leaf: a thread walks a sixteenth of one feature's bins, and calls visit(bin, gain with
// missing values right, gain with them left).
template <class Visit>
__device__ __forceinline__ void scanGroup(const Shape& shape, const FindStep& step, Visit visit) {
  __shared__ Cell stretchSums[kStretches][kGroupWidth];
  const uint32_t lane = threadIdx.x % kGroupWidth, stretch = threadIdx.x / kGroupWidth;
  const uint32_t length = shape.bins / kStretches, first = stretch * length;
  const Cell* cells = featureCells(shape, step.histograms + step.slots[blockIdx.x] * shape.slotCells(),
                                   blockIdx.y * kGroupWidth + lane);
  const Cell missing = cells[0];
  Cell sum = 0;
#pragma unroll 16
  for (uint32_t bin = first; bin < first + length; ++bin) sum += cells[bin * kGroupWidth];
  stretchSums[stretch][lane] = sum;
  __syncthreads();

  Cell left = -missing, total = 0;
#pragma unroll
  for (uint32_t other = 0; other < kStretches; ++other) {
    total += stretchSums[other][lane];
    left += other < stretch ? stretchSums[other][lane] : 0;
  }
  if (missing == total) return;
  const SplitScorer scorer(total, step.rule);
#pragma unroll 4
  for (uint32_t bin = first; bin < first + length; ++bin) {
    left += cells[bin * kGroupWidth];
    const float missingRight = scorer.gain(left);
    visit(bin, missingRight, missing ? scorer.gain(left + missing) : missingRight);
  }
}

// Valid in thread 0.
__device__ Candidate bestOfBlock(Candidate mine) {
  using Reduce = cub::BlockReduce<Candidate, kThreads>;
  __shared__ Reduce::TempStorage storage;
  return Reduce(storage).Reduce(mine, [](Candidate a, Candidate b) { return better(a, b); });
}

__global__ void __launch_bounds__(kThreads) findLeafCandidates(Shape shape, FindStep step) {
  float bestGain = 0;
  uint32_t position = 0;
  scanGroup(shape, step,
            [&](uint32_t bin, float right, float left) { keepBest(bestGain, position, bin, right, left); });
  const uint32_t feature = blockIdx.y * kGroupWidth + threadIdx.x % kGroupWidth;
  const bool counts = bestGain > 0 && step.allows(feature);
  const Candidate best =
      bestOfBlock(counts ? Candidate::at(bestGain, feature, position / 2, position % 2) : Candidate{});
  if (threadIdx.x == 0) step.candidates[size_t(blockIdx.x) * shape.groups() + blockIdx.y] = best;
}

__global__ void __launch_bounds__(kThreads) addLevelGains(Shape shape, FindStep step) {
  LevelGain* sums = step.levelGains + size_t(blockIdx.y) * shape.groupCells() + threadIdx.x % kGroupWidth;
  const auto add = [](int64_t& sum, int64_t gain) {
    if (gain) atomicAdd(reinterpret_cast<unsigned long long*>(&sum), gain);
  };
  scanGroup(shape, step, [&](uint32_t bin, float right, float left) {
    add(sums[bin * kGroupWidth].missingRight, int64_t(right));
    add(sums[bin * kGroupWidth].missingLeftExtra, int64_t(left) - int64_t(right));
  });
}

__global__ void __launch_bounds__(kThreads) findLevelCandidates(Shape shape, FindStep step) {
  const LevelGain* sums = step.levelGains + size_t(blockIdx.x) * shape.groupCells();
  const uint32_t feature = blockIdx.x * kGroupWidth + threadIdx.x % kGroupWidth;
  Candidate best{};
  if (step.allows(feature)) {
#pragma unroll 8
    for (uint32_t cell = threadIdx.x; cell < shape.groupCells(); cell += kThreads) {
      best = better(best, levelCandidate(sums[cell], feature, cell / kGroupWidth));
    }
  }
  best = bestOfBlock(best);
  if (threadIdx.x == 0) step.candidates[blockIdx.x] = best;
}

__global__ void __launch_bounds__(kThreads) pickSplits(Shape shape, FindStep step) {
  using Sum = cub::BlockReduce<Cell, kThreads>;
  __shared__ Sum::TempStorage leftStorage, totalStorage;
  __shared__ Candidate chosen;
  const Cell* slot = step.histograms + step.slots[blockIdx.x] * shape.slotCells();
  const Candidate* candidates = step.candidatesOf(shape, blockIdx.x);
  Candidate best{};
  for (uint32_t group = threadIdx.x; group < shape.groups(); group += kThreads) best = better(best, candidates[group]);
  best = bestOfBlock(best);
  if (threadIdx.x == 0) chosen = best;
  __syncthreads();

  const Cell* cells = featureCells(shape, slot, chosen.feature());
  Cell left = 0, total = 0;
  for (uint32_t bin = threadIdx.x; bin < shape.bins; bin += kThreads) {
    total += cells[bin * kGroupWidth];
    left += chosen.sendsLeft(bin) ? cells[bin * kGroupWidth] : 0;
  }
  left = Sum(leftStorage).Sum(left);
  total = Sum(totalStorage).Sum(total);
  if (threadIdx.x == 0) step.splits[blockIdx.x] = describeSplit(chosen, left, total);
}

}  // namespace

void DevicePlane::find(const FindStep& step) {
  const dim3 leafGroups(step.slotCount, shape_.groups());
  if (step.levelGains) device_.clear(step.levelGains, shape_.slotCells() * sizeof(LevelGain));
  device_.stream().launch("find_splits", [&](cudaStream_t on) {
    if (step.levelGains) {
      addLevelGains<<<leafGroups, kThreads, 0, on>>>(shape_, step);
      findLevelCandidates<<<shape_.groups(), kThreads, 0, on>>>(shape_, step);
    } else {
      findLeafCandidates<<<leafGroups, kThreads, 0, on>>>(shape_, step);
    }
    pickSplits<<<step.slotCount, kThreads, 0, on>>>(shape_, step);
  });
}

}  // namespace lapbook::cuda
