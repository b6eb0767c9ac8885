#include "trainer/probe.hpp"

#include "host/pages.hpp"

namespace lapbook {

namespace {

constexpr size_t kLargeBytes = 64 << 20, kTinyBytes = 1 << 10;
constexpr int kReadings = 9, kTinyRepeats = 100;

// After one reading that is discarded.
template <class Action>
std::vector<double> timeRepeatedly(const Recorder& clock, int repeats, Action action) {
  std::vector<double> seconds;
  for (int reading = -1; reading < kReadings; ++reading) {
    const double start = clock.now();
    for (int repeat = 0; repeat < repeats; ++repeat) action();
    if (reading >= 0) seconds.push_back((clock.now() - start) / 1e9 / repeats);
  }
  return seconds;
}

}  // namespace

PodProbe probeDevice() {
  Recorder recorder(Instruments::Off);
  const auto device = openDevice(recorder);
  const auto there = device->allocate(kLargeBytes), pinned = device->allocatePinned(kLargeBytes);
  const auto pageable = host::allocatePages(kLargeBytes);
  memset(pageable.get(), 1, kLargeBytes);
  memset(pinned.get(), 1, kLargeBytes);

  const auto probeLink = [&](bool toDevice) {
    const auto timeCopies = [&](bool fromPinned, size_t bytes, int repeats) {
      void* here = (fromPinned ? pinned : pageable).get();
      return timeRepeatedly(recorder, repeats, [&] {
        if (toDevice) device->upload("probe", there.get(), here, bytes, fromPinned);
        if (!toDevice) device->download("probe", here, there.get(), bytes, fromPinned);
        device->sync();
      });
    };
    const auto bandwidths = [&](bool fromPinned) {
      std::vector<double> readings = timeCopies(fromPinned, kLargeBytes, 1);
      for (double& reading : readings) reading = kLargeBytes / 1e9 / reading;
      return readings;
    };
    return LinkProbe{bandwidths(false), bandwidths(true), timeCopies(true, kTinyBytes, kTinyRepeats)};
  };
  return {probeLink(true), probeLink(false), timeRepeatedly(recorder, kTinyRepeats, [&] {
            device->clear(there.get(), 4);
            device->sync();
          })};
}

}  // namespace lapbook
