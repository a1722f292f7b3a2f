#pragma once

#include <cmath>

#include "format/bits.hpp"
#include "format/bytecode.hpp"
#include "format/floats.hpp"

// The keys of a clip, as a stream of bits. The functions here are its specification, and serve both for writing and for
// reading, where they check all that they read. The stream has:
//
//   the grid    codeGrid: the times at which any track has a key
//   a number    how many tracks there are
//   each track  KeyCoder::code
//
// A track stands for one instruction from each key to the next, which is a jump if the two have one time. The first key
// is at 0. A value is stored as its difference from a guess, and guesses use only arithmetic that is the same
// everywhere.

namespace tween::format {

/// Of all the tracks of one clip.
inline constexpr std::uint32_t kMaxKeys = 1 << 21;
/// So that times are exact as doubles, and their differences fit a stream. It is four days.
inline constexpr Flicks kLongestClip = Flicks{1} << 48;
/// The eases of clips use only so many of the first of Module::constants.
inline constexpr std::uint32_t kClipConstants = 256;
/// A rounded number is fewer than so many steps from 0, and so is exact as a float.
inline constexpr std::int64_t kMaxSteps = 1 << 23;
/// A step is a power of two whose exponent is within this of 0.
inline constexpr int kMaxStepExponent = 31;

using Numbers = std::array<float, 4>;
/// A value as it is stored: the bits of its floats, or its numbers of steps.
using Codes = std::array<std::int64_t, 4>;

/// Besides its value, how a key is reached from the one before.
struct Arrival {
  Opcode opcode = Opcode::kLinear;  ///< One that fitsKeys.
  std::uint32_t ease = 0;           ///< In Module::curves.

  [[nodiscard]] bool hasControls() const { return opcode == Opcode::kCubic || opcode == Opcode::kCubicQuat; }
  friend bool operator==(Arrival, Arrival) = default;
};

constexpr bool fitsKeys(Opcode opcode, std::size_t width) {
  return opcode == Opcode::kLinear || opcode == Opcode::kCubic ||
         (width == 4 && (opcode == Opcode::kSlerp || opcode == Opcode::kCubicQuat));
}

struct Key {
  std::uint32_t time = 0;  ///< Its place in the grid.
  Codes value{};
  Arrival arrival;
  std::uint32_t order = 0;  ///< Of a jump.
  std::array<Codes, 2> controls{};
};

struct KeyTrack {
  std::uint32_t place = 0;  ///< In Rig::tracks.
  bool hasFrom = false;
  /// If so, all values but the first and the last are whole steps of 2 to the `exponent`, and there are no controls.
  bool isRounded = false;
  int exponent = 0;
  /// Whether a guess goes on along the line through the last two keys, or stays at the last.
  bool extrapolates = false;
  /// Of a rotation: the part whose size is guessed from the other three.
  std::uint8_t lastPart = 3;
  std::vector<Key> keys;  ///< At least two.
};

inline Codes codesOf(const Numbers& numbers) {
  Codes codes{};
  for (std::size_t i = 0; i < 4; ++i) codes[i] = std::bit_cast<std::uint32_t>(numbers[i]);
  return codes;
}

inline float floatOf(std::int64_t code) { return std::bit_cast<float>(static_cast<std::uint32_t>(code)); }
inline Numbers numbersOf(const Codes& codes) {
  return {floatOf(codes[0]), floatOf(codes[1]), floatOf(codes[2]), floatOf(codes[3])};
}

/// The nearest whole steps, as far as they reach.
Codes stepsOf(const Numbers& numbers, int exponent);
/// A rotation is normalised.
Numbers numbersOf(const Codes& steps, int exponent, TrackKind kind);

/// It begins at 0, rises, and ends by `length`. Each gap is guessed to be as the one before.
template <class Bits>
void codeGrid(Bits& bits, std::vector<Flicks>& grid, Flicks length) {
  std::size_t count = grid.size();
  codeNumber(bits, count, kMaxKeys, 4);
  Differences gaps(24);
  if (grid.empty()) grid.push_back(0);
  for (std::size_t i = 1; i < count; ++i) {
    if (i == grid.size()) grid.emplace_back();
    gaps.code(bits, grid[i], 2 * grid[i - 1] - grid[i > 1 ? i - 2 : 0]);
    if (!bits.require(grid[i] > grid[i - 1] && grid[i] <= std::min(length, kLongestClip))) return;
  }
}

/// Codes the tracks of one clip, one after another.
template <class Bits>
class KeyCoder {
 public:
  /// `times` is the size of the grid.
  KeyCoder(Bits& bits, const Rig& rig, std::size_t times) : bits_(bits), rig_(rig), times_(times) {}

  /// For reading, `track.keys` must be empty. Returns false at a fault.
  bool code(KeyTrack& track) {
    std::int64_t place = track.place;
    Differences().code(bits_, place, nextPlace_);
    if (!bits_.require(place >= 0 && static_cast<std::uint64_t>(place) < rig_.tracks.size())) return false;
    track.place = static_cast<std::uint32_t>(place);
    nextPlace_ = place + 1;
    const RigTrack& shared = rig_.tracks[track.place];
    width_ = shared.fields.size();
    isRotation_ = shared.kind == TrackKind::kQuat;
    if (!codeTimes(track)) return false;
    codeValues(track, codesOf(shared.usual));
    return bits_.require(true);
  }

