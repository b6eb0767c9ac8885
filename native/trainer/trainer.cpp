#include "trainer/trainer.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "host/cuts.hpp"
#include "host/row_statistics.hpp"

namespace lapbook {

namespace {

Shape shapeOf(const TrainerConfig& config) {
  const uint32_t width = roundUp(config.raw.columns, kGroupWidth), aligned = roundUp(width, 64);
  return {.rows = config.raw.rows,
          .columns = config.raw.columns,
          .bins = uint32_t(roundUp(config.valueBins + 1, 16)),
          .cutsWidth = std::bit_ceil(config.valueBins),
          // A gathered row that straddles cache lines fetches more than a little padding does.
          .rowWidth = aligned * 3 <= width * 4 ? aligned : width,
          .maxLeaves = config.maxLeaves,
          .objective = config.objective};
}

}  // namespace

// Charges a node for the time in its scope and for the kernels queued there.
class Trainer::Charge {
 public:
  Charge(Trainer& trainer, Node node) : memory_(trainer.memory_), time_(trainer.times_[node]), start_(clock()) {
    if (memory_.device) memory_.device->chargeKernelsTo(&time_.kernelSeconds);
  }
  ~Charge() { time_.hostSeconds += clock() - start_; }

 private:
  double clock() const { return memory_.recorder.now() / 1e9 - memory_.blockedSeconds; }

