#pragma once

#include "core/plane.hpp"
#include "host/thread_pool.hpp"

namespace lapbook::host {

// Rows that one task of a streaming pass takes.
constexpr size_t kRowGrain = 16384;

// One source file a node.
class HostPlane final : public Plane {
 public:
  HostPlane(const Shape& shape, ThreadPool& pool) : shape_(shape), pool_(pool) {}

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

  const Shape shape_;
  ThreadPool& pool_;
};

}  // namespace lapbook::host
