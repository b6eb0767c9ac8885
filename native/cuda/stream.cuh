#pragma once

#include <deque>

#include "core/portable.hpp"
#include "cuda/event_clock.cuh"

namespace lapbook::cuda {

// A CUDA stream whose every call is a host span, and whose every operation is a device span between two events.
class Stream {
 public:
  Stream(Recorder&, int track);
  ~Stream();
  Stream(const Stream&) = delete;

  // `queue` gets the stream and launches one or more kernels.
  template <class Queue>
  void launch(std::string_view name, Queue&& queue) {
    run(SpanKind::Launch, "cudaLaunchKernel", {SpanKind::Kernel, name}, [&] {
      queue(stream_);
      return cudaGetLastError();
    });
  }
  // `queue` gets the stream and returns the status of the copy that it queued.
  template <class Queue>
  void copy(std::string_view name, SpanKind direction, size_t bytes, bool pinned, Queue&& queue) {
    const SpanFlag flag = pinned ? SpanFlag::Pinned : SpanFlag::Pageable;
    run(SpanKind::CopyCall, "cudaMemcpyAsync", {direction, name, bytes, flag}, [&] { return queue(stream_); });
  }
  void clear(void* memory, size_t bytes);

  // Does nothing when nothing is queued.
  void sync(SpanKind kind = SpanKind::StreamSync);
  uint64_t syncCount() const { return syncs_; }
  void collectSpans();

  double* kernelSeconds = nullptr;

 private:
  struct Operation {
    SpanKind kind;
    std::string_view name;
    size_t bytes = 0;
    SpanFlag flag = SpanFlag::None;
  };
  struct Pending {
    // Starts when the call did.
    Span span;
    // Null behind other work, whose end event serves.
    cudaEvent_t start, end;
    double* kernelSeconds;
    double doneBy = 0;
  };

  template <class Call>
  void run(SpanKind callKind, std::string_view callName, Operation operation, Call&& call) {
    Recorder::Scope scope(recorder_, callKind, callName);
    scope.span.bytes = double(operation.bytes);
    const bool timed = recorder_.has(Instruments::Events);
    const cudaEvent_t start = timed && !busy_ ? clock_.record(stream_) : nullptr;
    check(call(), std::string(operation.name).c_str());
    busy_ = true;
    if (!timed) return;
    scope.span.correlation = recorder_.nextCorrelation();
    const Span span{double(track_),
                    recorder_.intern(operation.name),
                    double(operation.kind),
                    double(operation.flag),
                    scope.span.start,
                    0,
                    scope.span.correlation,
                    double(operation.bytes),
                    -1};
    pending_.push_back(
        {span, start, clock_.record(stream_), operation.kind == SpanKind::Kernel ? kernelSeconds : nullptr});
  }

  Recorder& recorder_;
  const int track_;
  cudaStream_t stream_;
  EventClock clock_;
  std::deque<Pending> pending_;
  double lastEnd_ = 0;
  uint64_t syncs_ = 0;
  bool busy_ = false;
};

}  // namespace lapbook::cuda