  Memory& memory_;
  NodeTime& time_;
  const double start_;
};

Trainer::Trainer(const TrainerConfig& config, host::ThreadPool& pool, Recorder& recorder, Device* device)
    : config_(config),
      shape_(shapeOf(config)),
      pool_(pool),
      memory_{recorder, pool, device, config.sides},
      planes_{std::make_unique<host::HostPlane>(shape_, pool), device ? device->makePlane(shape_, pool) : nullptr},
      labels_(memory_, "labels", shape_.paddedRows() * sizeof(float)),
      cuts_(memory_, "cuts", size_t(shape_.groups()) * kGroupWidth * shape_.cutsWidth * sizeof(Key)),
      rowBins_(memory_, "row bins", size_t(shape_.rows) * shape_.rowWidth * shape_.binBytes()),
      columnBins_(memory_, "column bins", shape_.paddedRows() * shape_.columns * shape_.binBytes()),
      scores_(memory_, "scores", shape_.paddedRows() * sizeof(float)),
      gradients_(memory_, "gradients", shape_.paddedRows() * sizeof(RowGradient)),
      leafIds_(memory_, "leaf ids", shape_.paddedRows() * shape_.leafIdBytes()),
      rootRows_(memory_, "root rows", config.identityRows ? 0 : shape_.rows * sizeof(uint32_t)),
      // Below the root, only the smaller of two siblings is listed.
      list_(memory_, "row list", (config.identityRows ? shape_.rows / 2 : shape_.rows) * sizeof(ListedRow)),
      histograms_(memory_, "histograms", config.maxSlots * shape_.slotCells() * sizeof(Cell)),
      candidates_(memory_, "candidates", size_t(config.maxSlots) * shape_.groups() * sizeof(Candidate)),
      levelGains_(memory_, "level gains", config.oblivious ? shape_.slotCells() * sizeof(LevelGain) : 0),
      plan_(memory_, "build plan", planBytes(), Mirror::kPinned),
      counts_(memory_, "row counts", config.maxLeaves * sizeof(uint32_t), Mirror::kPinned),
      allowed_(memory_, "allowed features", size_t(shape_.groups()) * kGroupWidth, Mirror::kPinned),
      slots_(memory_, "open leaves", config.maxSlots * sizeof(uint32_t), Mirror::kPinned),
      splits_(memory_, "splits", config.maxSlots * sizeof(Split), Mirror::kPinned),
      routes_(memory_, "routes", config.maxLeaves * sizeof(Route), Mirror::kPinned),
      leafValues_(memory_, "leaf values", config.maxLeaves * sizeof(float), Mirror::kPinned),
      totals_(memory_, "score totals", sizeof(ScoreTotals), Mirror::kPinned) {
  labels_.borrow(config.labels, shape_.rows * sizeof(float));
}

size_t Trainer::planBytes() const {
  const BuildGrain grain = planeOf(kBuild).buildGrain();
  const size_t tasks = config_.maxSlots, tiles = ceilDiv(shape_.groups(), greater(grain.maxGroups / 2, 1u));
  return tasks * sizeof(BuildTask) + (tasks * tiles + grain.maxParts) * sizeof(Segment) +
         (grain.maxParts + 2 + config_.maxLeaves + tasks) * sizeof(uint32_t);
}

std::array<size_t, 2> Trainer::requiredBytes() const {
  std::array<size_t, 2> bytes{};
  const auto add = [&](const Mirror& buffer, std::initializer_list<Node> users) {
    for (const Side side : {kHost, kDevice}) {
      if (std::ranges::any_of(users, [&](Node user) { return memory_.sides[user] == side; })) {
        bytes[side] += buffer.capacity();
      }
    }
  };
  add(labels_, {kGradients, kScore});
  add(cuts_, {kRaw, kBin});
  add(rowBins_, {kBin, kBuild});
  add(columnBins_, {kBin, kPartition});
  add(scores_, {kScore, kGradients});
  add(gradients_, {kGradients, kBuild});
  add(leafIds_, {kPartition, kBuild, kScore});
  add(rootRows_, {kDecide, kBuild});
  add(list_, {kBuild});
  add(histograms_, {kBuild, kFind});
  add(candidates_, {kFind});
  add(levelGains_, {kFind});
  add(plan_, {kDecide, kBuild});
  return bytes;
}

template <class T>
const T* Trainer::send(Mirror& table, std::span<const T> contents, Node reader) {
  std::ranges::copy(contents, table.write<T>(kDecide, contents.size_bytes()));
  return table.read<T>(reader);
}

std::vector<float> Trainer::fitCuts() {
  const Charge charge(*this, kRaw);
  Key* cuts = cuts_.write<Key>(kRaw);
  host::fitCuts(pool_, shape_, config_.raw, config_.valueBins, cuts);
  std::vector<float> values(size_t(shape_.columns) * shape_.cutsWidth);
  std::transform(cuts, cuts + values.size(), values.begin(), [](Key cut) { return valueOf(cut); });
  return values;
}

void Trainer::bin() {
  const Charge charge(*this, kBin);
  const BinStep step{config_.raw, cuts_.read<Key>(kBin), rowBins_.write(kBin), columnBins_.write(kBin),
                     config_.pinnedStaging};
  const Streamed streamed = planeOf(kBin).bin(step);

  // The matrix is no mirror, because it never sits whole on the device.
  Edge& edge = memory_.edge("matrix", kRaw, kBin, config_.pinnedStaging);
  edge.bytes = double(shape_.rows) * shape_.columns * sizeof(float);
  edge.count = 1;
  edge.crossedBytes = memory_.sides[kBin] == kDevice ? edge.bytes : 0;
  edge.crossedSeconds = streamed.seconds;
  memory_.blockedSeconds += streamed.seconds;
  for (const Side side : {kHost, kDevice}) {
    memory_.peakBytes[side] = greater(memory_.peakBytes[side], memory_.bytes[side] + streamed.stagingBytes);
  }
}

void Trainer::renewTreeBuffers() {
  const std::pair<Mirror&, Node> buffers[] = {
      {gradients_, kGradients}, {leafIds_, kPartition}, {list_, kBuild}, {histograms_, kBuild}};
  const Recorder::Scope scope(memory_.recorder, SpanKind::Operator, "reallocate tree buffers");
  for (const auto& [buffer, writer] : buffers) {
    buffer.release();
    buffer.writeZeros(writer);
  }
}

void Trainer::gradients(const Quantiser& quantiser) {
  const Charge charge(*this, kGradients);
  if (!config_.recycleBuffers) renewTreeBuffers();
  sampled_ = quantiser.sampleShare < 1;
  planeOf(kGradients)
      .gradients({scores_.read<float>(kGradients), labels_.read<float>(kGradients), quantiser,
                  gradients_.write<RowGradient>(kGradients)});
}

std::span<const uint32_t> Trainer::countRows(uint32_t leaves) {
  const Charge charge(*this, kBuild);
  planeOf(kBuild).countRows({leafIds_.read(kBuild), gradients_.read<RowGradient>(kBuild), sampled_, leaves,
                             counts_.write<uint32_t>(kBuild, leaves * sizeof(uint32_t))});
  return {counts_.read<uint32_t>(kDecide), leaves};
}

// The plan's five tables travel as one buffer, in one copy.
void Trainer::stagePlan(std::span<const BuildTask> tasks, BuildStep& step) {
  divideBuild(tasks, shape_.groups(), planeOf(kBuild).buildGrain(), division_);
  const size_t segmentsAt = tasks.size_bytes() / 4,
               partsAt = segmentsAt + std::span(division_.segments).size_bytes() / 4;
  const size_t leavesAt = partsAt + division_.partStarts.size(), cursorsAt = leavesAt + step.leaves;

  uint32_t* words = plan_.write<uint32_t>(kDecide, (cursorsAt + tasks.size()) * 4);
  std::ranges::copy(tasks, reinterpret_cast<BuildTask*>(words));
  std::ranges::copy(division_.segments, reinterpret_cast<Segment*>(words + segmentsAt));
  std::ranges::copy(division_.partStarts, words + partsAt);
  std::fill_n(words + leavesAt, step.leaves, kNone);
  for (uint32_t task = 0, listed = 0; task < tasks.size(); listed += tasks[task++].rows) {
    words[leavesAt + tasks[task].leaf] = task;
    words[cursorsAt + task] = listed;
  }

  const uint32_t* staged = plan_.read<uint32_t>(kBuild);
  step.tasks = reinterpret_cast<const BuildTask*>(staged);
  step.segments = reinterpret_cast<const Segment*>(staged + segmentsAt);
  step.partStarts = staged + partsAt;
  step.taskOfLeaf = staged + leavesAt;
  // Build uses its cursors up; nothing reads the plan after it.
  step.cursors = const_cast<uint32_t*>(staged + cursorsAt);
  step.taskCount = uint32_t(tasks.size());
  step.parts = uint32_t(division_.partStarts.size() - 1);
  step.tileGroups = division_.segments.front().groups;
}

void Trainer::build(std::span<const BuildTask> tasks, uint32_t leaves) {
  const Charge charge(*this, kBuild);
  BuildStep step{.rowBins = rowBins_.read(kBuild), .gradients = gradients_.read<RowGradient>(kBuild)};
  step.sampled = sampled_;
  step.leaves = leaves;
  if (leaves > 1) {
    step.leafIds = leafIds_.read(kBuild);
  } else {
    slotsInUse_ = 0;
    if (!config_.identityRows) {
      uint32_t* rows = rootRows_.write<uint32_t>(kDecide);
      std::iota(rows, rows + shape_.rows, 0u);
      step.rootRows = rootRows_.read<uint32_t>(kBuild);
    }
  }
  stagePlan(tasks, step);
  for (const BuildTask& task : tasks) slotsInUse_ = greater(slotsInUse_, task.slot + 1);
  step.list = list_.write<ListedRow>(kBuild);
  step.histograms = histograms_.write<Cell>(kBuild, slotsInUse_ * shape_.slotCells() * sizeof(Cell));
  planeOf(kBuild).build(step);
}

void Trainer::allowFeatures(std::span<const uint8_t> allowed) {
  uint8_t* table = allowed_.write<uint8_t>(kDecide);
  std::fill(std::ranges::copy(allowed, table).out, table + allowed_.capacity(), 0);
  masked_ = true;
}

void Trainer::find(std::span<const uint32_t> slots, SplitRule rule) {
  const Charge charge(*this, kFind);
  foundSlots_ = uint32_t(slots.size());
  planeOf(kFind).find({histograms_.read<Cell>(kFind), send(slots_, slots, kFind), foundSlots_,
                       masked_ ? allowed_.read<uint8_t>(kFind) : nullptr, rule, candidates_.write<Candidate>(kFind),
                       config_.oblivious ? levelGains_.write<LevelGain>(kFind) : nullptr,
                       splits_.write<Split>(kFind, foundSlots_ * sizeof(Split))});
}

void Trainer::partition(std::span<const Route> routes) {
  const Charge charge(*this, kPartition);
  planeOf(kPartition)
      .partition({columnBins_.read(kPartition), send(routes_, routes, kPartition), uint32_t(routes.size()),
                  leafIds_.write(kPartition)});
}

void Trainer::score(std::span<const float> leafValues, float massScale) {
  const Charge charge(*this, kScore);
  if (!std::exchange(scored_, true)) scores_.writeZeros(kScore);
  planeOf(kScore).score({leafValues.size() > 1 ? leafIds_.read(kScore) : nullptr, send(leafValues_, leafValues, kScore),
                         labels_.read<float>(kScore), massScale, scores_.update<float>(kScore),
                         totals_.write<ScoreTotals>(kScore)});
}

void Trainer::shiftScores(const float* amounts, float factor) {
  const Charge charge(*this, kScore);
  const Node writer = memory_.sides[kScore] == kHost ? kScore : kRaw;
  if (!std::exchange(scored_, true)) scores_.writeZeros(writer);
  float* scores = scores_.update<float>(writer);
  pool_.forRanges(shape_.rows, host::kRowGrain, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) scores[row] += factor * amounts[row];
  });
}

