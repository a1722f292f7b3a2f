#include "budget_heap.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <new>

namespace {

constexpr std::size_t kNoLimit = std::numeric_limits<std::size_t>::max() / 2;
constexpr auto kUsual = static_cast<std::align_val_t>(alignof(std::max_align_t));

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables,cppcoreguidelines-no-malloc): this is the allocator.
std::atomic<std::size_t> live;
std::atomic<std::size_t> limit{kNoLimit};

/// Lies just before each block.
struct Header {
  void* raw;
  std::size_t size;
};

void* tryAllocate(std::size_t size, std::align_val_t wanted) noexcept {
  if (size > limit || live + size > limit) return nullptr;
  const std::size_t alignment = std::max(static_cast<std::size_t>(wanted), sizeof(Header));
  auto* raw = static_cast<std::byte*>(std::malloc(size + sizeof(Header) + alignment - 1));
  if (raw == nullptr) return nullptr;
  std::byte* block = raw + sizeof(Header) + (0 - reinterpret_cast<std::uintptr_t>(raw + sizeof(Header))) % alignment;
  const Header header{raw, size};
  std::memcpy(block - sizeof header, &header, sizeof header);
  live += size;
  return block;
}

void release(void* block) noexcept {
  if (block == nullptr) return;
  Header header{};
  std::memcpy(&header, static_cast<std::byte*>(block) - sizeof header, sizeof header);
  live -= header.size;
  std::free(header.raw);
}
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables,cppcoreguidelines-no-malloc)

void* allocate(std::size_t size, std::align_val_t alignment) {
  void* block = tryAllocate(size, alignment);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

}  // namespace

namespace tween::test {

std::size_t liveBytes() { return live; }
HeapBudget::HeapBudget(std::size_t more) { limit = live + more; }
HeapBudget::~HeapBudget() { limit = kNoLimit; }

}  // namespace tween::test

void* operator new(std::size_t size) { return allocate(size, kUsual); }
void* operator new(std::size_t size, std::align_val_t alignment) { return allocate(size, alignment); }
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return tryAllocate(size, kUsual); }
void* operator new(std::size_t size, std::align_val_t alignment, const std::nothrow_t& /*tag*/) noexcept {
  return tryAllocate(size, alignment);
}
void operator delete(void* block) noexcept { release(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { release(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { release(block); }
void operator delete(void* block, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept { release(block); }
void operator delete(void* block, const std::nothrow_t& /*tag*/) noexcept { release(block); }
void operator delete(void* block, std::align_val_t /*alignment*/, const std::nothrow_t& /*tag*/) noexcept {
  release(block);
}

void* operator new[](std::size_t size) { return allocate(size, kUsual); }
void* operator new[](std::size_t size, std::align_val_t alignment) { return allocate(size, alignment); }
void* operator new[](std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return tryAllocate(size, kUsual); }
void* operator new[](std::size_t size, std::align_val_t alignment, const std::nothrow_t& /*tag*/) noexcept {
  return tryAllocate(size, alignment);
}
void operator delete[](void* block) noexcept { release(block); }
void operator delete[](void* block, std::size_t /*size*/) noexcept { release(block); }
void operator delete[](void* block, std::align_val_t /*alignment*/) noexcept { release(block); }
void operator delete[](void* block, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept { release(block); }
void operator delete[](void* block, const std::nothrow_t& /*tag*/) noexcept { release(block); }
void operator delete[](void* block, std::align_val_t /*alignment*/, const std::nothrow_t& /*tag*/) noexcept {
  release(block);
}
