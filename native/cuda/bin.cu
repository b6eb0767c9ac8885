#include "cuda/device_plane.cuh"
#include "host/staging.hpp"

namespace lapbook::cuda {

namespace {

// Bins one group of one row of `raw` into both layouts, as row `row`.
template <class Bin, class Raw>
ON_PLANE void binRowGroup(const Shape& shape, const Raw& raw, size_t rawRow, size_t row, uint32_t group,
                          const Key* cuts, Bin* rowBins, Bin* columnBins) {
  const size_t first = size_t(group) * kGroupWidth, cutsWidth = shape.cutsWidth, paddedRows = shape.paddedRows();
  const uint32_t width = lesser(kGroupWidth, uint32_t(shape.columns - first));
  struct alignas(16) Packed {
    Bin lanes[kGroupWidth];
  } packed{};
  // Four searches advance together, which hides their latency.
  UNROLLED for (uint32_t quad = 0; quad < kGroupWidth; quad += 4) {
    if (quad >= width) break;
    const Key* table = cuts + (first + quad) * cutsWidth;
    Key keys[4];
    const Key* passed[4];
    UNROLLED for (uint32_t at = 0; at < 4; ++at) {
      keys[at] = keyOf(raw.at(rawRow, first + lesser(quad + at, width - 1)));
      passed[at] = table + at * cutsWidth;
    }
    for (size_t step = cutsWidth / 2; step > 0; step /= 2) {
      UNROLLED for (uint32_t at = 0; at < 4; ++at) passed[at] += step & -size_t(passed[at][step - 1] <= keys[at]);
    }
    UNROLLED for (uint32_t at = 0; at < 4; ++at) {
      if (quad + at >= width) break;
      const Bin bin = Bin(binOf(keys[at], uint32_t(passed[at] - (table + at * cutsWidth))));
      packed.lanes[quad + at] = columnBins[(first + quad + at) * paddedRows + row] = bin;
    }
  }
  *reinterpret_cast<Packed*>(rowBins + row * shape.rowWidth + first) = packed;
}

template <class Bin, class Raw>
__global__ void binChunk(Timing timing, Shape shape, BinStep step, Raw chunk, uint32_t firstRow) {
  const Running running(timing);
  const uint32_t blocksPerGroup = ceilDiv(chunk.rows, kThreads);
  const uint32_t row = blockIdx.x % blocksPerGroup * kThreads + threadIdx.x;
  if (row >= chunk.rows) return;
  binRowGroup(shape, chunk, row, firstRow + row, blockIdx.x / blocksPerGroup, step.cuts,
              static_cast<Bin*>(step.rowBins), static_cast<Bin*>(step.columnBins));
}

}  // namespace

Streamed DevicePlane::bin(const BinStep& step) {
  const host::Stager stager(step.raw, step.grids);
  const size_t columns = shape_.columns, stagingBytes = host::kStagingChunks * host::stagingChunkBytes(step.raw);
  const auto onDevice = device_.allocate(stagingBytes);
  const auto streamOf = [&](size_t chunk) -> Stream& { return device_.stagingStream(chunk % host::kStagingChunks); };
  const auto send = [&](size_t chunk) {
    const uint32_t firstRow = chunk * stager.chunkRows(), rows = stager.rowsOf(chunk);
    Stream& stream = streamOf(chunk);
    void* there = stager.placeOf(onDevice.get(), chunk);
    const float* first = step.raw.values + firstRow * step.raw.rowStride;
    if (step.staging || stager.isRowMajor()) {
      const void* from = step.staging ? static_cast<void*>(stager.placeOf(step.staging, chunk)) : first;
      stream.copy("matrix", SpanKind::CopyH2D, there, from, rows * stager.rowBytes(), step.staging);
    } else {
      stream.uploadRuns("matrix", there, first, columns, rows * sizeof(float), step.raw.columnStride * sizeof(float));
    }
    const size_t rowStride = stager.isRowMajor() ? columns : 1, columnStride = stager.isRowMajor() ? 1 : rows;
    stream.launch("bin_chunk", [&](Launcher& run) {
      withWidth(shape_.binBytes(), [&](auto bin) {
        const auto binAs = [&](auto* values) {
          using Raw = MatrixOf<std::remove_pointer_t<decltype(values)>>;
          run(binChunk<decltype(bin), Raw>, {uint32_t(ceilDiv(rows, kThreads)) * shape_.groups(), kThreads}, shape_,
              step, Raw{values, rowStride, columnStride, rows, shape_.columns}, firstRow);
        };
        step.grids ? binAs(static_cast<uint16_t*>(there)) : binAs(static_cast<float*>(there));
      });
    });
  };

  // The staging streams must see the cuts.
  device_.sync();
  const double start = device_.recorder().now();
  if (step.staging) {
    const Recorder::Scope scope(device_.recorder(), SpanKind::Operator, "fill staging");
    stager.stream(pool_, step.staging, send, [&](size_t chunk) { streamOf(chunk).sync(); });
  } else {
    for (size_t chunk = 0; chunk < stager.chunks(); ++chunk) send(chunk);
  }
  for (size_t chunk = 0; chunk < host::kStagingChunks; ++chunk) streamOf(chunk).finishSpans();
  return {(device_.recorder().now() - start) / 1e9, stagingBytes};
}

}  // namespace lapbook::cuda
