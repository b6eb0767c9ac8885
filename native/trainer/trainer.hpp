#pragma once

#include <span>

#include "host/host_plane.hpp"
#include "trainer/mirror.hpp"

namespace lapbook {

struct TrainerConfig {
  Matrix raw;
  const float* labels;
  Objective objective;
  uint32_t valueBins, maxLeaves, maxSlots;
  bool oblivious, pinnedStaging, recycleBuffers, identityRows;
  std::array<Side, kNodeCount> sides;
};

struct NodeTime {
  // On the control thread, without transfers and waits.
  double hostSeconds = 0;
  double kernelSeconds = 0;
};

// The data plane of one fit. Each method is one node's step: it names the buffers that the node reads and writes, and
// runs it on its side. Steps on the device only queue work; the read methods wait for it.
class Trainer {
 public:
  // Allocates nothing.
  Trainer(const TrainerConfig&, host::ThreadPool&, Recorder&, Device*);

  std::array<size_t, 2> requiredBytes() const;
  const Shape& shape() const { return shape_; }
  const Memory& memory() const { return memory_; }
  const std::array<NodeTime, kNodeCount>& nodeTimes() const { return times_; }

  std::vector<float> fitCuts();
  void bin();
  void gradients(const Quantiser&);
  std::span<const uint32_t> countRows(uint32_t leaves);
  void build(std::span<const BuildTask>, uint32_t leaves);
  void allowFeatures(std::span<const uint8_t>);
  void find(std::span<const uint32_t> slots, SplitRule);
  void partition(std::span<const Route>);
  // One value is added to every row, without reading leaf ids.
  void score(std::span<const float> leafValues, float massScale);

  // Adds factor * amounts[row] to each score, on the host.
  void shiftScores(const float* amounts, float factor);
  // Needs the score node on the host.
  std::vector<float> medianResiduals(uint32_t leaves);

  // Every cell's bin, row by row: from the row layout, then again from the column layout.
  std::vector<uint16_t> readBins();
  std::span<const Split> readSplits();
  ScoreTotals readTotals();

 private:
  class Charge;

  Plane& planeOf(Node node) const { return *planes_[memory_.sides[node]]; }
  size_t planBytes() const;
  void stagePlan(std::span<const BuildTask>, BuildStep&);
  void renewTreeBuffers();
  template <class T>
  const T* send(Mirror& table, std::span<const T> contents, Node reader);

  const TrainerConfig config_;
  const Shape shape_;
  host::ThreadPool& pool_;
  Memory memory_;
  const std::array<std::unique_ptr<Plane>, 2> planes_;
  std::array<NodeTime, kNodeCount> times_{};
  Division division_;
  uint32_t slotsInUse_ = 0, foundSlots_ = 0;
  bool sampled_ = false, masked_ = false, scored_ = false;

  Mirror labels_, cuts_, rowBins_, columnBins_, scores_, gradients_, leafIds_, rootRows_, list_, histograms_;
  Mirror candidates_, levelGains_;
  Mirror plan_, counts_, allowed_, slots_, splits_, routes_, leafValues_, totals_;
};

}  // namespace lapbook
