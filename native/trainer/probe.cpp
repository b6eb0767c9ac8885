#include "trainer/probe.hpp"

#include "host/pages.hpp"

namespace lapbook {

namespace {

constexpr size_t kLargeBytes = 64 << 20, kTinyBytes = 1 << 10;
constexpr int kReadings = 9, kTinyRepeats = 100;

// After one reading that is discarded.
std::vector<double> timeRepeatedly(
    const Recorder& clock, int repeats, const std::function<void()>& action,
    const std::function<void()>& prepare = [] {}) {
  std::vector<double> seconds;
  for (int reading = -1; reading < kReadings; ++reading) {
    prepare();
    const double start = clock.now();
    for (int repeat = 0; repeat < repeats; ++repeat) action();
    if (reading >= 0) seconds.push_back((clock.now() - start) / 1e9 / repeats);
  }
  return seconds;
}

}  // namespace

PodProbe probeDevice(unsigned threads) {
  Recorder recorder(Instruments::Off);
  const auto device = openDevice(recorder);
  const auto there = device->allocate(kLargeBytes), pinned = device->allocatePinned(kLargeBytes);
  const auto pageable = host::allocatePages(kLargeBytes);
  host::ThreadPool pool(threads);

  const auto probeLink = [&](bool toDevice) {
    const auto timeCopies = [&](bool fromPinned, size_t bytes, int repeats) {
      void* here = (fromPinned ? pinned : pageable).get();
      return timeRepeatedly(
          recorder, repeats,
          [&] {
            if (toDevice) device->upload("probe", there.get(), here, bytes, fromPinned);
            if (!toDevice) device->download("probe", here, there.get(), bytes, fromPinned);
            device->sync();
          },
          // A mirror's host copy was last touched by a node's threads, and does not lie in the copying core's cache.
          [&] { host::fillZeros(pool, here, bytes); });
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
