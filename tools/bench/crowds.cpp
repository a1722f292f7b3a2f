// Crowds on one timeline: sequence and churn.

#include <vector>

#include "vm_workload.hpp"

namespace bench {
namespace {

const std::string kSpriteSource = R"(
component Sprite { x, y, scale = 1, alpha = 1 }
property place = (Sprite.x, Sprite.y)

timeline sequence {
  adjust place (100, 50) over 0.5s quadOut
  to Sprite.alpha 0.2 over 0.3s
  step
  to Sprite.scale 2 over 0.4s elasticOut
  step 0.2s
  to place start over 0.6s bounceOut
  to Sprite.alpha 1 over 0.6s sineInOut
  to Sprite.scale 1 over 0.6s sineInOut
  loop
}

timeline hop(target: vec2) { to place target over 1s quadOut }
)";

void bindSprites(tween::Vm& vm, std::vector<Sprite>& sprites) {
  vm.bind("Sprite", sprites,
          {{"x", &Sprite::x}, {"y", &Sprite::y}, {"scale", &Sprite::scale}, {"alpha", &Sprite::alpha}})
      .value();
}

class Sequence final : public VmWorkload {
 public:
  Sequence() : VmWorkload(kCrowd), sprites_(kCrowd, Sprite{3, 4, 1, 1}), phases_(kCrowd) {
    setUp(kSpriteSource, [&] {
      bindSprites(vm(), sprites_);
      const tween::Timeline sequence = program().timeline("sequence");
      vm().reserve(sequence, kCrowd).value();
      for (std::size_t entity = 0; entity < kCrowd; ++entity) {
        phases_[entity] = uniform(0, 1.7F);
        vm().seek(*vm().play(sequence, entity), phases_[entity]).value();
      }
    });
  }

  void check() const override {
    for (std::size_t entity = 0; entity < kCrowd; ++entity) {
      const double time = std::fmod(now() + phases_[entity], 1.7);
      const auto part = [&](double begin, double length) { return std::clamp((time - begin) / length, 0.0, 1.0); };
      const double moved = quadOut(part(0, 0.5)) - bounceOut(part(1.1, 0.6));
      const double settled = sineInOut(part(1.1, 0.6));
      expectNear(sprites_[entity].x, 3 + 100 * moved, 1e-2, entity);
      expectNear(sprites_[entity].y, 4 + 50 * moved, 1e-2, entity);
      expectNear(sprites_[entity].scale, lerp(1 + elasticOut(part(0.5, 0.4)), 1, settled), 1e-3, entity);
      expectNear(sprites_[entity].alpha, lerp(lerp(1, 0.2, part(0, 0.3)), 1, settled), 1e-4, entity);
    }
  }

 private:
  std::vector<Sprite> sprites_;
  std::vector<double> phases_;
};

class Churn final : public VmWorkload {
 public:
  Churn() : VmWorkload(kChurnEntities), sprites_(kChurnEntities), hops_(kChurnEntities) {
    setUp(kSpriteSource, [&] {
      bindSprites(vm(), sprites_);
      hop_ = program().timeline("hop");
      vm().onEnd([this](const tween::End& end) { play(end.entity); });
      // The next hop is played while the last is still there to be queried.
      vm().reserve(hop_, kChurnEntities + 1).value();
      for (std::size_t entity = 0; entity < kChurnEntities; ++entity) {
        hops_[entity].length = uniform(0.2F, 0.6F);
        play(entity);
      }
    });
  }

  void check() const override {
    for (std::size_t entity = 0; entity < kChurnEntities; ++entity) {
      const Hop& hop = hops_[entity];
      const std::int64_t elapsed = tween::Time(now()).flicks() % hop.length.flicks();
      const double weight = quadOut(static_cast<double>(elapsed) / static_cast<double>(hop.length.flicks()));
      expectNear(sprites_[entity].x, lerp(hop.from, hop.to, weight), 1e-2, entity);
      expectNear(sprites_[entity].y, -lerp(hop.from, hop.to, weight), 1e-2, entity);
    }
  }

 private:
  struct Hop {
    tween::Time length;
    float from = 0;
    float to = 0;
  };

  void play(tween::Entity entity) {
    Hop& hop = hops_[entity];
    next_ = next_ > 500 ? 0 : next_ + 7;
    hop.from = std::exchange(hop.to, next_);
    vm().play(hop_, entity, {tween::Value(next_, -next_)}, {.length = hop.length}).value();
  }

  std::vector<Sprite> sprites_;
  std::vector<Hop> hops_;
  tween::Timeline hop_;
  float next_ = 0;
};

}  // namespace

WorkloadPointer vmSequence() { return std::make_unique<Sequence>(); }
WorkloadPointer vmChurn() { return std::make_unique<Churn>(); }

}  // namespace bench
