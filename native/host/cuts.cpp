#include "host/cuts.hpp"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <numeric>
#include <span>

#include "core/random.hpp"
#include "host/pages.hpp"

namespace lapbook::host {

namespace {

constexpr size_t kMaxSampleRows = 200'000;
// A wide table samples fewer rows, down to kRowsPerBin for each bin.
constexpr size_t kSampleCells = size_t(1) << 26;
constexpr size_t kRowsPerBin = 128;

// Unsigned keys in the order of the floats, with missing values last.
constexpr uint32_t kMissingKey = 0xffffffffu;

uint32_t keyOf(float value) {
  const uint32_t bits = bitCast<uint32_t>(std::clamp(value, -FLT_MAX, FLT_MAX) + 0.f);
  return value != value ? kMissingKey : bits ^ (uint32_t(int32_t(bits) >> 31) | 0x80000000u);
}

float valueOf(uint32_t key) { return bitCast<float>(key & 0x80000000u ? key ^ 0x80000000u : ~key); }

// Three passes of 11 bits, ten times as quick as std::sort here. The result lands in `sorted`.
void radixSort(std::span<uint32_t> keys, std::span<uint32_t> sorted) {
  std::array<std::array<uint32_t, 2048>, 3> next{};
  for (const uint32_t key : keys) {
    for (int pass = 0; pass < 3; ++pass) ++next[pass][key >> pass * 11 & 2047];
  }
  for (int pass = 0; pass < 3; ++pass, std::swap(keys, sorted)) {
    std::exclusive_scan(next[pass].begin(), next[pass].end(), next[pass].begin(), 0u);
    for (const uint32_t key : keys) sorted[next[pass][key >> pass * 11 & 2047]++] = key;
  }
}

float between(uint32_t belowKey, uint32_t aboveKey) {
  const float below = valueOf(belowKey), above = valueOf(aboveKey), middle = below / 2 + above / 2;
  return middle > below && middle <= above ? middle : above;
}

// Bins of equal mass. A value that would fill a bin alone gets its own, and the others share the remaining bins, so a
// mostly constant feature keeps its resolution elsewhere. `ends` is scratch space.
void chooseCuts(std::span<const uint32_t> sorted, std::span<uint32_t> ends, uint32_t bins, float* cuts) {
  size_t distinct = 0;
  for (size_t at = 1; at <= sorted.size(); ++at) {
    ends[distinct] = uint32_t(at);
    distinct += at == sorted.size() || sorted[at] != sorted[at - 1];
  }
  const auto countOf = [&](size_t value) -> size_t { return ends[value] - (value ? ends[value - 1] : 0); };
  const auto isHeavy = [&](size_t value) { return countOf(value) * bins >= sorted.size(); };
  int64_t lightRows = sorted.size(), lightBins = bins;
  for (size_t value = 0; value < distinct; ++value) {
    if (!isHeavy(value)) continue;
    lightRows -= countOf(value);
    --lightBins;
  }
  int64_t filled = 0;
  for (size_t value = 0, cutsLeft = bins - 1; value + 1 < distinct && cutsLeft > 0; ++value) {
    if (!isHeavy(value)) filled += countOf(value);
    const bool roomForAll = distinct - 1 - value <= cutsLeft;
    const bool beforeHeavy = isHeavy(value + 1) && 2 * filled * lightBins >= lightRows;
    if (!roomForAll && !isHeavy(value) && !beforeHeavy && filled * lightBins < lightRows) continue;
    *cuts++ = between(sorted[ends[value] - 1], sorted[ends[value]]);
    --cutsLeft;
    lightBins -= !isHeavy(value);
    lightRows -= filled;
    filled = 0;
  }
}

}  // namespace

void fitCuts(ThreadPool& pool, const Shape& shape, const Matrix& raw, uint32_t valueBins, float* cuts) {
  const size_t wanted = std::min(kMaxSampleRows, std::max(kSampleCells / raw.columns, kRowsPerBin * valueBins));
  const size_t sampleRows = std::min<size_t>(raw.rows, wanted);
  // One row at random from each of equal stretches, so sorted or periodic tables are sampled fairly.
  const auto sampledRow = [&](size_t index) {
    const size_t begin = index * raw.rows / sampleRows, end = (index + 1) * raw.rows / sampleRows;
    return begin + scramble(uint32_t(index)) % (end - begin);
  };

  // An odd number of cache lines, so that the columns do not compete for cache sets.
  const size_t stride = roundUp(sampleRows, 32) + 16;
  const size_t batch = std::min<size_t>(raw.columns, std::max(128u, pool.threads() * kGroupWidth));
  const auto memory = allocatePages(batch * stride * sizeof(uint32_t));
  uint32_t* keys = static_cast<uint32_t*>(memory.get());
  std::fill_n(cuts, size_t(shape.groups()) * kGroupWidth * shape.cutsWidth, NAN);

  for (size_t first = 0; first < raw.columns; first += batch) {
    const size_t width = std::min(batch, raw.columns - first);
    pool.forRanges(sampleRows, 256, [&](size_t begin, size_t end) {
      size_t rows[256];
      for (size_t index = begin; index < end; ++index) rows[index - begin] = sampledRow(index);
      for (size_t column = 0; column < width; ++column) {
        uint32_t* into = keys + column * stride + begin;
        for (size_t index = 0; index < end - begin; ++index) into[index] = keyOf(raw.at(rows[index], first + column));
      }
    });
    pool.forEach(width, [&](size_t column) {
      thread_local std::vector<uint32_t> sorted;
      sorted.resize(sampleRows);
      const std::span<uint32_t> sample(keys + column * stride, sampleRows);
      radixSort(sample, sorted);
      const auto missing = std::lower_bound(sorted.begin(), sorted.end(), kMissingKey);
      chooseCuts({sorted.begin(), missing}, sample, valueBins, cuts + (first + column) * shape.cutsWidth);
    });
  }
}

}  // namespace lapbook::host