std::vector<float> Trainer::medianResiduals(uint32_t leaves) {
  if (memory_.sides[kScore] != kHost) throw std::logic_error("Leaf renewal needs the score node on the host");
  const Charge charge(*this, kScore);
  return host::medianResiduals(pool_, {scores_.read<float>(kScore), shape_.rows}, labels_.read<float>(kScore),
                               leafIds_.read(kScore), shape_.leafIdBytes(), leaves);
}

std::vector<uint16_t> Trainer::readBins() {
  std::vector<uint16_t> bins;
  withWidth(shape_.binBytes(), [&]<class Bin>(Bin) {
    const auto append = [&](Mirror& layout, size_t rowStride, size_t columnStride) {
      const Bin* cells = layout.read<Bin>(kDecide);
      for (size_t row = 0; row < shape_.rows; ++row) {
        for (size_t column = 0; column < shape_.columns; ++column)
          bins.push_back(cells[row * rowStride + column * columnStride]);
      }
    };
    append(rowBins_, shape_.rowWidth, 1);
    append(columnBins_, 1, shape_.paddedRows());
  });
  return bins;
}

std::span<const Split> Trainer::readSplits() { return {splits_.read<Split>(kDecide), foundSlots_}; }

ScoreTotals Trainer::readTotals() { return *totals_.read<ScoreTotals>(kDecide); }

}  // namespace lapbook
