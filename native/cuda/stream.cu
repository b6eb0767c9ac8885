#include "cuda/stream.cuh"

namespace lapbook::cuda {

Stream::Stream(Recorder& recorder, int track) : recorder_(recorder), track_(track), clock_(recorder) {
  check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "creating a stream");
  if (recorder.has(Instruments::Events)) clock_.start(stream_);
}

Stream::~Stream() { cudaStreamDestroy(stream_); }

void Stream::clear(void* memory, size_t bytes) {
  run(SpanKind::Launch, "cudaMemsetAsync", {SpanKind::Memset, "clear", bytes},
      [&] { return cudaMemsetAsync(memory, 0, bytes, stream_); });
}

void Stream::sync(SpanKind kind) {
  if (!busy_) return;
  Recorder::Scope scope(recorder_, kind, "cudaStreamSynchronize");
  scope.span.stream = track_;
  // The host has nothing better to do, and earlier events are complete.
  collectSpans();
  check(cudaStreamSynchronize(stream_), "waiting for the device");
  busy_ = false;
  ++syncs_;
  const double now = recorder_.now();
  for (auto done = pending_.rbegin(); done != pending_.rend() && !done->doneBy; ++done) done->doneBy = now;
}

void Stream::collectSpans() {
  for (; !pending_.empty() && pending_.front().doneBy; pending_.pop_front()) {
    Pending& done = pending_.front();
    double start = greater(done.span.start, lastEnd_);
    if (done.start) start = clock_.read(done.start, start, done.doneBy);
    lastEnd_ = clock_.read(done.end, start, done.doneBy);
    done.span.start = start;
    done.span.duration = lastEnd_ - start;
    recorder_.add(done.span);
    if (done.kernelSeconds) *done.kernelSeconds += done.span.duration / 1e9;
  }
}

}  // namespace lapbook::cuda
