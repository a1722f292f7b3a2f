// Rollback, as in a fighting game. A remote player's input arrives late, so the game goes back to the frame that it
// belongs to and plays the frames since again. It ends just where a game with no lag does, and plays no sound twice.
#include <array>
#include <cstdint>
#include <cstdio>
#include <set>

#include <tween/vm.hpp>

#include "fighter.tween.hpp"

namespace {

constexpr int kFrames = 48;
constexpr int kLeapFrame = 20;
/// How many frames late an input may be.
constexpr int kMaxLag = 8;

struct Body {
  float x = 0, y = 0;
  friend bool operator==(const Body&, const Body&) = default;
};

class Game {
 public:
  explicit Game(bool audible) {
    vm_.bind("Transform", std::span(&body_, 1), {{"x", &Body::x}, {"y", &Body::y}}).value();
    // An event has the same id when it is replayed.
    vm_.onEvent([this, audible](const tween::Event& event) {
      if (!heard_.insert(event.id).second || !audible) return;
      std::printf("sound at %.3fs: %.*s\n", event.time.seconds(), static_cast<int>(event.name.size()),
                  event.name.data());
    });
    vm_.play(program_.timeline("advance"), 0).value();
  }

  [[nodiscard]] int frame() const { return frame_; }
  [[nodiscard]] const Body& body() const { return body_; }

  /// A checkpoint holds the VM's state. The game's own memory is saved beside it.
  void advance(bool leap) {
    Saved& saved = history_[frame_++ % kMaxLag];
    vm_.save(saved.vm).value();
    saved.body = body_;
    if (leap) vm_.play(program_.timeline("leap"), 0).value();
    vm_.tick(1.0 / 60).value();
  }

  /// Goes back to one of the last kMaxLag frames.
  void rewindTo(int frame) {
    const Saved& saved = history_[frame % kMaxLag];
    vm_.restore(saved.vm).value();
    body_ = saved.body;
    frame_ = frame;
  }

 private:
  struct Saved {
    tween::Checkpoint vm;
    Body body;
  };

  tween::Program program_ = tween::Program::load(tweens::fighter::kBytes).value();
  Body body_;
  tween::Vm vm_;
  int frame_ = 0;
  /// A ring. Each checkpoint reuses its memory when its turn comes again.
  std::array<Saved, kMaxLag> history_;
  std::set<std::uint64_t> heard_;
};

void playUntil(Game& game, int end, bool knowsOfLeap) {
  while (game.frame() < end) game.advance(knowsOfLeap && game.frame() == kLeapFrame);
}

}  // namespace

int main() {
  Game lagging(true);
  playUntil(lagging, kLeapFrame + kMaxLag, false);
  std::printf("frame %d: the leap of frame %d arrives; rolling back\n", lagging.frame(), kLeapFrame);
  lagging.rewindTo(kLeapFrame);
  playUntil(lagging, kFrames, true);

  Game punctual(false);
  playUntil(punctual, kFrames, true);
  const bool same = lagging.body() == punctual.body();
  std::printf("frame %d: (%.2f, %.2f), %s\n", kFrames, lagging.body().x, lagging.body().y,
              same ? "the same as with no lag" : "out of step");
  return same ? 0 : 1;
}
