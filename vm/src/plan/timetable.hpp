#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "format/bytecode.hpp"

namespace tween::detail {

/// All that the lockstep scheduler knows of a timeline's times. Variants whose timetables have one form can share a
/// page, each with its own numbers.
class Timetable {
 public:
  static constexpr std::size_t kMaxSpans = 24;
  /// Places in `numbers`: the length of a cycle, or under pingPong of two; one over that; and the first of the spans,
  /// each of which is a beginning and a length.
  enum Place : std::uint8_t { kPeriod, kFrequency, kSpans };

  /// Instructions that are timed alike share one.
  struct Span {
    bool beginsAtZero = false;
    bool isJump = false;

    friend bool operator==(const Span&, const Span&) = default;
  };
  /// The places from `first` up to `end`, in pairs. Each pair is a stretch of a period, [begin, end).
  struct Stretches {
    std::uint32_t first = 0;
    std::uint32_t end = 0;

    friend bool operator==(const Stretches&, const Stretches&) = default;
  };
  struct Tracker {
    Stretches gaps;
    /// Where its tween is under way: once, or under pingPong twice.
    Stretches tweens;

    friend bool operator==(const Tracker&, const Tracker&) = default;
  };
  struct Form {
    bool pingPong = false;
    std::vector<Span> spans;
    /// For each instruction of each track.
    std::vector<std::uint8_t> spanOf;
    /// For each track: where it has no statement. The first and last may reach into the periods on either side.
    std::vector<Stretches> gaps;
    std::vector<Tracker> trackers;

    friend bool operator==(const Form&, const Form&) = default;
  };

  /// For a timeline's `tracks` or its `overlays`, whatever it held before. False if they cannot be run in lockstep.
  bool measure(const format::Timeline& code, std::span<const format::Track> tracks, bool pingPong);

  Form form;
  std::vector<double> numbers;

 private:
  struct Stretch {
    double begin = 0;
    double end = 0;
  };

  bool addSpan(const format::Instruction& instruction);
  void findBusy(std::span<const format::Instruction> instructions);
  Stretches addGaps(Flicks cycleLength);
  Stretches addBusy();

  /// The stretches of a period in which one track has a statement.
  std::vector<Stretch> busy_;
};

}  // namespace tween::detail
