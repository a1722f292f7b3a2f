#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <string_view>
#include <vector>

#include "tween/binding.hpp"
#include "tween/checkpoint.hpp"
#include "tween/ease.hpp"
#include "tween/playback.hpp"
#include "tween/program.hpp"
#include "tween/result.hpp"
#include "tween/time.hpp"
#include "tween/value.hpp"

namespace tween {

namespace detail {
class Runtime;

/// Where a variable lies, and the bytes that it is to have.
struct Aim {
  void* variable = nullptr;
  const void* target = nullptr;
  FieldType type = FieldType::kFloat;
  std::size_t width = 1;
};

template <class T>
Aim aimOf(T* variable, const T& target) {
  static_assert(std::is_arithmetic_v<T> || FloatVector<T>, "a variable is a number, or a struct of two to four floats");
  if constexpr (FloatVector<T>) {
    return {variable, &target, FieldType::kFloat, sizeof(T) / sizeof(float)};
  } else {
    return {variable, &target, fieldTypeOf<T>()};
  }
}
}  // namespace detail

/// The host's job system: calls `job(i)` once for each i below `count`, on any threads, and returns when all are done.
using ParallelFor = std::function<void(std::size_t count, const std::function<void(std::size_t)>& job)>;

struct VmOptions {
  /// A tick delivers this many events, the earliest, and counts the rest. Ends are always delivered.
  std::uint64_t maxEventsPerTick = 1'048'576;
  /// Each Vm numbers its handles from a point of its own, so that it can refuse another's. Give the point here if
  /// handles, and so the bytes of snapshots, must be the same from run to run.
  std::optional<std::uint32_t> handleSeed{};
  /// For `random`, in the plays that give no seed of their own. Restoring a snapshot brings back the saved one.
  std::uint64_t seed = 0;
};

struct ReserveOptions {
  /// Crossfades into or out of this timeline that may be under way at once. If its channel has a fade, at least one
  /// for each playback.
  std::size_t fades = 0;
  /// Entries of Vm::events and of Vm::ends in one tick. By default one for each playback, if the timeline can make any
  /// by itself and no callback takes them.
  std::optional<std::size_t> events{};
  /// The room is for plays that have a weight.
  bool weighted = false;
};

struct TickReport {
  /// Events past VmOptions::maxEventsPerTick.
  std::uint64_t droppedEvents = 0;
  /// Calls that were refused because a chain of playbacks, each started from a callback, had 65,536 links.
  std::uint64_t cutChains = 0;
};

struct ReloadReport {
  struct Casualty {
    Handle handle;
    Error reason;
  };
  /// Playbacks whose timeline is gone or no longer fits, or that a later one now displaces. Those under way end as
  /// cancelled in the next tick, and those that were only kept are released.
  std::vector<Casualty> cancelled;
};

/// Plays timelines on the host's memory. One thread at a time may call it; others use a CommandBuffer.
///
/// A callback may call anything but `tick`, `save`, `restore` and `reload`, which need a Vm at rest. What it does takes
/// effect at its event's moment.
class Vm {
 public:
  explicit Vm(const VmOptions& options = {});
  Vm(const Vm&) = delete;
  Vm& operator=(const Vm&) = delete;
  /// A Vm that was moved from may only be assigned to or destroyed.
  Vm(Vm&& other) noexcept;
  Vm& operator=(Vm&& other) noexcept;
  ~Vm();

  // ---- Binding. Names and layouts are copied. Binding a component again replaces its binding, but for its arrays
  // with another BindOptions::first.

  Result<> bind(std::string_view component, StridedArray array, std::span<const Field> fields,
                const BindOptions& options = {});
  Result<> bind(std::string_view component, AddressCallback addresses, std::span<const Field> fields,
                const BindOptions& options = {});
  Result<> bind(std::string_view component, Accessors accessors, std::span<const std::string_view> fields,
                const BindOptions& options = {});

