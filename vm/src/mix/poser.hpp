#pragma once

#include <span>
#include <vector>

#include "mix/fades.hpp"
#include "mix/slot_set.hpp"

namespace tween::detail {

/// Lends the sides of a crossfade that nothing else disturbs to the schedulers, which then work out their poses along
/// with the rest of their pages. That is only a cache: whatever else concerns such a fade takes it back first.
class Poser {
 public:
  Poser(Stage& stage, Fades& fades) : stage_(stage), fades_(fades) {}

  /// Lends a fade that has just been blended and has its fields to itself, if the schedulers can serve it.
  void lend(std::uint32_t fade);
  void takeBack(const Record& side) {
    if (side.hasFade() && lent_.has(side.fade)) takeBack(side.fade);
  }
  /// Those whose ghost has got to its end, where the schedulers would not stop it.
  void takeBackEnded();
  void takeBackAll();
  /// For playbacks that have all been vacated.
  void clear();
  void reserve(std::size_t slots, std::size_t fades);

  [[nodiscard]] bool isLent(Slot side) const { return sides_.has(side); }
  /// As PageContext::poses.
  [[nodiscard]] std::span<float* const> poses() const { return poses_; }

  /// Calls `visit(fade, progress)`, which may take it back.
  template <class Visit>
  void forEach(Visit visit) {
    lent_.forEach([&](std::uint32_t index) {
      fetchAfter(index);
      Fade& fade = fades_[index];
      visit(fade, fade.progressAt(stage_.clocks.timeAt(fade.clock, stage_.now)));
    });
  }

 private:
  void takeBack(std::uint32_t fade);
  void fetchAfter(std::uint32_t fade) const;

  Stage& stage_;
  Fades& fades_;
  SlotSet lent_;  ///< Of fades.
  SlotSet sides_;
  std::vector<float*> poses_;
  /// No later than any Fade::lentUntil.
  Flicks earliest_ = kNever;
};

}  // namespace tween::detail
