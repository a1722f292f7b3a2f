#include "convert.hpp"

#include <limits>
#include <string>

namespace tween::capi {
namespace {

Result<Value> valueOf(const tween_argument& argument) {
  switch (argument.type) {
    case TWEEN_ARGUMENT_FLOAT:
    case TWEEN_ARGUMENT_VEC2:
    case TWEEN_ARGUMENT_VEC3:
    case TWEEN_ARGUMENT_VEC4: return Value::fromNumbers({argument.numbers, static_cast<std::size_t>(argument.type)});
    case TWEEN_ARGUMENT_ENTITY: return Value::fromEntity(argument.entity);
    case TWEEN_ARGUMENT_EASE:
      if (argument.ease == nullptr) return Error(ErrorCode::kInvalidArgument, "an argument's 'ease' is null");
      return Value(argument.ease->ease);
    default: return Error(ErrorCode::kInvalidArgument, "there is no argument type " + std::to_string(argument.type));
  }
}

}  // namespace

tween_status readArguments(const tween_argument* arguments, std::size_t count, SmallVector<Argument>& out) {
  TWEEN_TRY(refuseNull({TWEEN_NEED_ARRAY(arguments, count)}));
  return readArray(arguments, count, tween_argument{}, [&](const tween_argument& argument) {
    const Result<Value> value = valueOf(argument);
    if (value) out->emplace_back(argument.name != nullptr ? argument.name : "", *value);
    return statusOf(value);
  });
}

tween_status readPlayOptions(const tween_play_options* options, PlayOptions& out, SmallVector<Argument>& arguments) {
  tween_play_options given = TWEEN_PLAY_OPTIONS_INIT;
  TWEEN_TRY(readStruct(options, given));
  TWEEN_TRY(checkFlags(given.flags, TWEEN_PLAY_PING_PONG | TWEEN_PLAY_NO_PING_PONG | TWEEN_PLAY_PRIME |
                                        TWEEN_PLAY_SYNC | TWEEN_PLAY_KEEP | TWEEN_PLAY_TAKE_OVER | TWEEN_PLAY_RESTART |
                                        TWEEN_PLAY_QUEUE | TWEEN_PLAY_CUT | TWEEN_PLAY_WEIGHT | TWEEN_PLAY_SEED |
                                        TWEEN_PLAY_PARTIAL));
  TWEEN_TRY(readCommon(given, out));
  if ((given.flags & TWEEN_PLAY_SEED) != 0) out.seed = given.seed;
  out.speed = given.speed;
  out.delay = given.delay;
  if (given.length != -1) out.length = given.length;
  out.fade = given.fade;
  out.sync = (given.flags & TWEEN_PLAY_SYNC) != 0;
  out.keep = (given.flags & TWEEN_PLAY_KEEP) != 0;
  out.takeOver = (given.flags & TWEEN_PLAY_TAKE_OVER) != 0;
  out.restart = (given.flags & TWEEN_PLAY_RESTART) != 0;
  out.queue = (given.flags & TWEEN_PLAY_QUEUE) != 0;
  out.partial = (given.flags & TWEEN_PLAY_PARTIAL) != 0;
  out.cut = (given.flags & TWEEN_PLAY_CUT) != 0;
  out.clock = {given.clock};
  out.tag = {given.tag};
  return readArguments(given.arguments, given.argument_count, arguments);
}

double secondsOf(Time time) {
  return time == Time::forever() ? std::numeric_limits<double>::infinity() : time.seconds();
}

tween_event toC(const Event& event) {
  return {.struct_size = sizeof(tween_event),
          .name = cString(event.name),
          .entity = event.entity,
          .handle = event.handle.id,
          .time = secondsOf(event.time),
          .id = event.id,
          .values = {event.values[0], event.values[1], event.values[2], event.values[3]},
          .value_count = event.valueCount,
          .flags = static_cast<std::uint32_t>((event.backwards ? TWEEN_EVENT_BACKWARDS : 0) |
                                              (event.skipped ? TWEEN_EVENT_SKIPPED : 0)),
          .tag = event.tag.id};
}

EaseFunction easeFunction(tween_ease_fn ease, void* user) {
  if (ease == nullptr) return {};
  return [ease, user](float t) { return ease(t, user); };
}

Interpolator interpolatorFunction(tween_interpolator_fn interpolator, void* user) {
  if (interpolator == nullptr) return {};
  return
      [interpolator, user](std::span<const float> from, std::span<const float> to, float weight, std::span<float> out) {
        interpolator(from.data(), to.data(), out.size(), weight, out.data(), user);
      };
}

}  // namespace tween::capi
