#pragma once

#include "core/binning.hpp"
#include "host/thread_pool.hpp"

namespace lapbook::host {

// Fills the cuts table of `shape` with at most valueBins - 1 cuts a feature, from one shared sample of rows.
void fitCuts(ThreadPool&, const Shape&, const Matrix&, uint32_t valueBins, Key* cuts);

}  // namespace lapbook::host
