#pragma once

#include "core/portable.hpp"

namespace lapbook {

BOTH_SIDES uint32_t scramble(uint32_t x) {
  x = (x ^ (x >> 16)) * 0x85ebca6bu;
  x = (x ^ (x >> 13)) * 0xc2b2ae35u;
  return x ^ (x >> 16);
}

// Counter-based, so a row's draw does not depend on who visits it or when. `key` should itself be random.
BOTH_SIDES uint32_t randomBits(uint32_t key, uint32_t index) { return scramble(scramble(index) ^ key); }

// In [0, 1).
BOTH_SIDES float uniform(uint32_t bits) { return float(int32_t(bits >> 8)) * 0x1p-24f; }

}  // namespace lapbook
