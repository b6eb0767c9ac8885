#include "trainer/recorder.hpp"

#include <utility>

#ifdef LAPBOOK_HAVE_CUDA
#include <nvtx3/nvToolsExt.h>
#else
static void nvtxRangePushA(const char*) {}
static void nvtxRangePop() {}
#endif

namespace lapbook {

double Recorder::intern(std::string_view name) {
  if (const auto known = nameIds_.find(name); known != nameIds_.end()) return known->second;
  newNames_.emplace_back(name);
  return nameIds_.emplace(name, double(nameIds_.size())).first->second;
}

Span Recorder::open(SpanKind kind, std::string_view name) {
  const double start = now();
  return {0, intern(name), double(kind), 0, start, 0, 0, 0, -1};
}

void Recorder::close(Span span) {
  spans_.push_back(span);
  spans_.back().duration = now() - span.start;
}

void Recorder::beginLap(const std::string& name, double start) {
  openLaps_.push_back(open(SpanKind::Lap, name));
  openLaps_.back().start = start - originNs();
  nvtxRangePushA(name.c_str());
}

double Recorder::endLap() {
  nvtxRangePop();
  close(openLaps_.back());
  openLaps_.pop_back();
  return originNs() + spans_.back().start + spans_.back().duration;
}

std::vector<Span> Recorder::takeSpans() { return std::exchange(spans_, {}); }

std::vector<std::string> Recorder::takeNames() { return std::exchange(newNames_, {}); }

}  // namespace lapbook
