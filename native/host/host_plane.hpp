#pragma once

#include <utility>

#include "core/plane.hpp"
#include "host/thread_histogram.hpp"
#include "host/thread_pool.hpp"

namespace lapbook::host {

// Rows that one task of a streaming pass takes.
constexpr size_t kRowGrain = 16384;

// The team of core/level.hpp.
struct OneThread {
  void forEach(uint32_t count, auto body) {
    for (uint32_t index = 0; index < count; ++index) body(index);
  }
  uint64_t scan(uint32_t count, auto amountOf, auto use) {
    uint64_t sum = 0;
    forEach(count, [&](uint32_t index) { use(index, std::exchange(sum, sum + amountOf(index))); });
    return sum;
  }
};

// One source file a node.
class HostPlane final : public Plane {
 public:
  HostPlane(const Shape& shape, ThreadPool& pool) : shape_(shape), pool_(pool), threadHistograms_(pool.threads()) {}

  BuildGrain buildGrain() const override;
  Streamed bin(const BinStep&) override;
  void gradients(const GradientStep&) override;
  void build(const BuildStep&) override;
  void find(const FindStep&) override;
  void partition(const PartitionStep&) override;
  void score(const ScoreStep&) override;

 private:
  void countRows(const BuildStep&);
  void listRows(const BuildStep&);

  const Shape shape_;
  ThreadPool& pool_;
  // By thread, made when first used.
  std::vector<std::optional<ThreadHistogram>> threadHistograms_;
  std::vector<Gate> gates_;
};

}  // namespace lapbook::host
