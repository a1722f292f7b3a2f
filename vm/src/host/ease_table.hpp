#pragma once

#include <cstdint>
#include <vector>

#include "host/room.hpp"
#include "timeline/program_data.hpp"

// Curves as numbers, so that a column can hold them. Links adds the curves of timelines, and the runtime those that are
// arguments.

namespace tween::detail {

/// Gives ids to the curves that are in use, and keeps one of the lists of Environment::eases up to date with them.
class EaseTable {
 public:
  struct Entry {
    Ease ease;
    std::uint32_t references = 0;
  };
  struct State {
    std::vector<CurveRef> curves;
    std::vector<Entry> entries;
    std::vector<std::uint32_t> free;
  };

  EaseTable(Environment& environment, std::size_t list) : environment_(environment), list_(list) {}

  /// Each of these takes a reference to the id that it returns. A named ease's id is its code, and needs none.
  float add(const Ease& ease);
  /// The curve's owner must outlast the reference.
  float add(const CurveRef& curve);
  void release(float id);

  /// The Ease that an id was made from.
  [[nodiscard]] Ease easeOf(float id) const;
  void reserve(Room& room, std::size_t count);
  [[nodiscard]] const State& state() const { return state_; }
  void restore(const State& state);

 private:
  static std::size_t indexOf(float id) { return (static_cast<std::size_t>(id) - format::kNamedEaseCount) / 2; }

  Environment& environment_;
  std::size_t list_;
  State state_;
  /// A crowd that is given one Ease gets one id, and so is evaluated together.
  std::array<std::uint32_t, 4> recent_{};
  std::size_t nextRecent_ = 0;
};

/// Whether two eases are made of the same curves and numbers.
bool isSameEase(const Ease& a, const Ease& b);

}  // namespace tween::detail
