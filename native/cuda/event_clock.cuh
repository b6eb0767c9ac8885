#pragma once

#include <vector>

#include "cuda/check.cuh"
#include "trainer/recorder.hpp"

namespace lapbook::cuda {

// Reads CUDA events on the recorder's clock, and recycles them.
class EventClock {
 public:
  explicit EventClock(const Recorder& recorder) : recorder_(recorder) {}
  ~EventClock() {
    for (const cudaEvent_t event : all_) cudaEventDestroy(event);
  }
  EventClock(const EventClock&) = delete;

  void start(cudaStream_t stream) {
    anchor_ = record(stream);
    check(cudaEventSynchronize(anchor_), "waiting for the first event");
    anchorTime_ = recorder_.now();
  }

  cudaEvent_t record(cudaStream_t stream) {
    if (spare_.empty()) {
      check(cudaEventCreate(&spare_.emplace_back()), "creating an event");
      all_.push_back(spare_.back());
    }
    const cudaEvent_t event = spare_.back();
    spare_.pop_back();
    check(cudaEventRecord(event, stream), "recording an event");
    return event;
  }

  // When a completed event happened. The two clocks drift apart, so the reading is held between two host times that
  // are known to enclose it, and the correction carries over to later events.
  double read(cudaEvent_t event, double notBefore, double notAfter) {
    float ms;
    check(cudaEventElapsedTime(&ms, anchor_, event), "reading an event");
    // The event becomes the anchor, because a float of milliseconds is precise only over short distances.
    spare_.push_back(anchor_);
    anchor_ = event;
    return anchorTime_ = std::min(std::max(anchorTime_ + double(ms) * 1e6, notBefore), notAfter);
  }

 private:
  const Recorder& recorder_;
  std::vector<cudaEvent_t> all_, spare_;
  cudaEvent_t anchor_ = nullptr;
  double anchorTime_ = 0;
};

}  // namespace lapbook::cuda
