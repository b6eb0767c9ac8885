#pragma once

#include "core/shape.hpp"

namespace lapbook {

// An unsigned number in the order of the floats, which compares in a third of their latency and sorts by radix.
using Key = uint32_t;
// These two lie below and above every value.
constexpr Key kMissingKey = 0, kNoCut = 0xffffffffu;

BOTH_SIDES Key keyOf(float value) {
  // Adding zero turns -0 into 0.
  const uint32_t bits = bitCast<uint32_t>(value + 0.f);
  return choose(value != value, kMissingKey, bits ^ (uint32_t(int32_t(bits) >> 31) | 0x80000000u));
}

// NaN for kNoCut.
BOTH_SIDES float valueOf(Key key) { return bitCast<float>(key & 0x80000000u ? key ^ 0x80000000u : ~key); }

// A code of core/value_grid.hpp is its own key, among cuts that are coded too.
BOTH_SIDES Key keyOf(uint16_t code) { return code; }

// 0 for a missing value, otherwise one more than the number of cuts at or below it.
BOTH_SIDES uint32_t binOf(Key key, uint32_t cutsPassed) { return cutsPassed + (key != kMissingKey); }

}  // namespace lapbook
