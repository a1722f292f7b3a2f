// The calls of a Vm, which is the first item of each request. They follow <tween/vm.hpp>.

#include <algorithm>

#include "items.hpp"

// JavaScript's side of `extern ease` and `extern property`. It knows each function by a number.
extern "C" __attribute__((import_module("tween"), import_name("ease"))) float hostEase(std::uint32_t id, float t);
extern "C" __attribute__((import_module("tween"), import_name("interpolate"))) void hostInterpolate(
    std::uint32_t id, const float* from, const float* to, float weight, float* out, std::size_t count);

namespace tween::web {
namespace {

void writeHandles(Reply& out, std::span<const Handle> handles) {
  out.list(handles, [&](Handle handle) { writeHandle(out, handle); });
}

void writeHandle(Reply& out, const Result<Handle>& handle) {
  if (out.accept(handle)) web::writeHandle(out, *handle);
}

/// Calls `use` with the tag, or if there is none with the entity.
template <class Use>
void withGroup(Request& in, Use use) {
  Vm& vm = in.object<Vm>();
  const Tag tag = readTag(in);
  tag ? use(vm, tag) : use(vm, readEntity(in));
}

}  // namespace

// For a call whose request goes on to a handle.
#define TWEEN_CONTROL(name, ...)                            \
  TWEEN_EXPORT(name) {                                      \
    Vm& vm = in.object<Vm>();                               \
    const Handle handle = readHandle(in);                   \
    out.accept(vm.name(handle __VA_OPT__(, ) __VA_ARGS__)); \
  }
// For one whose request goes on to a tag or an entity.
#define TWEEN_FOR_GROUP(name)                                                                    \
  TWEEN_EXPORT(name) {                                                                           \
    withGroup(in, [&](Vm& vm, auto group) { out.number(static_cast<double>(vm.name(group))); }); \
  }

TWEEN_EXPORT(createVm) {
  // A handle never leaves the Vm's wrapper, so it need not differ from another Vm's, and snapshots are reproducible.
  out.object(
      new Vm({.maxEventsPerTick = in.whole(), .handleSeed = 0, .seed = static_cast<std::uint64_t>(in.number())}));
}

TWEEN_EXPORT(destroyVm) { delete &in.object<Vm>(); }

TWEEN_EXPORT(bind) {
  Vm& vm = in.object<Vm>();
  const std::string_view component = in.text();
  const Entity first = readEntity(in);
  const StridedArray array{&in.object<char>(), in.whole(), in.whole()};
  std::vector<Field> fields(in.whole());
  for (Field& field : fields) field = {in.text(), in.whole()};
  out.accept(vm.bind(component, array, fields, {.first = first}));
}

TWEEN_EXPORT(registerEase) {
  Vm& vm = in.object<Vm>();
  const std::string_view name = in.text();
  out.accept(vm.registerEase(name, [id = in.whole()](float t) { return hostEase(id, t); }));
}

TWEEN_EXPORT(registerInterpolator) {
  Vm& vm = in.object<Vm>();
  const std::string_view name = in.text();
  out.accept(vm.registerInterpolator(name, [id = in.whole()](auto from, auto to, float weight, auto result) {
    hostInterpolate(id, from.data(), to.data(), weight, result.data(), result.size());
  }));
}

TWEEN_EXPORT(play) {
  Vm& vm = in.object<Vm>();
  const Program& program = in.object<Program>();
  const Timeline timeline = program.timelineAt(in.whole());
  const PlayOptions options = readPlayOptions(in);
  const Result<std::vector<Argument>> arguments = readArguments(in);
  if (!out.accept(arguments)) return;
  if (!in.flag()) return writeHandle(out.number(1), vm.play(timeline, readEntity(in), *arguments, options));
  const Time stagger = in.number();
  std::vector<Entity> entities(in.whole());
  for (Entity& entity : entities) entity = readEntity(in);
  std::vector<Handle> handles(entities.size());
  if (out.accept(vm.playMany(timeline, entities, stagger, *arguments, options, handles))) writeHandles(out, handles);
}

TWEEN_EXPORT(to) {
  Vm& vm = in.object<Vm>();
  double& variable = in.object<double>();
  const double target = in.number();
  const Time length = in.number();
  const PlayOptions play = readPlayOptions(in);
  const Result<Ease> ease = readEase(in);
  if (!out.accept(ease)) return;
  writeHandle(out, vm.to(&variable, target, length,
                         {*ease, play.delay, play.times, play.pingPong.value_or(false), play.clock, play.tag}));
}

TWEEN_EXPORT(spring) {
  Vm& vm = in.object<Vm>();
  double& variable = in.object<double>();
  const double target = in.number();
  const Time period = in.number();
  const PlayOptions play = readPlayOptions(in);
  writeHandle(out, vm.spring(&variable, target, {period, in.number(), play.delay, play.clock, play.tag}));
}

TWEEN_EXPORT(after) {
  Vm& vm = in.object<Vm>();
  const Time length = in.number();
  writeHandle(out, vm.after(length, {}, readPlayOptions(in)));
}

TWEEN_EXPORT(beginTick) {
  Vm& vm = in.object<Vm>();
  out.accept(vm.beginTick(in.number()));
}

TWEEN_EXPORT(continueTick) {
  Vm& vm = in.object<Vm>();
  const bool hasStopped = vm.continueTick();
  out.number(hasStopped);
  if (!hasStopped) return;
  out.list(vm.events(), [&](const Event& event) {
    web::writeHandle(out, event.handle);
    writeEntity(out, event.entity);
    out.text(event.name).number(event.time.seconds()).number(event.backwards).number(event.skipped);
    out.list(std::span(event.values).first(event.valueCount), [&](float value) { out.number(value); });
  });
  out.list(vm.ends(), [&](const End& end) {
    web::writeHandle(out, end.handle);
    out.number(end.state == State::kFinished);
  });
}

TWEEN_CONTROL(pause)
TWEEN_CONTROL(resume)
TWEEN_CONTROL(cancel)
TWEEN_CONTROL(finish)
TWEEN_CONTROL(release)
TWEEN_CONTROL(setSpeed, in.number())
TWEEN_CONTROL(seek, in.number())
TWEEN_CONTROL(seekLabel, in.text())
TWEEN_CONTROL(setTimes, readTimes(in).value_or(0))

TWEEN_EXPORT(setWeight) {
  Vm& vm = in.object<Vm>();
  const Handle handle = readHandle(in);
  const double weight = in.number();
  out.accept(vm.setWeight(handle, weight, in.number()));
}

TWEEN_EXPORT(setArgument) {
  Vm& vm = in.object<Vm>();
  const Handle handle = readHandle(in);
  const std::string_view name = in.text();
  const Result<Value> value = readValue(in);
  if (out.accept(value)) out.accept(vm.setArgument(handle, name, *value));
}

TWEEN_EXPORT(info) {
  const Vm& vm = in.object<Vm>();
  const Result<PlaybackInfo> it = vm.info(readHandle(in));
  if (!out.accept(it)) return;
  out.text(nameOf(it->state)).number(it->elapsed.seconds()).number(it->length.seconds()).number(it->progress);
  out.number(it->speed).number(it->direction).number(static_cast<double>(it->cycle)).number(it->step);
  out.number(it->endsAt.seconds()).number(it->weight).text(it->timeline);
  writeEntity(out, it->entity);
}

TWEEN_FOR_GROUP(pauseAll)
TWEEN_FOR_GROUP(resumeAll)
TWEEN_FOR_GROUP(cancelAll)
TWEEN_FOR_GROUP(finishAll)
TWEEN_FOR_GROUP(isAnimating)

TWEEN_EXPORT(handlesOf) {
  withGroup(in, [&](Vm& vm, auto group) { writeHandles(out, vm.handles(group)); });
}

TWEEN_EXPORT(handles) { writeHandles(out, in.object<Vm>().handles()); }

TWEEN_EXPORT(status) {
  const Vm& vm = in.object<Vm>();
  out.number(vm.now().seconds()).number(vm.isIdle()).number(static_cast<double>(vm.playbackCount()));
}

TWEEN_EXPORT(isFading) {
  const Vm& vm = in.object<Vm>();
  out.number(vm.isFading(readEntity(in)));
}

TWEEN_EXPORT(remove) {
  Vm& vm = in.object<Vm>();
  vm.remove(readEntity(in));
}

TWEEN_EXPORT(settle) {
  Vm& vm = in.object<Vm>();
  vm.settle(readEntity(in));
}

TWEEN_EXPORT(settleVariable) {
  Vm& vm = in.object<Vm>();
  vm.settle(&in.object<double>());
}

TWEEN_EXPORT(addClock) {
  Vm& vm = in.object<Vm>();
  const Result<Clock> clock = vm.addClock({in.whole()});
  if (out.accept(clock)) out.number(clock->id);
}

TWEEN_EXPORT(setRate) {
  Vm& vm = in.object<Vm>();
  const Clock clock{in.whole()};
  out.accept(vm.setRate(clock, in.number()));
}

TWEEN_EXPORT(rate) {
  const Vm& vm = in.object<Vm>();
  const Result<double> rate = vm.rate({in.whole()});
  if (out.accept(rate)) out.number(*rate);
}

TWEEN_EXPORT(save) {
  const Result<std::vector<std::uint8_t>> bytes = in.object<Vm>().save();
  if (out.accept(bytes)) out.bytes(*bytes);
}

TWEEN_EXPORT(restore) {
  Vm& vm = in.object<Vm>();
  const std::span<const std::uint8_t> bytes = in.bytes();
  std::vector<Program> programs(in.whole());
  for (Program& program : programs) program = in.object<Program>();
  out.accept(vm.restore(bytes, programs));
}

TWEEN_EXPORT(reload) {
  Vm& vm = in.object<Vm>();
  const Program& old = in.object<Program>();
  const Result<ReloadReport> report = vm.reload(old, in.object<Program>());
  if (!out.accept(report)) return;
  out.list(report->cancelled, [&](const ReloadReport::Casualty& it) {
    web::writeHandle(out, it.handle);
    out.text(it.reason.message());
  });
}

}  // namespace tween::web
