#include "encode/thinning.hpp"

#include <limits>

#include "kernels/kernels.hpp"

namespace tween::encode {
namespace {

using format::Flicks;
using format::Key;
using format::Numbers;

constexpr double kTooLarge = std::numeric_limits<double>::infinity();
/// A tween that is shorter is meant as a jump.
constexpr Flicks kShortestTween = Time::kFlicksPerSecond / 1000;

/// A tween, as the VM plays it. Its arithmetic is the same on every machine, so the bytecode is too.
struct Tween {
  Numbers from;
  Numbers to;
  Flicks begin;
  Flicks end;
  bool isSlerp;

  [[nodiscard]] double cosine() const {
    double sum = 0;
    for (std::size_t i = 0; i < 4; ++i) sum += double{from[i]} * to[i];
    return sum;
  }
  /// At its end, this is where it has been heading: a slerp lands on the negative of that if it took the short way.
  [[nodiscard]] Numbers at(double time) const {
    const auto weight = static_cast<float>((time - static_cast<double>(begin)) / static_cast<double>(end - begin));
    Numbers value = isSlerp ? detail::kernels().slerp(from, to, weight) : from;
    for (std::size_t i = 0; i < 4; ++i) {
      if (!isSlerp) value[i] += (to[i] - from[i]) * weight;
      if (isSlerp && weight == 1 && cosine() < 0) value[i] = -value[i];
    }
    return value;
  }
  /// No less than the size of any part's second derivative, with `length` as the unit of time.
  [[nodiscard]] double bend(Flicks length) const {
    // The square of an angle up to a quarter turn is at most 2.5 times one less its cosine.
    const double share = static_cast<double>(length) / static_cast<double>(end - begin);
    return isSlerp ? 2.5 * std::max(1 - std::abs(cosine()), 0.0) * share * share : 0;
  }
};

class Thinner {
 public:
  Thinner(const format::KeyTrack& exact, format::TrackKind kind, std::span<const Flicks> grid, double tolerance)
      : exact_(exact), kind_(kind), grid_(grid), tolerance_(tolerance) {
    float largest = 0;
    for (const Key& key : exact.keys) {
      values_.push_back(format::numbersOf(key.value));
      for (const float number : values_.back()) largest = std::max(largest, std::abs(number));
    }
    // What rounding may add to either track, at the times that are not looked at.
    rounding_ = isSlerp() ? 2e-6 : 0x1p-20 * (largest + tolerance);
  }

  /// Without an exponent, the keys that stay are exact.
  [[nodiscard]] std::optional<Thinned> run(std::optional<int> exponent) const {
    const std::size_t last = values_.size() - 1;
    std::vector<Key> keys = exact_.keys;
    std::vector<Numbers> values = values_;
    for (std::size_t i = 1; exponent && i < last; ++i) {
      keys[i].value = format::stepsOf(values[i], *exponent);
      values[i] = format::numbersOf(keys[i].value, *exponent, kind_);
    }
    Thinned made{{.place = exact_.place, .hasFrom = exact_.hasFrom, .keys = {keys[0]}}};
    for (std::size_t first = 0; first < last;) {
      // The furthest key that will do, by doubling the reach and then halving it.
      std::size_t good = first;
      double error = kTooLarge;
      bool isGrowing = true;
      for (std::size_t reach = 1; reach > 0 && good < last; reach = isGrowing ? 2 * reach : reach / 2) {
        const std::size_t next = std::min(good + reach, last);
        const double found = errorOf(first, next, values);
        isGrowing &= found <= tolerance_;
        if (found <= tolerance_) std::tie(good, error) = std::pair(next, found);
      }
      if (good == first) return {};
      made.track.keys.push_back(keys[first = good]);
      made.error = std::max(made.error, error);
    }
    made.track.isRounded = exponent && made.track.keys.size() > 2;
    made.track.exponent = made.track.isRounded ? *exponent : 0;
    return made;
  }

 private:
  [[nodiscard]] bool isSlerp() const { return exact_.keys[1].arrival.opcode == format::Opcode::kSlerp; }
  [[nodiscard]] Tween tweenOf(std::size_t first, std::size_t last, const std::vector<Numbers>& values) const {
    return {values[first], values[last], grid_[exact_.keys[first].time], grid_[exact_.keys[last].time], isSlerp()};
  }

  /// Of one tween in place of those between two keys.
  [[nodiscard]] double errorOf(std::size_t first, std::size_t last, const std::vector<Numbers>& values) const {
    if (last == first + 1 && values[first] == values_[first] && values[last] == values_[last]) return 0;
    const Tween made = tweenOf(first, last, values);
    double worst = 0;
    for (std::size_t i = first; i < last && worst <= tolerance_; ++i)
      worst = std::max(worst, distance(made, tweenOf(i, i + 1, values_)));
    return worst;
  }

  /// Over the time of the second. Between two samples, a curve strays from their line by at most an eighth of its bend.
  [[nodiscard]] double distance(const Tween& made, const Tween& exact) const {
    constexpr int kMostSamples = 256;
    // At a half turn, rounding decides the way round.
    if (made.isSlerp && std::min(std::abs(made.cosine()), std::abs(exact.cosine())) < 1e-3) return kTooLarge;
    const Flicks length = exact.end - exact.begin;
    const double bend = (made.bend(length) + exact.bend(length)) / 8;
    int samples = 1;
    while (samples < kMostSamples && bend > tolerance_ / 16 * samples * samples) samples *= 2;
    double worst = 0;
    for (int i = 0; i <= samples; ++i) {
      const double time = static_cast<double>(exact.begin) + static_cast<double>(length) * i / samples;
      const Numbers a = made.at(time);
      const Numbers b = exact.at(time);
      for (std::size_t part = 0; part < 4; ++part) {
        if (!format::isFinite(a[part] - b[part])) return kTooLarge;
        worst = std::max(worst, std::abs(double{a[part]} - b[part]));
      }
    }
    return worst + bend / (samples * samples) + rounding_;
  }

  const format::KeyTrack& exact_;
  format::TrackKind kind_;
  std::span<const Flicks> grid_;
  double tolerance_;
  std::vector<Numbers> values_;
  double rounding_ = 0;
};

}  // namespace

std::vector<Thinned> thin(const format::KeyTrack& exact, format::TrackKind kind, std::span<const Flicks> grid,
                          double tolerance) {
  const std::vector<Key>& keys = exact.keys;
  const bool isRotation = kind == format::TrackKind::kQuat;
  if (tolerance <= 0 || keys.size() == 2 || kind == format::TrackKind::kDiscrete) return {};
  for (std::size_t i = 1; i < keys.size(); ++i) {
    if (keys[i].arrival != format::Arrival{isRotation ? format::Opcode::kSlerp : format::Opcode::kLinear} ||
        grid[keys[i].time] - grid[keys[i - 1].time] < kShortestTween)
      return {};
  }
  const Thinner thinner(exact, kind, grid, tolerance);
  std::vector<Thinned> found;
  const auto add = [&](std::optional<int> exponent) {
    if (std::optional<Thinned> made = thinner.run(exponent)) found.push_back(*std::move(made));
  };
  add({});
  // Coarser steps take fewer bits, and leave less of the tolerance for dropping keys.
  const int coarsest = std::min(std::ilogb(tolerance) + 1, format::kMaxStepExponent);
  for (int exponent = coarsest; exponent >= std::max(coarsest - 2, -format::kMaxStepExponent); --exponent)
    add(exponent);
  return found;
}

}  // namespace tween::encode
