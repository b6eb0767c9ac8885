#pragma once

#include <memory>
#include <span>

#include "core/plane.hpp"

namespace lapbook::host {

// Guards a stripe of a histogram that several threads add to, and counts the rows that it holds. Zero between levels.
struct alignas(64) Gate {
  uint32_t rows = 0;
};

// The cells that one thread adds to. They stay in its cache, and go to a leaf's slot only when the thread moves on to
// another leaf or tile.
class alignas(64) ThreadHistogram {
 public:
  ThreadHistogram(const Shape&, uint32_t tileGroups);

  static size_t gatesFor(const Shape&, size_t tasks);

  void add(const BuildStep&, const Segment&, std::span<Gate>);
  // Whoever brings a stripe's last rows also takes it off the parent's.
  void handOver(const BuildStep&, std::span<Gate>);

 private:
  const Shape shape_;
  // By feature of the tile, as host/accumulate.hpp has it. Zero but for the rows that are held.
  const std::shared_ptr<void> cells_;
  const std::shared_ptr<void> room_;
  // The task and tile of the rows that are held.
  Segment held_{};
  uint32_t heldRows_ = 0;
};

}  // namespace lapbook::host
