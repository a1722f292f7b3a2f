// The plain code that a game would write for the motion of each workload in frames.cpp.

#include <array>
#include <functional>
#include <utility>
#include <vector>

#include "frames.hpp"
#include "plain_tween.hpp"

namespace bench::frames {
namespace {

using TwoTweens = std::array<Tween, 2>;
using FourTweens = std::array<Tween, 4>;

TwoTweens patrolFrom(float phase) { return {{{0, 100, 1, quadInOut, phase}, {0, 50, 1, quadInOut, phase}}}; }

/// The x, y, rotation and scale of `walk`, or else of `idle`.
FourTweens clipOf(bool walks) {
  if (walks) {
    return {
        {{-3, 3, 0.4F, sineInOut}, {0, -6, 0.4F, sineInOut}, {-0.5F, 0.5F, 0.4F, quadInOut}, {1, 0.9F, 0.4F, quadOut}}};
  }
  return {{{0, 0, 1, sineInOut}, {0, -2, 1, sineInOut}, {0, 0.1F, 1, quadInOut}, {1, 1.1F, 1, quadOut}}};
}

struct PlainPatrols : Plain<Sprite> {
  explicit PlainPatrols(std::size_t count = kEntities) : Plain(count) {
    for (std::size_t e = 0; e < entities(); ++e) moves.push_back(patrolFrom(phase(120)));
  }

  void tick() override {
    for (std::size_t e = 0; e < entities(); ++e) {
      items[e].x = moves[e][0].pingPong();
      items[e].y = moves[e][1].pingPong();
    }
  }

  std::vector<TwoTweens> moves;
};

struct PlainVariables final : Plain<Sprite> {
  PlainVariables() {
    for (std::size_t e = 0; e < entities(); ++e) moves.emplace_back(0, homeOf(e), lengthOf(e), quadInOut);
  }

  void tick() override {
    for (std::size_t e = 0; e < entities(); ++e) items[e].x = moves[e].pingPong();
  }

  std::vector<Tween> moves;
};

struct PlainLayered final : PlainPatrols {
  PlainLayered() {
    for (std::size_t e = 0; e < entities(); ++e) {
      const Tween bob(0, -8, 0.4F, sineInOut, phase(48));
      const Tween throb(0, 0.1F, 0.3F, quadOut, phase(36));
      layers.push_back({bob, throb});
    }
  }

  void tick() override {
    PlainPatrols::tick();
    for (std::size_t e = 0; e < entities(); ++e) {
      items[e].y += layers[e][0].pingPong();
      items[e].scale = 1 + layers[e][1].pingPong();
    }
  }

  std::vector<TwoTweens> layers;
};

struct PlainSteered final : PlainPatrols {
  void tick() override {
    for (std::size_t e = 0; e < entities(); ++e) {
      const float speed = speedOf(e, frame);
      items[e].x = moves[e][0].pingPong(speed);
      items[e].y = moves[e][1].pingPong(speed);
    }
    ++frame;
  }

  std::size_t frame = 0;
};

struct PlainRollback final : PlainPatrols {
  PlainRollback() : PlainPatrols(kRollbackEntities) {}

  void tick() override {
    saved = moves;
    world = items;
    for (int i = 0; i < 4; ++i) PlainPatrols::tick();
    moves = saved;
    items = world;
    PlainPatrols::tick();
  }

  std::vector<TwoTweens> saved;
  std::vector<Sprite> world;
};

struct PlainHoming final : Plain<Sprite> {
  PlainHoming() : Plain(kEntities, kPrey) {
    for (std::size_t e = 0; e < entities(); ++e) weights.emplace_back(0.0F, 1.0F, 2.0F, quadInOut, phase(100));
  }

  void tick() override {
    movePrey(items);
    for (std::size_t e = 0; e < entities(); ++e) {
      const Sprite& prey = items[kEntities + e % kPrey];
      const float weight = weights[e].pingPong();
      items[e].x = prey.x * weight;
      items[e].y = prey.y * weight;
    }
  }

  std::vector<Tween> weights;
};

struct PlainFootsteps final : Plain<Sprite> {
  struct Walker {
    int tick;
    Ease turn, lift;
  };

  PlainFootsteps() {
    for (std::size_t e = 0; e < entities(); ++e)
      walkers.push_back({static_cast<int>(phase(15)), opaque(sineInOut), opaque(quadOut)});
  }

  void tick() override {
    for (std::size_t e = 0; e < entities(); ++e) {
      Walker& w = walkers[e];
      if (++w.tick == 30) w.tick = 0;
      if (w.tick % 15 == 0) onStep(e);
      const float p = static_cast<float>(w.tick % 15) / 15;
      const float turn = w.turn(p);
      const float lift = w.lift(p);
      items[e].rotation = w.tick < 15 ? 0.8F * turn - 0.4F : 0.4F - 0.8F * turn;
      items[e].y = w.tick < 15 ? -4 * lift : 4 * lift - 4;
    }
  }

  std::vector<Walker> walkers;
  std::function<void(std::size_t)> onStep = [this](std::size_t) { ++events; };
};

struct PlainStates final : Plain<Sprite> {
  struct Actor {
    FourTweens now, before;
    float faded;  ///< In ticks.
  };

