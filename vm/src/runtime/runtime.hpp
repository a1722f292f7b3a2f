#pragma once

#include <memory>

#include "mix/combiner.hpp"
#include "runtime/controls.hpp"
#include "runtime/dispatcher.hpp"
#include "runtime/launcher.hpp"
#include "runtime/variables.hpp"
#include "sweep/sweep.hpp"

namespace tween::detail {

/// The parts of a Vm, and the order in which a tick goes through them.
class Runtime {
 public:
  explicit Runtime(const VmOptions& options);

  Result<TickReport> tick(Time dt);
  /// For Vm::beginTick and Vm::continueTick.
  Result<> beginTick(Time dt, bool isStepping);
  bool step();
  void endTick();
  /// An error in a callback.
  [[nodiscard]] Result<> requireRest(const char* call) const {
    if (!core.isTicking()) return {};
    return Error(ErrorCode::kNotAllowed, std::string(call) + " cannot be called from inside a callback");
  }
  /// Ends a call by the host. In a callback, the tick sees to this.
  void destroyRetiredHooks() {
    if (core.hooks.hasRetired() && !core.isTicking()) core.hooks.destroyRetired();
  }
  /// Cancels a scope's playbacks, and drops their hooks. After a restore, their variables may be gone already.
  void closeScope(Tag tag, bool isRestored);
  /// Comes before its destructor, while the Vm can still be called.
  void close();
  /// See Links::collect.
  void collectPrograms();

  Core core;
  Jobs jobs;
  Sweep sweep{core, jobs};
  Mixer mixer{core};
  Combiner combiner{core, mixer, jobs};
  Lifecycle lifecycle{core, mixer};
  Outbox outbox;
  Skips skips;
  Dispatcher dispatcher{core, mixer, lifecycle, outbox, skips};
  Launcher launcher;
  Controls controls{core, mixer, lifecycle, outbox, skips};
  Variables variables{core, launcher};
  /// For scopes and coroutines, which may outlive it. Null from `close` on.
  std::shared_ptr<Runtime*> self = std::make_shared<Runtime*>(this);
  /// A checkpoint holds on to this, so that no other Vm can be taken for this one, even at the same address.
  std::shared_ptr<const void> identity = std::make_shared<char>();

 private:
  enum class Stage : std::uint8_t { kLook, kAgenda, kDeaths, kOver };

  /// These two return false if the tick must stop for the host.
  bool advance();
  /// With `settles`, each playback is brought up to the present afterwards.
  bool drainAgenda(bool settles);
  void evaluate();
  void settleLate(PlaybackId id);
  /// Moves some playbacks from the ends of sparse tables into their gaps.
  void compact();

  Stage stage_ = Stage::kOver;
  /// The tick under way waits for Vm::continueTick.
  bool isStopped_ = false;
  /// The playback whose end this tick delivers before it opens the agenda.
  PlaybackId announced_ = kNoPlayback;
};

}  // namespace tween::detail