  /// A vector, array or span of structs, indexed by entity. Call rebind when it moves or changes its size.
  template <std::ranges::contiguous_range Range>
  requires std::ranges::borrowed_range<Range> Result<> bind(
      std::string_view component, Range&& items,
      std::initializer_list<Member<std::ranges::range_value_t<Range>>> members, const BindOptions& options = {}) {
    return bind(component, arrayOf(items), std::vector<Field>(members.begin(), members.end()), options);
  }
  /// Structs that a callback finds: `bind<Transform>("Transform", callback, {{"x", &Transform::x}})`.
  template <class T>
  Result<> bind(std::string_view component, AddressCallback addresses, std::initializer_list<Member<T>> members,
                const BindOptions& options = {}) {
    return bind(component, std::move(addresses), std::vector<Field>(members.begin(), members.end()), options);
  }

  /// Points a component that is bound to an array at another. Allocates nothing.
  Result<> rebind(std::string_view component, StridedArray array);
  template <std::ranges::contiguous_range Range>
  requires std::ranges::borrowed_range<Range> Result<> rebind(std::string_view component, Range&& items) {
    return rebind(component, arrayOf(items));
  }
  /// The same for its array with this BindOptions::first.
  Result<> rebind(std::string_view component, StridedArray array, Entity first);
  template <std::ranges::contiguous_range Range>
  requires std::ranges::borrowed_range<Range> Result<> rebind(std::string_view component, Range&& items, Entity first) {
    return rebind(component, arrayOf(items), first);
  }

  /// Supplies an `extern ease`.
  Result<> registerEase(std::string_view name, EaseFunction function);
  /// Supplies an `extern property`. Its value is stored like a component's: bind one of the same name, with the fields
  /// `x`, `y`, `z` and `w`, as far as its type has parts.
  Result<> registerInterpolator(std::string_view name, Interpolator interpolator);

  /// The entities whose component the last tick, or a call since the tick before it, wrote: sorted, each once. Needs
  /// BindOptions::listChanges. Lasts until the next tick.
  [[nodiscard]] std::span<const Entity> changes(std::string_view component) const;

  // ---- Playing

  /// Nothing is read or written until the next tick, which may have no length.
  Result<Handle> play(const Timeline& timeline, Entity entity, const PlayOptions& options = {});
  Result<Handle> play(const Timeline& timeline, Entity entity, std::span<const Argument> arguments,
                      const PlayOptions& options = {});
  /// `play(open, door, {{"target", {300, 0}}}, {.speed = 2})`.
  Result<Handle> play(const Timeline& timeline, Entity entity, std::initializer_list<Argument> arguments,
                      const PlayOptions& options = {}) {
    return play(timeline, entity, std::span(arguments.begin(), arguments.size()), options);
  }
  /// Plays on all the entities or on none; the k-th starts k * stagger later. `handles` is empty or as long as they.
  Result<> playMany(const Timeline& timeline, std::span<const Entity> entities, Time stagger = {},
                    std::span<const Argument> arguments = {}, const PlayOptions& options = {},
                    std::span<Handle> handles = {});
  Result<> playMany(const Timeline& timeline, std::span<const Entity> entities, Time stagger,
                    std::initializer_list<Argument> arguments, const PlayOptions& options = {},
                    std::span<Handle> handles = {}) {
    return playMany(timeline, entities, stagger, std::span(arguments.begin(), arguments.size()), options, handles);
  }

  /// Moves a number, or a FloatVector, that needs no binding. It must outlive the playback. This cancels any other
  /// playback on the same address; variables that overlap in another way must not move at once.
  template <class T>
  Result<Handle> to(T* variable, const std::type_identity_t<T>& target, Time length, const ToOptions& options = {}) {
    return playTo(detail::aimOf(variable, target), length, options);
  }
  /// The same by a spring, which takes over the variable's velocity.
  template <class T>
  Result<Handle> spring(T* variable, const std::type_identity_t<T>& target, const SpringOptions& options = {}) {
    return playSpring(detail::aimOf(variable, target), options);
  }
  /// A timer: a playback of this length that moves nothing, with the callback as its `onFinish`.
  Result<Handle> after(Time length, std::function<void()> callback, const PlayOptions& options = {});