 private:
  /// The state of one run of values.
  struct Series {
    explicit Series(unsigned width)
        : parts{Differences(width), Differences(width), Differences(width), Differences(width)} {}
    std::array<Differences, 4> parts;
    /// For a rotation's last part.
    Differences last{1};
  };

  /// A plain track has `hasFrom`, no jump, and one arrival: linear, and by slerp for a rotation.
  bool codeTimes(KeyTrack& track) {
    std::vector<Key>& keys = track.keys;
    const Arrival plain{isRotation_ ? Opcode::kSlerp : Opcode::kLinear};
    bool isPlain = track.hasFrom;
    for (std::size_t i = 1; i < keys.size(); ++i)
      isPlain &= keys[i].arrival == plain && keys[i].time > keys[i - 1].time;
    codeFixed(bits_, isPlain);
    if (!isPlain) codeFixed(bits_, track.hasFrom);
    track.hasFrom |= isPlain;
    std::size_t between = keys.empty() ? 0 : keys.size() - 2;
    codeNumber(bits_, between, kMaxKeys);
    keyCount_ += between + 2;
    if (!bits_.require(keyCount_ <= kMaxKeys)) return false;

    if (keys.empty()) keys.push_back(blank_);
    Arrival arrival = plain;
    for (std::size_t i = 1; i < between + 2 && bits_.require(true); ++i) {
      if (i == keys.size()) keys.push_back(blank_);
      Key& key = keys[i];
      const std::uint32_t least = keys[i - 1].time + (isPlain ? 1 : 0);
      if (!bits_.require(least < times_)) break;
      // The last key counts back from the end of the grid, where it usually is.
      const auto end = static_cast<std::uint32_t>(times_ - 1);
      std::uint32_t gap = i > between ? end - key.time : key.time - least;
      codeNumber(bits_, gap, end - least);
      key.time = i > between ? end - gap : least + gap;
      if (!isPlain) codeArrival(key, key.time == least, arrival);
      key.arrival = key.time == keys[i - 1].time ? Arrival() : arrival;
    }
    return bits_.require(true);
  }

  void codeArrival(Key& key, bool isJump, Arrival& last) {
    if (isJump) {
      std::int64_t order = key.order;
      Differences().code(bits_, order, lastOrder_ + 1);
      if (bits_.require(order >= 0 && order < kNone)) lastOrder_ = order;
      key.order = static_cast<std::uint32_t>(lastOrder_);
      return;
    }
    bool changes = key.arrival != last;
    codeFixed(bits_, changes);
    if (!changes) return;
    codeNumber(bits_, key.arrival.opcode, kOpcodes.size());
    codeNumber(bits_, key.arrival.ease, kNone);
    if (bits_.require(fitsKeys(key.arrival.opcode, width_))) last = key.arrival;
  }

  void codeValues(KeyTrack& track, const Codes& usual) {
    std::vector<Key>& keys = track.keys;
    if (keys.size() > 2) {
      codeFixed(bits_, track.isRounded);
      codeFixed(bits_, track.extrapolates);
    }
    if (track.isRounded) {
      std::int64_t exponent = track.exponent;
      Differences().code(bits_, exponent, lastExponent_);
      if (!bits_.require(std::abs(exponent) <= kMaxStepExponent)) return;
      lastExponent_ = track.exponent = static_cast<int>(exponent);
    }
    codeEnd(keys.front().value, usual);
    if (keys.size() > 2) codeBetween(track);
    codeEnd(keys.back().value, keys.front().value);
    Series controls(kFloatWidth);
    for (std::size_t i = 1; i < keys.size(); ++i) {
      if (!keys[i].arrival.hasControls() || !bits_.require(!track.isRounded)) continue;
      for (std::size_t k = 0; k < 2; ++k) {
        for (std::size_t part = 0; part < width_; ++part)
          codeFloat(keys[i].controls[k][part], keys[i - 1 + k].value[part], controls.parts[part]);
      }
    }
  }

  /// An exact value, which is often the very same as another.
  void codeEnd(Codes& value, const Codes& other) {
    bool differs = value != other;
    codeFixed(bits_, differs);
    unsigned parts = 0;
    for (std::size_t part = 0; part < width_; ++part) parts |= value[part] != other[part] ? 1U << part : 0;
    differs ? codeFixed(bits_, parts, static_cast<unsigned>(width_)) : void(parts = 0);
    const auto isSmaller = [](std::int64_t a, std::int64_t b) { return (a & kSize) < (b & kSize); };
    const auto largest = std::max_element(other.begin(), other.end(), isSmaller) - other.begin();
    Series series(kFloatWidth);
    codeValue(value, other, parts, static_cast<std::size_t>(largest), series, std::nullopt);
  }