  PlainStates() : actors(entities(), {clipOf(false), clipOf(false), 15}) {}

  void tick() override {
    for (std::size_t e = frame % 120; e < entities(); e += 120)
      actors[e] = {clipOf(frame / 120 % 2 == 0), actors[e].now, 0};
    ++frame;
    for (std::size_t e = 0; e < entities(); ++e) {
      Actor& a = actors[e];
      std::array<float, 4> pose{};
      for (std::size_t i = 0; i < 4; ++i) pose[i] = a.now[i].pingPong();
      if (a.faded < 15) {
        const float weight = ++a.faded / 15;
        for (std::size_t i = 0; i < 4; ++i) pose[i] += (a.before[i].pingPong() - pose[i]) * (1 - weight);
      }
      items[e] = {pose[0], pose[1], pose[2], pose[3]};
    }
  }

  std::vector<Actor> actors;
  std::size_t frame = 0;
};

struct PlainPopups final : Plain<Sprite> {
  /// Its y, its scale, and the two tweens whose sum is its alpha.
  static FourTweens popupAt(float y) {
    return {{{y, y - 40, 0.5F, quadOut}, {0, 1, 0.2F, quadOut}, {0, 1, 0.2F, linear}, {0, -1, 0.3F, linear, -30}}};
  }

  PlainPopups() {
    for (std::size_t e = 0; e < entities(); ++e) {
      const float ticksIn = phase(48);
      for (Tween& t : shown.emplace_back(popupAt(homeOf(e)))) t.elapsed += ticksIn;
    }
  }

  void tick() override {
    for (std::size_t e = 0; e < entities(); ++e) {
      FourTweens& p = shown[e];
      if (p[0].elapsed == 47) onGone(e);
      items[e] = {homeOf(e), p[0].once(), 0, p[1].once(), p[2].once() + p[3].once()};
    }
  }

  std::vector<FourTweens> shown;
  std::function<void(std::size_t)> onGone = [this](std::size_t e) {
    shown[e] = popupAt(homeOf(e));
    // The rest of this tick brings the new one to its beginning.
    for (Tween& t : shown[e]) --t.elapsed;
  };
};

struct PlainInterrupted final : Plain<Sprite> {
  PlainInterrupted() : moves(entities(), {{{0, 0, 0.5F, quadOut}, {0, 0, 0.5F, quadOut}}}) {}

  void tick() override {
    for (std::size_t e = frame % 24; e < entities(); e += 24)
      moves[e] = {{{items[e].x, placeOf(e, frame), 0.5F, quadOut}, {items[e].y, -placeOf(e, frame), 0.5F, quadOut}}};
    ++frame;
    for (std::size_t e = 0; e < entities(); ++e) {
      items[e].x = moves[e][0].once();
      items[e].y = moves[e][1].once();
    }
  }

  std::vector<TwoTweens> moves;
  std::size_t frame = 0;
};

struct PlainFew final : Plain<Sprite> {
  PlainFew() : Plain(kFewEntities) {
    for (std::size_t e = 0; e < entities(); ++e) {
      Sprite& s = items[e];
      const std::array fields{&s.x, &s.y, &s.rotation, &s.scale};
      const float ticksIn = phase(30);
      const auto add = [&](auto clip) {
        for (std::size_t i = 0; i < clip.size(); ++i) {
          clip[i].elapsed = ticksIn;
          tweens.emplace_back(fields[i], clip[i]);
        }
      };
      if (e % 4 == 0) {
        add(patrolFrom(0));
      } else if (e % 4 == 3) {
        tweens.emplace_back(&s.scale, Tween(1, 1.1F, 0.3F, quadOut, ticksIn));
      } else {
        add(clipOf(e % 4 == 2));
      }
    }
  }

  void tick() override {
    for (auto& [target, tween] : tweens) *target = tween.pingPong();
  }

  std::vector<std::pair<float*, Tween>> tweens;
};

}  // namespace

PlainPointer<Sprite> plainPatrols() { return std::make_unique<PlainPatrols>(); }
PlainPointer<Sprite> plainVariables() { return std::make_unique<PlainVariables>(); }
PlainPointer<Sprite> plainLayered() { return std::make_unique<PlainLayered>(); }
PlainPointer<Sprite> plainHoming() { return std::make_unique<PlainHoming>(); }
PlainPointer<Sprite> plainFootsteps() { return std::make_unique<PlainFootsteps>(); }
PlainPointer<Sprite> plainStates() { return std::make_unique<PlainStates>(); }
PlainPointer<Sprite> plainPopups() { return std::make_unique<PlainPopups>(); }
PlainPointer<Sprite> plainInterrupted() { return std::make_unique<PlainInterrupted>(); }
PlainPointer<Sprite> plainSteered() { return std::make_unique<PlainSteered>(); }
PlainPointer<Sprite> plainRollback() { return std::make_unique<PlainRollback>(); }
PlainPointer<Sprite> plainFew() { return std::make_unique<PlainFew>(); }

}  // namespace bench::frames
