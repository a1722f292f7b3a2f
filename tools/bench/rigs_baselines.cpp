// The generated rig, and what a game would write to play it: a cursor for each channel, lerp and slerp.

#include "rigs.hpp"

namespace bench::rigs {
namespace {

using Pose = std::array<std::array<float, 10>, kJoints>;
static_assert(sizeof(Pose) == kJoints * sizeof(Body));

void mix(const float* from, const float* to, float weight, std::size_t width, float* result) {
  std::array shares{1 - weight, weight};
  if (width == 4) {
    const float cosine = from[0] * to[0] + from[1] * to[1] + from[2] * to[2] + from[3] * to[3];
    if (std::abs(cosine) < 0.9995F) {
      const float angle = std::acos(std::abs(cosine));
      const float overSine = 1 / std::sin(angle);
      for (float& share : shares) share = std::sin(share * angle) * overSine;
    }
    if (cosine < 0) shares[1] = -shares[1];
  }
  for (std::size_t i = 0; i < width; ++i) result[i] = from[i] * shares[0] + to[i] * shares[1];
}

void mixPoses(const Pose& from, const Pose& to, float weight, std::size_t joints, Pose& result) {
  for (std::size_t joint = 0; joint < joints; ++joint) {
    for (const std::size_t offset : {0U, 3U, 7U})
      mix(&from[joint][offset], &to[joint][offset], weight, offset == 3 ? 4 : 3, &result[joint][offset]);
  }
}

struct Player {
  const Clip* clip = nullptr;
  std::size_t tick = 0;
  std::array<std::uint32_t, 3 * kJoints> cursors{};

  void advance(std::size_t joints, Pose& pose) {
    if (++tick == clip->ticks) *this = {clip};
    const float time = static_cast<float>(tick) / kFramesPerSecond;
    for (std::size_t i = 0; i < 3 * joints; ++i) {
      const Channel& it = clip->channels[i];
      std::uint32_t& key = cursors[i];
      while (key + 2 < it.times.size() && it.times[key + 1] <= time) ++key;
      const float* const from = &it.values[key * it.width];
      mix(from, from + it.width, (time - it.times[key]) / (it.times[key + 1] - it.times[key]), it.width,
          &pose[it.joint][it.offset]);
    }
  }
};

class Crowd final : public frames::Plain<Body> {
 public:
  explicit Crowd(Kind kind) : Plain(kCharacters * kJoints), kind_(kind) {
    for (std::size_t i = 0; i < kCharacters; ++i)
      characters_.push_back({{&clips_[clipOf(i, 0)], phaseOf(i)}, {&clips_[clipOf(i, 1)]}});
  }

  void tick() override {
    Pose other{};
    for (std::size_t i = 0; i < kCharacters; ++i) {
      Character& it = characters_[i];
      Pose& pose = *reinterpret_cast<Pose*>(&items[i * kJoints]);
      if (kind_ == Kind::kFading && isDue(i, tick_)) it = {{&clips_[clipOf(i, 1 + tick_ / kTicksPerTurn)]}, it.main, 0};
      it.main.advance(kJoints, pose);
      if (kind_ == Kind::kWeighted) {
        it.other.advance(kUpperBody, other);
        mixPoses(pose, other, kUpperWeight, kUpperBody, pose);
      } else if (++it.faded < kFadeTicks) {
        it.other.advance(kJoints, other);
        mixPoses(other, pose, static_cast<float>(it.faded) / kFadeTicks, kJoints, pose);
      }
    }
    ++tick_;
  }

 private:
  struct Character {
    Player main;
    /// The clip that is fading out, or the one over the upper body.
    Player other;
    std::size_t faded = kFadeTicks;
  };

  Kind kind_;
  std::vector<Clip> clips_ = makeClips();
  std::vector<Character> characters_;
  std::size_t tick_ = 0;
};

/// Each of its numbers swings once in the clip, as far as `swing`.
Channel makeChannel(Channel made, std::size_t ticks, float swing, std::mt19937& random) {
  std::array<float, 4> phases{};
  for (float& phase : phases) phase = static_cast<float>(random() % 628) / 100;
  for (std::size_t tick = 0; tick <= ticks; tick += swing > 0 ? kTicksPerKey : ticks) {
    made.times.push_back(static_cast<float>(tick) / kFramesPerSecond);
    const float turn = 6.2831853F * static_cast<float>(tick % ticks) / static_cast<float>(ticks);
    std::array<float, 4> value{};
    float squares = 0;
    for (std::size_t i = 0; i < made.width; ++i) {
      value[i] = (made.width == 4 && i < 3 ? 0.1F : 1) + swing * std::sin(phases[i] + turn);
      squares += value[i] * value[i];
    }
    for (std::size_t i = 0; i < made.width; ++i)
      made.values.push_back(made.width == 4 ? value[i] / std::sqrt(squares) : value[i]);
  }
  return made;
}

}  // namespace

std::vector<Clip> makeClips() {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): every run does the same work.
  std::vector<Clip> clips;
  for (std::size_t i = 0; i < kClips; ++i) {
    Clip& clip = clips.emplace_back(Clip{kTicksPerKey * (20 + i % 30)});
    for (std::size_t joint = 0; joint < kJoints; ++joint) {
      const auto add = [&](std::size_t offset, std::size_t width, unsigned percent) {
        const float swing = random() % 100 < percent ? 0.3F : 0;
        clip.channels.push_back(makeChannel({joint, offset, width}, clip.ticks, swing, random));
      };
      add(0, 3, 25);
      add(3, 4, 75);
      add(7, 3, 5);
    }
  }
  return clips;
}

frames::PlainPointer<Body> plainCrowd(Kind kind) { return std::make_unique<Crowd>(kind); }

}  // namespace bench::rigs
