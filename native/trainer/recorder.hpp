#pragma once

#include <chrono>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace lapbook {

// Each level includes the ones before it.
enum class Instruments { Off, Laps, Events, Sync };

// The numbers of lib/profile/span-table.ts.
enum class SpanKind {
  Lap = 0,
  Operator = 1,
  Call = 2,
  Launch = 3,
  CopyCall = 4,
  StreamSync = 5,
  ProfileSync = 10,
  Kernel = 16,
  Memset = 17,
  CopyH2D = 19,
  CopyD2H = 20,
};
enum class SpanFlag { None = 0, Pageable = 1, Pinned = 2 };

// All doubles, so that a batch reaches TypeScript as one Float64Array. Track 0 is the control thread and the others
// are streams. Times are nanoseconds.
struct Span {
  double track, name, kind, flags, start, duration, correlation, bytes, stream;
};

class Recorder {
 public:
  explicit Recorder(Instruments instruments) : instruments_(instruments) {}

  bool has(Instruments level) const { return instruments_ >= level; }
  double now() const { return std::chrono::duration<double, std::nano>(Clock::now() - origin_).count(); }
  double intern(std::string_view name);
  double nextCorrelation() { return ++correlations_; }

  // `start` is the caller's reading of the monotonic clock, so that the cost of this call falls inside the lap.
  void beginLap(const std::string& name, double start);
  // Returns its end on that clock.
  double endLap();
  void add(const Span& span) { spans_.push_back(span); }

  // What is new since the last call.
  std::vector<Span> takeSpans();
  std::vector<std::string> takeNames();

  // A span on the control thread for as long as it is in scope. Switched off, it costs a branch.
  class Scope {
   public:
    Scope(Recorder& recorder, SpanKind kind, std::string_view name) : recorder_(recorder) {
      if (recorder.has(Instruments::Laps)) span = recorder.open(kind, name);
    }
    ~Scope() {
      if (recorder_.has(Instruments::Laps)) recorder_.close(span);
    }
    Scope(const Scope&) = delete;

    Span span{};

   private:
    Recorder& recorder_;
  };

 private:
  using Clock = std::chrono::steady_clock;

  double originNs() const { return std::chrono::duration<double, std::nano>(origin_.time_since_epoch()).count(); }
  Span open(SpanKind, std::string_view name);
  void close(Span);

  const Instruments instruments_;
  const Clock::time_point origin_ = Clock::now();
  std::map<std::string, double, std::less<>> nameIds_;
  std::vector<std::string> newNames_;
  std::vector<Span> spans_, openLaps_;
  double correlations_ = 0;
};

}  // namespace lapbook
