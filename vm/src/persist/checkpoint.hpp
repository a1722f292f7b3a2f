#pragma once

#include <vector>

#include "runtime/runtime.hpp"

namespace tween::detail {

/// What a Checkpoint holds: a copy of each part's state. Those hold indices and offsets, and pointers only to what
/// lasts as long as the Vm or the programs here, so copying them is all that there is to it. Assigning a vector reuses
/// its memory, so nothing is allocated once each has been large enough.
class CheckpointState {
 public:
  CheckpointState() = default;
  /// That of a Vm with no playbacks.
  CheckpointState(Flicks now, std::vector<ClockState> clocks) : now_(now), clocks_(std::move(clocks)) {}

  void save(Runtime& runtime);
  [[nodiscard]] Result<> restore(Runtime& runtime) const;
  /// Goes back to a state that is known to fit.
  void install(Runtime& runtime) const;

 private:
  struct Played {
    std::shared_ptr<const ProgramData> program;
    std::shared_ptr<const Variant> variant;
    Link* link = nullptr;
    std::size_t playbacks = 0;
  };
  struct SavedTable {
    Table* table = nullptr;
    Table::State state;
  };

  std::shared_ptr<const void> identity_;
  Flicks now_ = 0;
  std::vector<ClockState> clocks_;
  std::vector<Played> played_;
  /// Only the first `tableCount_` count. The others keep their memory for another time.
  std::vector<SavedTable> tables_;
  std::size_t tableCount_ = 0;
  Playbacks::State playbacks_;
  EaseTable::State eases_;
  Arena arena_;
  Stacks::State stacks_;
  Fades::State fades_;
  Recipes::State recipes_;
  Combiner::State combiner_;
  std::vector<std::pair<PlaybackId, Skip>> skips_;
  std::optional<End> announced_;
  std::vector<Variables::Variable> variables_;
  Hooks::Saved hooks_;
};

}  // namespace tween::detail
