#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "tween/result.hpp"

// How calls cross from JavaScript; ../src/machine.ts is the other side. A request and its reply are each a row of
// items. An item is a double; or bytes, as their count and then themselves, padded to eight. A reply begins with 0, or
// with an ErrorCode and its message.

namespace tween::web {

/// Reads the request in order. What it gives lasts until the next request.
class Request {
 public:
  double number();
  std::string_view text();
  std::span<const std::uint8_t> bytes();

  bool flag() { return number() != 0; }
  std::uint32_t whole() { return static_cast<std::uint32_t>(number()); }
  /// What Reply::object has given out.
  template <class T>
  T& object() {
    return *reinterpret_cast<T*>(std::uintptr_t{whole()});  // NOLINT(performance-no-int-to-ptr)
  }

 private:
  std::size_t next_ = 0;
};

/// Begins a reply that says all is well.
class Reply {
 public:
  Reply();

  Reply& number(double value);
  Reply& text(std::string_view value);
  Reply& bytes(std::span<const std::uint8_t> value);

  Reply& object(const void* address) { return number(static_cast<double>(reinterpret_cast<std::uintptr_t>(address))); }
  /// The count, and then `write(item)` for each.
  template <class Range, class Write>
  Reply& list(const Range& items, Write write) {
    number(static_cast<double>(std::size(items)));
    for (const auto& item : items) write(item);
    return *this;
  }

  /// Makes it a refusal, if the result is one. Gives whether it is ok.
  template <class T>
  bool accept(const Result<T>& result) {
    if (!result) refuse(result.error());
    return result.ok();
  }
  void refuse(const Error& error);
  [[nodiscard]] const double* data() const;
};

}  // namespace tween::web

/// Defines a function for JavaScript. Its body has `in` and `out`.
#define TWEEN_EXPORT(name)                                                          \
  static void serve_##name(tween::web::Request& in, tween::web::Reply& out);        \
  extern "C" __attribute__((export_name(#name))) const double* tween_web_##name() { \
    tween::web::Request in;                                                         \
    tween::web::Reply out;                                                          \
    serve_##name(in, out);                                                          \
    return out.data();                                                              \
  }                                                                                 \
  static void serve_##name([[maybe_unused]] tween::web::Request& in, [[maybe_unused]] tween::web::Reply& out)
