#pragma once

#include "trainer/device.hpp"

namespace lapbook {

struct LinkProbe {
  std::vector<double> pageableGbPerS, pinnedGbPerS, latencyS;
};

struct PodProbe {
  LinkProbe h2d, d2h;
  std::vector<double> syncLatencyS;
  // A pageable download into host memory that was never touched.
  std::vector<double> freshGbPerS;
};

// Times the very calls that mirrors make.
PodProbe probeDevice(unsigned threads);

}  // namespace lapbook