  /// The values between the ends. A part that never differs from the first value's is left out.
  void codeBetween(KeyTrack& track) {
    std::vector<Key>& keys = track.keys;
    const std::optional<int> exponent = track.isRounded ? std::optional(track.exponent) : std::nullopt;
    const Codes first = exponent ? stepsOf(numbersOf(keys[0].value), *exponent) : keys[0].value;
    unsigned parts = 0;
    for (std::size_t i = 1; i + 1 < keys.size(); ++i) {
      for (std::size_t part = 0; part < width_; ++part) parts |= keys[i].value[part] != first[part] ? 1U << part : 0;
    }
    codeFixed(bits_, parts, static_cast<unsigned>(width_));
    if (isRotation_) codeFixed(bits_, track.lastPart, 2);
    Series series(exponent ? kStepsWidth : kFloatWidth);
    for (std::size_t i = 1; i + 1 < keys.size(); ++i) {
      Codes guess = i > 1 ? keys[i - 1].value : first;
      if (track.extrapolates && i > 1 && keys[i - 1].time > keys[i - 2].time) {
        extrapolate(guess, i > 2 ? keys[i - 2].value : first, keys[i].time - keys[i - 1].time,
                    keys[i - 1].time - keys[i - 2].time, track.isRounded);
      }
      codeValue(keys[i].value, guess, parts, track.lastPart, series, exponent);
    }
  }

  /// The bits of floats rise with their size, so a line through those is nearly one through the floats.
  static void extrapolate(Codes& last, const Codes& before, std::int64_t gap, std::int64_t lastGap, bool isRounded) {
    for (std::size_t part = 0; part < 4; ++part) {
      const std::int64_t change = last[part] - before[part];
      const std::int64_t next = last[part] + (gap == lastGap ? change : change * gap / lastGap);
      const bool fits = isRounded
                            ? std::abs(next) < kMaxSteps
                            : ((last[part] ^ before[part]) | (last[part] ^ next)) >> 31 == 0 && isFinite(floatOf(next));
      if (fits) last[part] = next;
    }
  }

  /// The parts that are not among `parts` are those of the guess.
  void codeValue(Codes& value, const Codes& guess, unsigned parts, std::size_t lastPart, Series& series,
                 std::optional<int> exponent) {
    const auto codePart = [&](std::size_t part, std::int64_t guessed, Differences& differences) {
      if (!exponent) return codeFloat(value[part], guessed, differences);
      differences.code(bits_, value[part], guessed);
      if (!bits_.require(std::abs(value[part]) < kMaxSteps)) value[part] = 0;
    };
    const bool guessesLast = isRotation_ && (parts >> lastPart & 1) != 0;
    double squares = 0;
    for (std::size_t part = 0; part < 4; ++part) {
      if (guessesLast && part == lastPart) continue;
      (parts >> part & 1) != 0 ? codePart(part, guess[part], series.parts[part]) : void(value[part] = guess[part]);
      const double number = exponent ? static_cast<double>(value[part]) : double{floatOf(value[part])};
      squares += number * number;
    }
    if (!guessesLast) return;
    const double one = exponent ? static_cast<double>(std::int64_t{1} << std::clamp(-*exponent, 0, 22)) : 1;
    const double size = std::sqrt(std::max(one * one - squares, 0.0));
    const std::int64_t guessed =
        exponent ? (static_cast<std::int64_t>(2 * size) + 1) / 2 * (guess[lastPart] < 0 ? -1 : 1)
                 : std::bit_cast<std::uint32_t>(static_cast<float>(size)) | (guess[lastPart] & ~kSize);
    codePart(lastPart, guessed, series.last);
  }

  /// Whether its sign differs from the guess's, and then its size.
  void codeFloat(std::int64_t& code, std::int64_t guess, Differences& differences) {
    std::int64_t flips = (code ^ guess) >> 31;
    std::int64_t size = code & kSize;
    codeFixed(bits_, flips);
    differences.code(bits_, size, guess & kSize);
    code = bits_.require(size >= 0 && size < kInfinity) ? ((guess >> 31 ^ flips) << 31 | size) : 0;
  }

  static constexpr std::int64_t kSize = 0x7FFFFFFF;
  static constexpr std::int64_t kInfinity = 0x7F800000;
  /// What differences are first expected to take.
  static constexpr unsigned kFloatWidth = 22;
  static constexpr unsigned kStepsWidth = 5;

  Bits& bits_;
  const Rig& rig_;
  std::size_t times_;
  std::size_t keyCount_ = 0;
  std::int64_t nextPlace_ = 0;
  std::int64_t lastOrder_ = 0;
  std::int64_t lastExponent_ = 0;
  std::size_t width_ = 0;
  bool isRotation_ = false;
  /// Copying it is quicker than making one.
  Key blank_;
};

/// A clip as an ordinary timeline, which has constants of its own. They begin with those that its eases use.
struct Unpacked {
  Timeline timeline;
  std::vector<float> constants;
};

/// Whether a clip may use this curve.
bool fitsKeys(const Curve& curve);
/// Whether its keys make sense, given that its rig does.
bool areKeysSound(const Module& module, const Timeline& clip);
/// The module must have been verified.
Unpacked unpack(const Module& module, const Timeline& clip);

}  // namespace tween::format
