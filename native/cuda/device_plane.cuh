#pragma once

#include "cuda/cuda_device.cuh"

namespace lapbook::cuda {

constexpr uint32_t kThreads = 256;

// Four neighbouring rows' values, moved in one access.
template <class T>
struct alignas(4 * sizeof(T)) Quad {
  T of[4];
};

template <class T>
__device__ __forceinline__ Quad<T> loadQuad(const void* values, size_t quad) {
  return static_cast<const Quad<T>*>(values)[quad];
}

// One source file a node.
class DevicePlane final : public Plane {
 public:
  DevicePlane(const Shape& shape, CudaDevice& device, host::ThreadPool& pool)
      : shape_(shape), device_(device), pool_(pool) {}

  BuildGrain buildGrain() const override;
  Streamed bin(const BinStep&) override;
  void gradients(const GradientStep&) override;
  void countRows(const CountStep&) override;
  void build(const BuildStep&) override;
  void find(const FindStep&) override;
  void partition(const PartitionStep&) override;
  void score(const ScoreStep&) override;

 private:
  void listRows(const BuildStep&);
  uint32_t quads() const { return uint32_t(ceilDiv(shape_.rows, 4)); }
  // For a grid-stride loop over the quads.
  uint32_t residentBlocks() const { return lesser<size_t>(ceilDiv(quads(), kThreads), device_.multiprocessors() * 8); }

  const Shape shape_;
  CudaDevice& device_;
  host::ThreadPool& pool_;
  bool sharedMemoryRaised_ = false;
};

}  // namespace lapbook::cuda
