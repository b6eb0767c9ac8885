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

std::vector<double> gigabytesPerSecond(std::vector<double> seconds) {
  for (double& reading : seconds) reading = kLargeBytes / 1e9 / reading;
  return seconds;
}

}  // namespace

PodProbe probeDevice(unsigned threads) {
  Recorder recorder(Instruments::Off);
  host::ThreadPool pool(threads);
  const auto device = openDevice(recorder);
  const auto there = device->allocate(kLargeBytes), pinned = device->allocatePinned(kLargeBytes);
  auto pageable = host::allocatePages(kLargeBytes);

  const auto copy = [&](bool toDevice, void* here, size_t bytes) {
    if (toDevice) {
      device->upload("probe", there.get(), here, bytes, here == pinned.get());
    } else {
      device->download("probe", here, there.get(), bytes, here == pinned.get());
    }
    device->sync();
  };
  const auto probeLink = [&](bool toDevice) {
    const auto bandwidths = [&](void* here) {
      // A mirror's host copy was last touched by a node's threads, so it does not lie in the copying core's cache.
      const auto touch = [&] { host::fillZeros(pool, here, kLargeBytes); };
      return gigabytesPerSecond(timeRepeatedly(
          recorder, 1, [&] { copy(toDevice, here, kLargeBytes); }, touch));
    };
    return LinkProbe{bandwidths(pageable.get()), bandwidths(pinned.get()),
                     timeRepeatedly(recorder, kTinyRepeats, [&] { copy(toDevice, pinned.get(), kTinyBytes); })};
  };
  const auto launchAndSync = [&] {
    device->clear(there.get(), 4);
    device->sync();
  };
  const auto firstDownload = [&] {
    host::fillZeros(pool, pageable.get(), kLargeBytes);
    copy(false, pageable.get(), kLargeBytes);
  };
  const auto renewPages = [&] { pageable = host::allocatePages(kLargeBytes); };
  return {probeLink(true), probeLink(false), timeRepeatedly(recorder, kTinyRepeats, launchAndSync),
          gigabytesPerSecond(timeRepeatedly(recorder, 1, firstDownload, renewPages))};
}

}  // namespace lapbook
