#include "items.hpp"

#include <array>
#include <cmath>

namespace tween::web {
namespace {

/// NaN is none. JavaScript has refused any that a user gave.
template <class T>
std::optional<T> readOptional(Request& in) {
  const double number = in.number();
  return std::isnan(number) ? std::nullopt : std::optional(static_cast<T>(number));
}

std::span<const float> readFloats(Request& in, std::array<float, 4>& room) {
  const std::span<float> numbers = std::span(room).first(in.whole());
  for (float& number : numbers) number = static_cast<float>(in.number());
  return numbers;
}

}  // namespace

Entity readEntity(Request& in) { return static_cast<Entity>(static_cast<std::int64_t>(in.number())); }
void writeEntity(Reply& out, Entity entity) { out.number(static_cast<double>(static_cast<std::int64_t>(entity))); }

Handle readHandle(Request& in) {
  const std::uint64_t high = in.whole();
  return {high << 32 | in.whole()};
}

void writeHandle(Reply& out, Handle handle) {
  out.number(static_cast<std::uint32_t>(handle.id >> 32)).number(static_cast<std::uint32_t>(handle.id));
}

Tag readTag(Request& in) {
  const std::string_view name = in.text();
  return name.empty() ? Tag() : Tag::of(name);
}

std::optional<std::int64_t> readTimes(Request& in) {
  const double times = in.number();
  if (times == 0) return std::nullopt;
  return std::isinf(times) ? kForever : static_cast<std::int64_t>(times);
}

Result<Ease> readEase(Request& in) {
  const std::string_view name = in.text();
  std::array<float, 4> room{};
  const std::span<const float> numbers = readFloats(in, room);
  if (numbers.empty()) return Ease::named(name);
  if (name == "bezier" && numbers.size() == 4) return Ease::bezier(numbers[0], numbers[1], numbers[2], numbers[3]);
  if (numbers.size() == 1) {
    if (name == "spring") return Ease::spring(numbers[0]);
    if (name == "smoothStart") return Ease::smoothStart(numbers[0]);
    if (name == "smoothStop") return Ease::smoothStop(numbers[0]);
    if (name == "smoothStep") return Ease::smoothStep(numbers[0]);
    if (name == "steps" && numbers[0] == std::floor(numbers[0]) && std::abs(numbers[0]) < 1e9F)
      return Ease::steps(static_cast<int>(numbers[0]));
  }
  return Error(ErrorCode::kNotFound, "there is no ease '" + std::string(name) + "' that takes these arguments");
}

Result<Value> readValue(Request& in) {
  const auto type = static_cast<Type>(in.whole());
  if (type == Type::kTime) return Value::fromTime(in.number());
  if (type == Type::kEntity) return Value::fromEntity(readEntity(in));
  if (type == Type::kEase) {
    const Result<Ease> ease = readEase(in);
    return ease ? Result<Value>(Value(*ease)) : ease.error();
  }
  std::array<float, 4> room{};
  return Value::fromNumbers(readFloats(in, room));
}

Result<std::vector<Argument>> readArguments(Request& in) {
  std::vector<Argument> arguments;
  for (std::uint32_t left = in.whole(); left > 0; --left) {
    const std::string_view name = in.text();
    const Result<Value> value = readValue(in);
    if (!value) return value.error();
    arguments.emplace_back(name, *value);
  }
  return arguments;
}

PlayOptions readPlayOptions(Request& in) {
  return {.speed = in.number(),
          .delay = in.number(),
          .length = readOptional<Time>(in),
          .times = readTimes(in),
          .pingPong = readOptional<bool>(in),
          .fade = in.number(),
          .sync = in.flag(),
          .prime = in.flag(),
          .keep = in.flag(),
          .clock = {in.whole()},
          .takeOver = in.flag(),
          .restart = in.flag(),
          .queue = in.flag(),
          .cut = in.flag(),
          .weight = readOptional<double>(in),
          .index = in.whole(),
          .count = in.whole(),
          .seed = readOptional<std::uint64_t>(in),
          .tag = readTag(in),
          .partial = in.flag()};
}

}  // namespace tween::web