  /// Sets aside room for `count` playbacks of a timeline at once, on top of the room for other timelines. Within it,
  /// `play` and `tick` allocate nothing, but for plays that change its times. Bind and set the callbacks first. An
  /// error if there is not that much memory.
  Result<> reserve(const Timeline& timeline, std::size_t count, const ReserveOptions& options = {});

  /// Moves time on, writes the fields, and delivers events and ends. Meanwhile no other thread may touch a field that a
  /// running playback drives, even between its tweens.
  Result<TickReport> tick(Time dt);
  /// The same tick, for a language that cannot be called back. Each call of `continueTick` goes on to the next moment
  /// that puts something in `events` or `ends`, and gives true; the host is then as if in a callback for those. It
  /// gives false when the tick is over.
  Result<> beginTick(Time dt);
  bool continueTick();
  /// The sum of the ticks; in a callback, the event's moment.
  [[nodiscard]] Time now() const;

  // ---- Control. Events and ends that these cause are delivered by the tick under way, or else by the next.

  Result<> pause(Handle handle);
  Result<> resume(Handle handle);
  /// Leaves the fields as they stand, less an additive playback's offset.
  Result<> cancel(Handle handle);
  /// Jumps to the end that it is heading for, and fires what is left, marked as skipped. An error if there is none.
  Result<> finish(Handle handle);
  /// Ends `keep`: a playback that has finished goes now, and another at its end.
  Result<> release(Handle handle);
  Result<> setSpeed(Handle handle, double speed);
  /// Reads and writes like a tick over the same span, but fires nothing. `time` is timeline time over all cycles, and
  /// is clamped to the ends. It ends a delay.
  Result<> seek(Handle handle, Time time);
  /// Seeks to a label, in the current cycle.
  Result<> seekLabel(Handle handle, std::string_view label);
  /// The total of cycles, or kForever. A count already passed ends it with the current cycle.
  Result<> setTimes(Handle handle, std::int64_t times);
  /// Changes an argument, unless a time or a spring depends on it. Of the entity parameters, only one that is merely
  /// tracked can change.
  Result<> setArgument(Handle handle, std::string_view parameter, const Value& value);
  /// Moves the weight of its overlays linearly, on its clock, even while it is paused. An error if it has plain
  /// statements and was played without a weight.
  Result<> setWeight(Handle handle, double weight, Time over = {});

  /// The same for every playback that was played on an entity. They return how many they changed.
  std::size_t pauseAll(Entity entity);
  std::size_t resumeAll(Entity entity);
  std::size_t cancelAll(Entity entity);
  /// Endless playbacks go on.
  std::size_t finishAll(Entity entity);
  /// And for every playback with a tag.
  std::size_t pauseAll(Tag tag);
  std::size_t resumeAll(Tag tag);
  std::size_t cancelAll(Tag tag);
  std::size_t finishAll(Tag tag);

  /// Says that an entity has died: its playbacks end as cancelled without touching it again, and others stop acting on
  /// it and tracking it. The VM also finds this out by itself, but only when it next needs the entity's memory.
  void remove(Entity entity);
  /// In a callback, brings an entity other than the event's up to the event's moment, before the host reads or writes
  /// it.
  void settle(Entity entity);
  /// The same for a variable of `to` or `spring`.
  template <class T>
  void settle(T* variable) {
    settleVariable(variable);
  }

  // ---- Queries

  /// A playback can be queried until its end has been delivered, and so in the callback for it.
  [[nodiscard]] Result<PlaybackInfo> info(Handle handle) const;
  /// Whether a playback that is waiting, playing or paused acts on the entity.
  [[nodiscard]] bool isAnimating(Entity entity) const;
  [[nodiscard]] bool isAnimating(Tag tag) const;
  /// Whether a side of a crossfade names the entity. That may still write and track after its end.
  [[nodiscard]] bool isFading(Entity entity) const;
  /// The playbacks that are waiting, playing or paused, oldest first: all, those played on an entity, or those with a
  /// tag.
  [[nodiscard]] std::vector<Handle> handles() const;
  [[nodiscard]] std::vector<Handle> handles(Entity entity) const;
  [[nodiscard]] std::vector<Handle> handles(Tag tag) const;
  /// Of the playbacks under way that act on an entity: by field, and for each from the lowest up.
  [[nodiscard]] std::vector<LayerInfo> layers(Entity entity) const;
  /// Playbacks whose end has not been delivered, and those that are kept.
  [[nodiscard]] std::size_t playbackCount() const;
  /// Whether ticks have nothing left to do: whatever remains is paused, or finished and kept.
  [[nodiscard]] bool isIdle() const;

