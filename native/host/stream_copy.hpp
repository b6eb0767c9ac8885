#pragma once

#include <cstddef>

namespace lapbook::host {

// memcpy past the cache, for bytes that only a DMA engine will read.
void streamCopy(char* to, const char* from, size_t bytes);
void plainCopy(char* to, const char* from, size_t bytes);

}  // namespace lapbook::host
