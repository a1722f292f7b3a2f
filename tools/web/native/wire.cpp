#include "wire.hpp"

#include <algorithm>
#include <vector>

namespace tween::web {
namespace {

std::vector<double> request;
std::vector<double> reply;

std::size_t itemsFor(std::size_t bytes) { return (bytes + 7) / 8; }

}  // namespace

/// Room for the next request.
extern "C" __attribute__((export_name("inbox"))) double* inbox(std::size_t items) {
  if (request.size() < items) request.resize(items);
  return request.data();
}

double Request::number() { return request[next_++]; }

std::span<const std::uint8_t> Request::bytes() {
  const std::size_t size = whole();
  const auto* first = reinterpret_cast<const std::uint8_t*>(request.data() + next_);
  next_ += itemsFor(size);
  return {first, size};
}

std::string_view Request::text() {
  const std::span<const std::uint8_t> all = bytes();
  return {reinterpret_cast<const char*>(all.data()), all.size()};
}

Reply::Reply() { reply.assign(1, 0); }

Reply& Reply::number(double value) {
  reply.push_back(value);
  return *this;
}

Reply& Reply::bytes(std::span<const std::uint8_t> value) {
  number(static_cast<double>(value.size()));
  const std::size_t first = reply.size();
  reply.resize(first + itemsFor(value.size()));
  std::ranges::copy(value, reinterpret_cast<std::uint8_t*>(reply.data() + first));
  return *this;
}

Reply& Reply::text(std::string_view value) {
  return bytes({reinterpret_cast<const std::uint8_t*>(value.data()), value.size()});
}

void Reply::refuse(const Error& error) {
  reply.clear();
  number(static_cast<double>(error.code())).text(error.message());
}

const double* Reply::data() const { return reply.data(); }

}  // namespace tween::web
