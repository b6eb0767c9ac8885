#include "binding.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "runner.hpp"

namespace lapbook {
namespace {

using plan::CommandKind;

void require(bool holds, const char* what) {
  if (!holds) throw std::invalid_argument(std::string("runPlan: ") + what);
}

template <typename T>
std::vector<T> readColumn(Napi::Object from, const char* name, napi_typedarray_type type) {
  const Napi::Value value = from.Get(name);
  require(value.IsTypedArray() && value.As<Napi::TypedArray>().TypedArrayType() == type, name);
  const auto array = value.As<Napi::TypedArrayOf<T>>();
  return {array.Data(), array.Data() + array.ElementLength()};
}

bool isIndex(int32_t index, size_t count) { return index >= 0 && static_cast<size_t>(index) < count; }

// The device trusts every index, so each is checked here.
plan::DevicePlan readPlan(Napi::Object from) {
  plan::DevicePlan plan{
      .streamCount = from.Get("streamCount").ToNumber().Int32Value(),
      .eventCount = from.Get("eventCount").ToNumber().Int32Value(),
      .commands = {},
      .durationUs = readColumn<double>(from, "durationUs", napi_float64_array),
      .producerOffsets = readColumn<int32_t>(from, "producerOffsets", napi_int32_array),
      .producers = readColumn<int32_t>(from, "producers", napi_int32_array),
  };
  const size_t tasks = plan.durationUs.size();
  require(tasks > 0 && plan.streamCount > 0 && plan.eventCount >= 0, "the plan is empty");
  require(std::ranges::all_of(plan.durationUs, [](double us) { return us >= 0 && us <= plan::maxTaskUs; }),
          "a duration is out of range");
  require(plan.producerOffsets.size() == tasks + 1 && plan.producerOffsets.front() == 0 &&
              std::ranges::is_sorted(plan.producerOffsets) &&
              static_cast<size_t>(plan.producerOffsets.back()) == plan.producers.size(),
          "the producer offsets do not match the tasks");
  require(std::ranges::all_of(plan.producers, [&](int32_t task) { return isIndex(task, tasks); }),
          "a producer is out of range");

  const auto words = readColumn<int32_t>(from, "commands", napi_int32_array);
  require(words.size() % 3 == 0, "commands come in threes");
  size_t launches = 0;
  for (size_t at = 0; at < words.size(); at += 3) {
    const plan::Command command{static_cast<CommandKind>(words[at]), words[at + 1], words[at + 2]};
    require(isIndex(words[at], 3) && isIndex(command.stream, plan.streamCount), "a command is out of range");
    if (command.kind == CommandKind::Launch) {
      require(isIndex(command.target, tasks) && static_cast<size_t>(command.target) == launches++,
              "tasks are launched in issue order");
    } else {
      require(isIndex(command.target, plan.eventCount), "an event is out of range");
    }
    plan.commands.push_back(command);
  }
  require(launches == tasks, "a task is never launched");
  return plan;
}

std::vector<plan::Pass> run([[maybe_unused]] const plan::DevicePlan& plan, [[maybe_unused]] int passes) {
#ifdef LAPBOOK_HAVE_CUDA
  return plan::runOnDevice(plan, passes);
#else
  throw std::runtime_error("This addon was built without CUDA.");
#endif
}

Napi::Value runPlan(const Napi::CallbackInfo& info) {
  const Napi::Env env = info.Env();
  std::vector<plan::Pass> passes;
  try {
    passes = run(readPlan(info[0].ToObject()), info[1].ToNumber().Int32Value());
  } catch (const std::exception& error) {
    throw Napi::Error::New(env, error.what());
  }
  Napi::Array results = Napi::Array::New(env, passes.size());
  for (uint32_t index = 0; index < passes.size(); ++index) {
    Napi::Object result = Napi::Object::New(env);
    result.Set("latencyUs", passes[index].latencyUs);
    result.Set("violations", passes[index].violations);
    result.Set("issuedAhead", passes[index].issuedAhead);
    results.Set(index, result);
  }
  return results;
}

}  // namespace

void exportPlanRunner(Napi::Env env, Napi::Object exports) {
  exports.Set("runPlan", Napi::Function::New(env, runPlan));
}

}  // namespace lapbook
