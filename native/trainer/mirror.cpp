#include "trainer/mirror.hpp"

#include "host/pages.hpp"

namespace lapbook {

Edge& Memory::edge(const std::string& buffer, Node from, Node to, bool pinned) {
  for (Edge& known : edges) {
    if (known.from == from && known.to == to && known.buffer == buffer) return known;
  }
  return edges.emplace_back(Edge{buffer, from, to, pinned});
}

void* Mirror::storage(Side side) {
  if (!copies_[side]) {
    if (side == kDevice) {
      copies_[side] = memory_.device->allocate(capacity_);
    } else {
      copies_[side] =
          pinned_ && memory_.device ? memory_.device->allocatePinned(capacity_) : host::allocatePages(capacity_);
    }
    memory_.bytes[side] += capacity_;
    memory_.peakBytes[side] = greater(memory_.peakBytes[side], memory_.bytes[side]);
  }
  return copies_[side].get();
}

void Mirror::borrow(const void* contents, size_t bytes) {
  copies_[kHost] = {const_cast<void*>(contents), [](void*) {}};
  beginWrite(kRaw, bytes);
}

void* Mirror::beginWrite(Node writer, size_t bytes) {
  if (bytes > capacity_) throw std::logic_error("The buffer '" + name_ + "' is too small");
  const Side side = memory_.sides[writer];
  // A queued upload may not have read the host's copy yet.
  if (side == kHost && uploadedAtSync_ && uploadedAtSync_ == memory_.device->syncCount()) memory_.device->sync();
  current_ = {side == kHost, side == kDevice};
  readBy_ = {};
  writer_ = writer;
  size_ = bytes;
  return storage(side);
}

void* Mirror::beginRead(Node reader) {
  const Side side = memory_.sides[reader];
  if (!readBy_[reader] && reader != writer_) {
    readBy_[reader] = true;
    Edge& edge = memory_.edge(name_, writer_, reader, pinned_);
    edge.bytes += size_;
    edge.count += 1;
    if (!current_[side]) transferTo(side, edge);
  }
  return storage(side);
}

void Mirror::transferTo(Side side, Edge& edge) {
  Device& device = *memory_.device;
  const bool isFresh = !copies_[side];
  void* to = storage(side);
  const double blocked = memory_.recorder.now();
  // A pageable copy blocks behind queued kernels. A pinned one is only queued, so one sync after it serves for both.
  if (!pinned_) device.peelWait();
  const double start = memory_.recorder.now();
  // The driver would fault the pages in on one thread, at a fifth of the link's rate.
  if (isFresh && side == kHost && !pinned_) host::fillZeros(memory_.pool, to, capacity_);
  if (side == kDevice) {
    device.upload(name_, to, copies_[kHost].get(), size_, pinned_);
    if (pinned_) uploadedAtSync_ = device.syncCount();
  } else {
    device.download(name_, to, copies_[kDevice].get(), size_, pinned_);
  }
  const double end = memory_.recorder.now();
  if (side == kHost) {
    if (pinned_) device.peelWait();
    device.sync();
  }
  current_[side] = true;
  edge.crossedBytes += size_;
  edge.crossedSeconds += (end - start) / 1e9;
  memory_.blockedSeconds += (memory_.recorder.now() - blocked) / 1e9;
}

void Mirror::writeZeros(Node writer) {
  void* contents = write(writer);
  if (memory_.sides[writer] == kDevice) return memory_.device->clear(contents, capacity_);
  host::fillZeros(memory_.pool, contents, capacity_);
}

void Mirror::release() {
  for (const Side side : {kHost, kDevice}) {
    if (copies_[side]) memory_.bytes[side] -= capacity_;
    copies_[side].reset();
  }
  current_ = {};
}

}  // namespace lapbook
