#pragma once

#include "core/binning.hpp"
#include "core/build_plan.hpp"
#include "core/split.hpp"

// The six placeable nodes, as each side implements them. Every pointer is on the plane's own side, but for the raw
// matrix. Bins and leaf ids are untyped because the shape decides their width.
namespace lapbook {

struct BinStep {
  Matrix raw;
  const Key* cuts;
  void *rowBins, *columnBins;
  bool pinnedStaging;
};

// What it took to bring the raw matrix to a plane: nothing on the host.
struct Streamed {
  double seconds = 0;
  // Held on each side meanwhile.
  size_t stagingBytes = 0;
};

struct GradientStep {
  const float *scores, *labels;
  Quantiser quantiser;
  RowGradient* gradients;
};

// Counts each leaf's sampled rows, for objectives whose hessian sums do not tell.
struct CountStep {
  const void* leafIds;
  const RowGradient* gradients;
  bool sampled;
  uint32_t leaves;
  uint32_t* counts;
};

struct BuildStep {
  const void* rowBins;
  const RowGradient* gradients;
  bool sampled;
  // Null at the root, whose rows are `rootRows`, or 0, 1, 2... when that is null too.
  const void* leafIds;
  const uint32_t* rootRows;

  const BuildTask* tasks;
  const Segment* segments;
  const uint32_t* partStarts;
  // By leaf id: its task, or kNone.
  const uint32_t* taskOfLeaf;
  // By task: where its next row goes in `list`.
  uint32_t* cursors;
  uint32_t taskCount, parts, leaves, tileGroups;

  ListedRow* list;
  Cell* histograms;

  BOTH_SIDES bool usesList() const { return leafIds || rootRows; }
};

struct FindStep {
  const Cell* histograms;
  const uint32_t* slots;
  uint32_t slotCount;
  // By feature, padded to whole groups. Null allows all.
  const uint8_t* allowed;
  SplitRule rule;
  // One for each slot and group.
  Candidate* candidates;
  // One for each cell of a slot. Null for the depthwise grower.
  LevelGain* levelGains;
  Split* splits;

  BOTH_SIDES bool allows(uint32_t feature) const { return !allowed || allowed[feature]; }
  // The leaves of an oblivious level share their candidates.
  BOTH_SIDES const Candidate* candidatesOf(const Shape& shape, size_t leaf) const {
    return candidates + (levelGains ? 0 : leaf * shape.groups());
  }
};

struct PartitionStep {
  const void* columnBins;
  // With one leaf, the ids are not read: every row is in the root.
  const Route* routes;
  uint32_t leaves;
  void* leafIds;
};

// Adds each row's leaf value to its score, then totals the rows. With no leaf ids, every row gets values[0].
struct ScoreStep {
  const void* leafIds;
  const float* values;
  const float* labels;
  float massScale;
  float* scores;
  ScoreTotals* totals;
};

class Plane {
 public:
  virtual ~Plane() = default;
  virtual BuildGrain buildGrain() const = 0;
  virtual Streamed bin(const BinStep&) = 0;
  virtual void gradients(const GradientStep&) = 0;
  virtual void countRows(const CountStep&) = 0;
  virtual void build(const BuildStep&) = 0;
  virtual void find(const FindStep&) = 0;
  virtual void partition(const PartitionStep&) = 0;
  virtual void score(const ScoreStep&) = 0;
};

}  // namespace lapbook
