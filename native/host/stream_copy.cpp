#include "host/stream_copy.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

namespace lapbook::host {

void plainCopy(char* to, const char* from, size_t bytes) { memcpy(to, from, bytes); }

void streamCopy(char* to, const char* from, size_t bytes) {
  size_t at = 0;
#ifdef __x86_64__
  at = std::min<size_t>(bytes, -reinterpret_cast<uintptr_t>(to) % 64);
  memcpy(to, from, at);
  for (; at + 64 <= bytes; at += 64) {
    __builtin_prefetch(from + at + 2048, 0, 2);
    for (size_t part = at; part < at + 64; part += 16) {
      _mm_stream_si128(reinterpret_cast<__m128i*>(to + part), _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + part)));
    }
  }
  _mm_sfence();
#endif
  memcpy(to + at, from + at, bytes - at);
}

}  // namespace lapbook::host
