#include "convert.hpp"
#include "tween/sample.hpp"

using namespace tween;
using namespace tween::capi;

namespace {

/// A tween_sample_options as C++ takes it, with what its spans point to.
struct Sampling {
  tween_status read(const tween_sample_options* raw, const Timeline& timeline) {
    tween_sample_options given = TWEEN_SAMPLE_OPTIONS_INIT;
    TWEEN_TRY(readStruct(raw, given));
    TWEEN_TRY(
        checkFlags(given.flags, TWEEN_PLAY_PING_PONG | TWEEN_PLAY_NO_PING_PONG | TWEEN_PLAY_PRIME | TWEEN_PLAY_WEIGHT));
    TWEEN_TRY(readCommon(given, options));
    options.seed = given.seed;
    TWEEN_TRY(refuseNull({TWEEN_NEED_ARRAY(given.externs, given.extern_count)}));
    TWEEN_TRY(readArray(given.externs, given.extern_count, tween_extern{}, [&](const tween_extern& entry) {
      if (entry.name == nullptr) return fail(TWEEN_ERROR_INVALID_ARGUMENT, "an extern's 'name' is null");
      externs->push_back(
          {entry.name, easeFunction(entry.ease, entry.user), interpolatorFunction(entry.interpolator, entry.user)});
      return tween_status{TWEEN_OK};
    }));
    options.externs = *externs;
    scratch.resize(scratchSize(timeline));
    options.scratch = scratch;
    return readArguments(given.arguments, given.argument_count, arguments);
  }

  SampleOptions options;
  SmallVector<Argument> arguments;
  SmallVector<Extern, 8> externs;
  std::vector<float> scratch;
};

}  // namespace

tween_status tween_sample(const tween_timeline* timeline, double time, const float* first, float* values, size_t count,
                          const tween_sample_options* options, tween_sample_info* info) {
  return guarded({TWEEN_NEED(timeline), TWEEN_NEED_ARRAY(values, count)}, [&] {
    TWEEN_TRY(checkSize(info));
    Sampling sampling;
    TWEEN_TRY(sampling.read(options, timeline->timeline));
    const Result<Sample> result = sample(timeline->timeline, time, {first, first != nullptr ? count : 0},
                                         {values, count}, *sampling.arguments, sampling.options);
    TWEEN_TRY(statusOf(result));
    return writeStruct({.started = result->started,
                        .complete = result->complete,
                        .progress = result->progress,
                        .cycle = result->cycle,
                        .step = result->step},
                       info);
  });
}

tween_status tween_events_between(const tween_timeline* timeline, double from, double to, tween_event* events,
                                  size_t capacity, const tween_sample_options* options, uint64_t* total) {
  return guarded({TWEEN_NEED(timeline), TWEEN_NEED_ARRAY(events, capacity), TWEEN_NEED(total)}, [&]() -> tween_status {
    TWEEN_TRY(checkSize(capacity > 0 ? events : nullptr));
    Sampling sampling;
    TWEEN_TRY(sampling.read(options, timeline->timeline));
    SmallVector<Event, 64> found;
    found->resize(capacity);
    const Result<std::uint64_t> count =
        eventsBetween(timeline->timeline, from, to, *found, *sampling.arguments, sampling.options);
    TWEEN_TRY(statusOf(count));
    for (std::size_t i = 0; i < std::min<std::uint64_t>(*count, capacity); ++i) {
      writeStruct(toC((*found)[i]), elementAt(events, i), events->struct_size);
    }
    *total = *count;
    return TWEEN_OK;
  });
}
