#include "cuda/device_plane.cuh"

namespace lapbook::cuda {

namespace {

// Larger chunks take longer to pin and fall out of the host's cache; smaller ones leave the link idle between copies.
constexpr size_t kChunkBytes = 8 << 20;
// What one thread copies at a time.
constexpr size_t kPieceBytes = 128 << 10;

template <class Bin>
__global__ void binChunk(Shape shape, BinStep step, Matrix chunk, uint32_t firstRow) {
  const uint32_t blocksPerGroup = ceilDiv(chunk.rows, kThreads);
  const uint32_t row = blockIdx.x % blocksPerGroup * kThreads + threadIdx.x;
  if (row >= chunk.rows) return;
  binRowGroup(shape, chunk, row, firstRow + row, blockIdx.x / blocksPerGroup, step.cuts,
              static_cast<Bin*>(step.rowBins), static_cast<Bin*>(step.columnBins));
}

// Some rows of the matrix, as equal runs of contiguous bytes: one run if it is row-major, otherwise one a column.
struct Runs {
  const char* first;
  size_t count, bytes, pitch;
};

bool isRowMajor(const Matrix& raw) { return raw.columnStride == 1 && raw.rowStride == raw.columns; }

Runs runsOf(const Matrix& raw, size_t firstRow, size_t rows) {
  const char* first = reinterpret_cast<const char*>(raw.values + firstRow * raw.rowStride);
  if (isRowMajor(raw)) return {first, 1, rows * raw.columns * sizeof(float), rows * raw.columns * sizeof(float)};
  return {first, raw.columns, rows * sizeof(float), raw.columnStride * sizeof(float)};
}

void pack(host::ThreadPool& pool, const Runs& runs, char* into) {
  pool.forRanges(runs.count * runs.bytes, kPieceBytes, [&](size_t at, size_t end) {
    while (at < end) {
      const size_t offset = at % runs.bytes, bytes = lesser(runs.bytes - offset, end - at);
      memcpy(into + at, runs.first + at / runs.bytes * runs.pitch + offset, bytes);
      at += bytes;
    }
  });
}

}  // namespace

Streamed DevicePlane::bin(const BinStep& step) {
  const size_t rowBytes = shape_.columns * sizeof(float);
  // Pinning is slow, so a small matrix gets small chunks.
  const size_t wantedBytes = lesser(greater<size_t>(shape_.rows * rowBytes / 64, 1 << 20), kChunkBytes);
  const size_t chunkRows = greater<size_t>(wantedBytes / rowBytes, 1), chunkBytes = chunkRows * rowBytes;
  const auto onDevice = device_.allocate(kStagingStreams * chunkBytes);
  const auto pinned = step.pinnedStaging ? device_.allocatePinned(kStagingStreams * chunkBytes) : nullptr;
  // The staging streams must see the cuts.
  device_.sync();

  const double start = device_.recorder().now();
  for (size_t firstRow = 0; firstRow < shape_.rows; firstRow += chunkRows) {
    const size_t slot = firstRow / chunkRows % kStagingStreams;
    const uint32_t rows = lesser(chunkRows, shape_.rows - firstRow);
    Stream& stream = device_.stagingStream(slot);
    char* floats = static_cast<char*>(onDevice.get()) + slot * chunkBytes;
    Runs runs = runsOf(step.raw, firstRow, rows);
    if (pinned) {
      stream.sync();
      const Recorder::Scope scope(device_.recorder(), SpanKind::Operator, "fill staging");
      char* staging = static_cast<char*>(pinned.get()) + slot * chunkBytes;
      pack(pool_, runs, staging);
      runs = {staging, 1, rows * rowBytes, rows * rowBytes};
    }
    stream.copy("matrix", SpanKind::CopyH2D, rows * rowBytes, step.pinnedStaging, [&](cudaStream_t on) {
      if (runs.count == 1) return cudaMemcpyAsync(floats, runs.first, runs.bytes, cudaMemcpyHostToDevice, on);
      return cudaMemcpy2DAsync(floats, runs.bytes, runs.first, runs.pitch, runs.bytes, runs.count,
                               cudaMemcpyHostToDevice, on);
    });
    const bool rowMajor = isRowMajor(step.raw);
    const Matrix chunk{reinterpret_cast<float*>(floats), rowMajor ? shape_.columns : 1, rowMajor ? 1 : rows, rows,
                       shape_.columns};
    stream.launch("bin_chunk", [&](cudaStream_t on) {
      withWidth(shape_.binBytes(), [&](auto bin) {
        binChunk<decltype(bin)>
            <<<ceilDiv(rows, kThreads) * shape_.groups(), kThreads, 0, on>>>(shape_, step, chunk, firstRow);
      });
    });
  }
  for (int slot = 0; slot < kStagingStreams; ++slot) device_.stagingStream(slot).sync();
  return {(device_.recorder().now() - start) / 1e9, kStagingStreams * chunkBytes};
}

}  // namespace lapbook::cuda
