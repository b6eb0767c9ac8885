#include <cuda_runtime.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "../cuda/check.cuh"
#include "runner.hpp"

namespace lapbook::plan {
namespace {

using lapbook::cuda::check;

constexpr int checkingThreads = 32;

struct TaskRecord {
  uint64_t startNs;
  uint64_t endNs;  // 0 until the task has ended.
  uint32_t startedEarly;
};

// In host memory that the device can see.
struct Gate {
  uint32_t open;
  uint32_t timedOut;
};

__device__ uint64_t nowNs() {
  uint64_t time;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

__device__ uint64_t nowCycles() { return clock64(); }

// Ends by the cycle counter too, so that no spin outlasts its limit by much even if the global timer stands still.
class Deadline {
 public:
  __device__ explicit Deadline(uint64_t limitNs) : startNs_(nowNs()), startCycles_(nowCycles()), limitNs_(limitNs) {}

  __device__ uint64_t startNs() const { return startNs_; }

  __device__ bool passed() const {
    constexpr uint64_t maxCyclesPerNs = 4;
    constexpr uint64_t graceCycles = 1'000'000;
    const uint64_t cycles = nowCycles() - startCycles_;
    return nowNs() - startNs_ >= limitNs_ || cycles > limitNs_ * maxCyclesPerNs + graceCycles;
  }

 private:
  uint64_t startNs_;
  uint64_t startCycles_;
  uint64_t limitNs_;
};

// Looks whether its real producers have ended, and never waits for them; then stays busy for its duration.
__global__ void timedTask(volatile TaskRecord* records, int task, const int32_t* producers, int producerCount,
                          uint64_t durationNs) {
  const Deadline deadline(durationNs);
  for (int index = threadIdx.x; index < producerCount; index += checkingThreads) {
    if (records[producers[index]].endNs == 0) records[task].startedEarly = 1;
  }
  __syncthreads();
  if (threadIdx.x != 0) return;
  records[task].startNs = deadline.startNs();
  while (!deadline.passed()) {
  }
  records[task].endNs = nowNs();
}

// Holds the streams while the host issues the plan. A full launch queue blocks the host, so the hold has a limit.
__global__ void holdUntilIssued(volatile Gate* gate, uint64_t limitNs) {
  const Deadline deadline(limitNs);
  while (gate->open == 0) {
    if (deadline.passed()) {
      gate->timedOut = 1;
      return;
    }
  }
}

template <auto destroy>
struct Destroy {
  void operator()(auto* handle) const { destroy(handle); }
};
using Stream = std::unique_ptr<CUstream_st, Destroy<cudaStreamDestroy>>;
using Event = std::unique_ptr<CUevent_st, Destroy<cudaEventDestroy>>;
template <typename T>
using DeviceArray = std::unique_ptr<T, Destroy<cudaFree>>;

Stream makeStream() {
  cudaStream_t stream;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  return Stream(stream);
}

Event makeEvent() {
  cudaEvent_t event;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
  return Event(event);
}

template <typename T>
DeviceArray<T> makeArray(size_t count) {
  T* array;
  check(cudaMalloc(&array, std::max<size_t>(count, 1) * sizeof(T)), "allocating for a plan");
  return DeviceArray<T>(array);
}

class Runner {
 public:
  explicit Runner(const DevicePlan& plan)
      : plan_(plan),
        records_(makeArray<TaskRecord>(plan.durationUs.size())),
        producers_(makeArray<int32_t>(plan.producers.size())),
        gatePassed_(makeEvent()) {
    for (int stream = 0; stream < plan.streamCount; ++stream) streams_.push_back(makeStream());
    for (int event = 0; event < plan.eventCount; ++event) events_.push_back(makeEvent());
    if (!plan.producers.empty()) {
      const size_t bytes = plan.producers.size() * sizeof(int32_t);
      check(cudaMemcpy(producers_.get(), plan.producers.data(), bytes, cudaMemcpyHostToDevice), "copying a plan");
    }
    void* gate;
    check(cudaHostAlloc(&gate, sizeof(Gate), cudaHostAllocMapped), "allocating the gate");
    gate_.reset(static_cast<Gate*>(gate));
    check(cudaHostGetDevicePointer(&gate, gate, 0), "mapping the gate");
    gateOnDevice_ = static_cast<Gate*>(gate);
  }

  // After a failure, kernels may still be using the memory.
  ~Runner() { cudaDeviceSynchronize(); }

  Pass run(uint64_t holdLimitNs) {
    std::vector<TaskRecord> records(plan_.durationUs.size());
    const size_t recordBytes = records.size() * sizeof(TaskRecord);
    check(cudaMemset(records_.get(), 0, recordBytes), "clearing task records");
    check(cudaDeviceSynchronize(), "preparing a pass");

    volatile Gate* gate = gate_.get();
    gate->open = 0;
    gate->timedOut = 0;
    holdUntilIssued<<<1, 1, 0, streams_[0].get()>>>(gateOnDevice_, holdLimitNs);
    check(cudaGetLastError(), "launching the gate");
    check(cudaEventRecord(gatePassed_.get(), streams_[0].get()), "recording the gate");
    for (const Stream& stream : streams_) check(cudaStreamWaitEvent(stream.get(), gatePassed_.get()), "holding a stream");
    for (const Command& command : plan_.commands) issue(command);
    gate->open = 1;
    check(cudaDeviceSynchronize(), "running a plan");

    check(cudaMemcpy(records.data(), records_.get(), recordBytes, cudaMemcpyDeviceToHost), "reading task records");
    uint64_t firstStartNs = UINT64_MAX;
    uint64_t lastEndNs = 0;
    int32_t violations = 0;
    for (const TaskRecord& record : records) {
      firstStartNs = std::min(firstStartNs, record.startNs);
      lastEndNs = std::max(lastEndNs, record.endNs);
      violations += record.startedEarly;
    }
    return {static_cast<double>(lastEndNs - firstStartNs) / 1e3, violations, gate->timedOut == 0};
  }

 private:
  void issue(const Command& command) {
    const cudaStream_t stream = streams_[command.stream].get();
    switch (command.kind) {
      case CommandKind::Record:
        return check(cudaEventRecord(events_[command.target].get(), stream), "recording an event");
      case CommandKind::Wait:
        return check(cudaStreamWaitEvent(stream, events_[command.target].get()), "waiting for an event");
      case CommandKind::Launch: {
        const int task = command.target;
        const int32_t first = plan_.producerOffsets[task];
        const int32_t count = plan_.producerOffsets[task + 1] - first;
        const auto durationNs = static_cast<uint64_t>(std::llround(plan_.durationUs[task] * 1e3));
        timedTask<<<1, checkingThreads, 0, stream>>>(records_.get(), task, producers_.get() + first, count, durationNs);
        return check(cudaGetLastError(), "launching a task");
      }
    }
  }

  const DevicePlan& plan_;
  DeviceArray<TaskRecord> records_;
  DeviceArray<int32_t> producers_;
  Event gatePassed_;
  std::vector<Stream> streams_;
  std::vector<Event> events_;
  std::unique_ptr<Gate, Destroy<cudaFreeHost>> gate_;
  Gate* gateOnDevice_ = nullptr;
};

}  // namespace

std::vector<Pass> runOnDevice(const DevicePlan& plan, int passes) {
  Runner runner(plan);
  // Loading a kernel may wait for the device to be idle, so the first pass is not held.
  runner.run(0);
  constexpr uint64_t holdNsPerCommand = 25'000;
  const uint64_t holdLimitNs = std::clamp<uint64_t>(plan.commands.size() * holdNsPerCommand, 20'000'000, 200'000'000);
  std::vector<Pass> results;
  for (int pass = 0; pass < passes; ++pass) results.push_back(runner.run(holdLimitNs));
  return results;
}

}  // namespace lapbook::plan
