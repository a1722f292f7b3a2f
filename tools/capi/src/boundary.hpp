#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <exception>
#include <initializer_list>
#include <new>
#include <string_view>

#include "tween/result.hpp"
#include "tween/tween.h"

// What every call needs at the border with C: errors as a status and a message, and structs of any version.

namespace tween::capi {

/// Sets the thread's last error, and returns `status`.
tween_status fail(tween_status status, std::string_view message) noexcept;

template <class T>
tween_status statusOf(const Result<T>& result) {
  return result ? TWEEN_OK : fail(static_cast<tween_status>(result.error().code()), result.error().message());
}

struct Pointer {
  const char* name;
  bool given;
};
#define TWEEN_NEED(pointer) (::tween::capi::Pointer{#pointer, (pointer) != nullptr})
#define TWEEN_NEED_ARRAY(pointer, count) (::tween::capi::Pointer{#pointer, (pointer) != nullptr || (count) == 0})

/// Returns from the calling function unless the status is TWEEN_OK.
#define TWEEN_TRY(...)                          \
  do {                                          \
    const tween_status failure = (__VA_ARGS__); \
    if (failure != TWEEN_OK) return failure;    \
  } while (false)

tween_status refuseNull(std::initializer_list<Pointer> pointers);

/// The frame of every call that can fail: refuses null pointers, and lets no exception out.
template <class Body>
tween_status guarded(std::initializer_list<Pointer> needed, Body body) noexcept {
  const auto run = [&]() -> tween_status {
    TWEEN_TRY(refuseNull(needed));
    return body();
  };
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
  try {
    return run();
  } catch (const std::bad_alloc&) {
    return fail(TWEEN_ERROR_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& exception) {
    return fail(TWEEN_ERROR_EXCEPTION, exception.what());
  } catch (...) {
    return fail(TWEEN_ERROR_EXCEPTION, "a callback threw an exception");
  }
#else
  return run();
#endif
}

/// Refuses a `struct_size` that no version of any struct has. A null struct passes.
tween_status checkSize(const void* given);
/// Also refuses a struct that uses members beyond the `known` bytes.
tween_status checkInput(const void* given, std::size_t known);

/// Copies the members that the caller's version of a struct has, if it gave one, over the defaults in `out`.
template <class Struct>
tween_status readStruct(const Struct* given, Struct& out) {
  TWEEN_TRY(checkInput(given, sizeof(Struct)));
  if (given != nullptr) std::memcpy(&out, given, std::min(given->struct_size, sizeof(Struct)));
  return TWEEN_OK;
}

/// Copies `value` into the first `size` bytes of the caller's struct.
template <class Struct>
void writeStruct(Struct value, Struct* out, std::size_t size) {
  value.struct_size = size;
  std::memcpy(out, &value, std::min(size, sizeof(Struct)));
}

/// Fills in the members that the caller's version of a struct has, if it gave one.
template <class Struct>
tween_status writeStruct(const Struct& value, Struct* out) {
  TWEEN_TRY(checkSize(out));
  if (out != nullptr) writeStruct(value, out, out->struct_size);
  return TWEEN_OK;
}

/// An element of an array of the caller's version of a struct.
template <class Struct>
Struct* elementAt(Struct* array, std::size_t index) {
  using Byte = std::conditional_t<std::is_const_v<Struct>, const char, char>;
  return reinterpret_cast<Struct*>(reinterpret_cast<Byte*>(array) + index * array->struct_size);
}

/// Calls `visit`, which returns a status, with each element of the caller's array over a copy of `defaults`.
template <class Struct, class Visit>
tween_status readArray(const Struct* array, std::size_t count, const Struct& defaults, Visit visit) {
  for (std::size_t i = 0; i < count; ++i) {
    const Struct* given = elementAt(array, i);
    if (given->struct_size != array->struct_size) {
      return fail(TWEEN_ERROR_INVALID_ARGUMENT, "the structs of an array must all have the same struct_size");
    }
    Struct element = defaults;
    TWEEN_TRY(readStruct(given, element));
    TWEEN_TRY(visit(element));
  }
  return TWEEN_OK;
}

tween_status checkIndex(std::size_t index, std::size_t count, std::string_view what);
tween_status checkFlags(std::uint64_t flags, std::uint64_t known);

/// The VM's names end in a NUL, but an empty one may have no address.
inline const char* cString(std::string_view name) { return name.empty() ? "" : name.data(); }

}  // namespace tween::capi
