#include "boundary.hpp"

#include <string>

namespace tween::capi {
namespace {

// Far beyond any struct, so that a struct_size that was never set is likely to be caught.
constexpr std::size_t kMaxStructSize = 4096;

thread_local std::string lastMessage;
thread_local const char* lastError = "";

std::size_t sizeOf(const void* given) { return *static_cast<const std::size_t*>(given); }

}  // namespace

tween_status fail(tween_status status, std::string_view message) noexcept {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
  try {
    lastError = lastMessage.assign(message).c_str();
  } catch (const std::bad_alloc&) {
    lastError = "out of memory";
  }
#else
  lastError = lastMessage.assign(message).c_str();
#endif
  return status;
}

tween_status refuseNull(std::initializer_list<Pointer> pointers) {
  for (const Pointer& pointer : pointers) {
    if (!pointer.given) return fail(TWEEN_ERROR_INVALID_ARGUMENT, std::string("'") + pointer.name + "' is null");
  }
  return TWEEN_OK;
}

tween_status checkSize(const void* given) {
  if (given == nullptr) return TWEEN_OK;
  const std::size_t size = sizeOf(given);
  if (size > sizeof(std::size_t) && size <= kMaxStructSize && size % alignof(std::size_t) == 0) return TWEEN_OK;
  return fail(TWEEN_ERROR_INVALID_ARGUMENT,
              "a struct_size of " + std::to_string(size) + " is not possible: start a struct from its macro");
}

tween_status checkInput(const void* given, std::size_t known) {
  TWEEN_TRY(checkSize(given));
  if (given == nullptr || sizeOf(given) <= known) return TWEEN_OK;
  // Members that are added later have zero as their default, so a caller that leaves them alone works here too.
  const auto* bytes = static_cast<const unsigned char*>(given);
  if (std::all_of(bytes + known, bytes + sizeOf(given), [](unsigned char byte) { return byte == 0; })) return TWEEN_OK;
  return fail(TWEEN_ERROR_NEWER_VERSION, "a struct uses a member that tween " TWEEN_VERSION " does not have");
}

tween_status checkIndex(std::size_t index, std::size_t count, std::string_view what) {
  if (index < count) return TWEEN_OK;
  return fail(TWEEN_ERROR_NOT_FOUND, "there is no " + std::string(what) + " at index " + std::to_string(index) +
                                         ": the count is " + std::to_string(count));
}

tween_status checkFlags(std::uint64_t flags, std::uint64_t known) {
  if ((flags & ~known) == 0) return TWEEN_OK;
  return fail(TWEEN_ERROR_INVALID_ARGUMENT, "this call does not take the flags " + std::to_string(flags & ~known));
}

}  // namespace tween::capi

const char* tween_last_error() { return tween::capi::lastError; }

const char* tween_version() { return TWEEN_VERSION; }
