#pragma once

#include "persist/snapshot_format.hpp"
#include "runtime/runtime.hpp"

// What outlasts a restore: hooks, and through that of a snapshot the timers and the playbacks on variables.

namespace tween::detail {

/// Before the playbacks change.
void takeHooks(Core& core);
/// After that. Also cancels what has come back of scopes that have gone.
void putHooksBack(Runtime& runtime, const Hooks::Saved* saved);

/// Lifts the playbacks of Variables out of a Vm that is about to restore a snapshot.
class Survivors {
 public:
  Survivors(Runtime& runtime, const Snapshot& snapshot);
  /// After the snapshot's own. They go on from where they were, on its clocks, and add to State::moved.
  void putBack();

 private:
  struct Survivor {
    Link* link = nullptr;
    SavedPlayback saved;
    Variables::Variable variable;
    Handle handle;
  };

  Runtime& runtime_;
  std::vector<Survivor> survivors_;
};

}  // namespace tween::detail