  // ---- Clocks

  /// A clock that runs at its rate times its parent's, and lasts as long as the Vm. At most 65,535.
  Result<Clock> addClock(Clock parent = {});
  /// Zero or more. The Vm's own clock has no rate: scale `dt`.
  Result<> setRate(Clock clock, double rate);
  [[nodiscard]] Result<double> rate(Clock clock) const;

  // ---- Events and ends: in time order, and at one moment the older playback first

  void onEvent(std::function<void(const Event&)> callback);
  void onEnd(std::function<void(const End&)> callback);
  /// A playback's own callbacks run in the order given, before those above, and are destroyed with it. The first runs
  /// only if it finishes.
  Result<> onFinish(Handle handle, std::function<void()> callback);
  Result<> onEnd(Handle handle, std::function<void(const End&)> callback);
  Result<> onEvent(Handle handle, std::function<void(const Event&)> callback);
  /// Runs once, after the end of the last playback with the tag; if there is none, in the next tick.
  Result<> onEnd(Tag tag, std::function<void()> callback);
  /// Those of the last tick that the Vm's own callbacks did not take. They last until the next tick.
  [[nodiscard]] std::span<const Event> events() const;
  [[nodiscard]] std::span<const End> ends() const;

  // ---- Threads

  /// Lets `tick` split its vector work. Results are the same with any number of threads.
  void setParallelFor(ParallelFor parallelFor);

  // ---- Snapshots, checkpoints and hot reload

  /// Time, clocks and playbacks, as portable bytes. The host's memory, bindings and callbacks are not in it, nor
  /// timers and playbacks on variables, which run on through a restore.
  [[nodiscard]] Result<std::vector<std::uint8_t>> save() const;
  /// Goes back to a snapshot. `programs` holds those that it plays, which must have the same bytes as then.
  Result<> restore(std::span<const std::uint8_t> snapshot, std::span<const Program> programs);
  Result<> restore(std::span<const std::uint8_t> snapshot, const Program& program) {
    return restore(snapshot, std::span(&program, 1));
  }
  /// The same state as a plain copy, which is quick enough for every frame. Only this Vm can restore it. It holds
  /// timers, playbacks on variables, and the callbacks of playbacks and tags too.
  Result<> save(Checkpoint& checkpoint) const;
  Result<> restore(const Checkpoint& checkpoint);
  /// Moves the playbacks of `old` to the timelines of the same names in `replacement`, each at its time. The room that
  /// was reserved for the timelines of `old` is given up.
  Result<ReloadReport> reload(const Program& old, const Program& replacement);

 private:
  template <class Range>
  static StridedArray arrayOf(Range& items) {
    return {std::ranges::data(items), sizeof(std::ranges::range_value_t<Range>), std::ranges::size(items)};
  }

  Result<Handle> playTo(const detail::Aim& aim, Time length, const ToOptions& options);
  Result<Handle> playSpring(const detail::Aim& aim, const SpringOptions& options);
  void settleVariable(const void* variable);

  friend struct detail::Access;
  std::unique_ptr<detail::Runtime> runtime_;
};

/// A tag of its own, for as long as some object lives. When it goes, the playbacks with that tag are cancelled at once,
/// and their callbacks and variables are never touched again, not even after a restore. It may go inside one of those
/// callbacks, or after the Vm.
class Scope {
 public:
  explicit Scope(Vm& vm);
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  /// One that was moved from has no tag.
  Scope(Scope&& other) noexcept;
  Scope& operator=(Scope&& other) noexcept;
  ~Scope();

  [[nodiscard]] Tag tag() const { return tag_; }

 private:
  std::shared_ptr<detail::Runtime* const> runtime_;
  Tag tag_;
};

}  // namespace tween
