#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "playback/core.hpp"
#include "tween/vm.hpp"

// The dispatcher sends everything for the host through here. It knows nothing of playbacks but their chains.

namespace tween::detail {

/// Counts the links of the chains of playbacks that callbacks start within one tick.
///
/// A playback started from a callback takes the chain of the playback that the callback was for, and all of a chain
/// share one count: so a callback that starts two playbacks each time is cut off as surely as one that starts one.
class Chains {
 public:
  static constexpr std::uint32_t kMaxLinks = 65536;

  void beginTick() {
    base_ = (base_ + 1 + static_cast<std::uint32_t>(links_.size())) & kMask;
    if (base_ == 0) base_ = 1;
    links_.clear();
  }
  void enterCallback(std::uint32_t chain) {
    parent_ = chain;
    child_ = kUnknown;
  }
  void leaveCallback() { child_ = 0; }
  /// The chain for what is started now. Nothing if that would be one link too many.
  std::optional<std::uint32_t> extend();
  void reserve(Room& room, std::size_t playbacks) { room.make(links_, playbacks); }

 private:
  static constexpr std::uint32_t kMask = 0x7FFFFFFF;
  static constexpr std::uint32_t kUnknown = 0xFFFFFFFF;

  /// The chain of every first link in this tick. Longer chains follow it, and have a count each.
  std::uint32_t base_ = 0;
  std::vector<std::uint32_t> links_;
  std::uint32_t parent_ = 0;
  std::uint32_t child_ = 0;
};

/// Hands events and ends to the host's callbacks, or lists them, within the bounds of a tick.
class Outbox {
 public:
  Outbox(Core& core, std::uint64_t maxEvents) : core_(core), maxEvents_(maxEvents) {}

  void onEvent(std::function<void(const Event&)> callback) { replace(onEvent_, std::move(callback)); }
  void onEnd(std::function<void(const End&)> callback) { replace(onEnd_, std::move(callback)); }
  [[nodiscard]] bool callsOnEvent() const { return onEvent_ != nullptr; }
  [[nodiscard]] bool callsOnEnd() const { return onEnd_ != nullptr; }
  /// Whether the host sees the world at their moments.
  [[nodiscard]] bool showsEvents() const { return callsOnEvent() || isStepping_; }
  [[nodiscard]] bool showsEnds() const { return callsOnEnd() || isStepping_; }
  [[nodiscard]] std::span<const Event> events() const { return events_; }
  [[nodiscard]] std::span<const End> ends() const { return ends_; }

  /// In a tick that goes by steps, the lists take the place of callbacks.
  void beginTick(bool isStepping);
  [[nodiscard]] bool mustStop() const { return isStepping_ && !(events_.empty() && ends_.empty()); }
  /// Between these two the host is as if in a callback.
  void stop();
  void goOn();
  /// Also after a callback has thrown.
  void endTick();
  [[nodiscard]] const TickReport& report() const { return report_; }

  [[nodiscard]] bool isFull() const { return room_ == 0; }
  void drop(std::uint64_t events) { report_.droppedEvents = saturatingAdd(report_.droppedEvents, events); }
  /// An event on a dead entity is not delivered, but it takes up room: nothing else would bound a tick full of them.
  void passOver() { room_ -= isFull() ? 0 : 1; }
  /// `chain` is that of the playback concerned.
  void send(const Event& event, PlaybackId id, std::uint32_t chain) {
    assert(!isFull());
    --room_;
    if (core_.hooks.has(id)) callHooks(id, event, chain);
    deliver(event, chain);
  }
  /// Those of an end come before `send`.
  template <class T>
  HWY_NOINLINE void callHooks(PlaybackId id, const T& item, std::uint32_t chain) {
    core_.hooks.lineUp(id, item);
    callDueHooks(chain);
  }
  /// Calls those that are lined up, and destroys those that have been retired.
  void callDueHooks(std::uint32_t chain);
  /// At the beginning of a tick: goes on where a hook has thrown. Returns whether that was for an end.
  bool resume();
  void send(End end, std::uint32_t chain) {
    lastChain_ = chain;
    callsOnEnd() ? call(*onEnd_, End{end.handle, end.entity, end.time, end.state, end.tag}, chain)
                 : void(ends_.emplace_back() = end);
  }

  /// The chain for a playback that is started now. Nothing if it is cut.
  std::optional<std::uint32_t> extendChain() {
    const std::optional<std::uint32_t> chain = chains_.extend();
    report_.cutChains += chain ? 0 : 1;
    return chain;
  }

  void reserve(Room& room, const Reservation& total);

 private:
  template <class T>
  using Callback = std::function<void(const T&)>;

  void deliver(const Event& event, std::uint32_t chain) {
    lastChain_ = chain;
    callsOnEvent() ? call(*onEvent_, event, chain) : events_.push_back(event);
  }
  template <class T>
  void call(const Callback<T>& callback, const T& item, std::uint32_t chain) {
    assert(running_ == nullptr && core_.isTicking());
    running_ = &callback;
    chains_.enterCallback(chain);
    core_.isHostLooking = true;
    callback(item);
    core_.isHostLooking = false;
    chains_.leaveCallback();
    running_ = nullptr;
  }
  template <class T>
  void replace(std::shared_ptr<const Callback<T>>& held, Callback<T> callback) {
    if (held != nullptr && held.get() == running_) retired_ = held;
    held = callback ? std::make_shared<const Callback<T>>(std::move(callback)) : nullptr;
  }

  Core& core_;
  std::shared_ptr<const Callback<Event>> onEvent_;
  std::shared_ptr<const Callback<End>> onEnd_;
  const void* running_ = nullptr;
  /// A callback that has replaced itself, and may still be running.
  std::shared_ptr<const void> retired_;

  std::vector<Event> events_;
  std::vector<End> ends_;
  std::uint64_t maxEvents_;
  std::uint64_t room_ = 0;
  TickReport report_;
  Chains chains_;
  std::uint32_t lastChain_ = 0;
  bool isStepping_ = false;
};

}  // namespace tween::detail
