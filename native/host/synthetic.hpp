#pragma once

#include <span>

#include "host/thread_pool.hpp"

namespace lapbook::host {

// Row-major uniform features. The label is a sum of Friedman #1 terms weighted 0.6^k, each over five of
// `signalColumns`, plus normal noise that caps r2 near 0.9. Binary labels say whether that is above its mean.
void synthesize(ThreadPool&, std::span<float> features, std::span<float> labels,
                std::span<const uint32_t> signalColumns, uint32_t seed, bool binary);

}  // namespace lapbook::host
