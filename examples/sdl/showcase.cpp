// A springy menu and camera, a character with crossfades, and homing missiles. All the motion is in showcase.tween,
// which is reloaded whenever it is saved; if it has errors, they are shown and the old code plays on. Tab shows what is
// playing.
//
//   tween-sdl-showcase [FILE.tween]

#include "showcase.hpp"

#include <cmath>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <tween/compiler.hpp>
#include <tween/vm.hpp>
#include <utility>

#include "inspector.hpp"

namespace {

using tween::Entity;

constexpr std::array kGaits{"idle", "walk", "sprint"};
constexpr tween::Tag kMissileTag = tween::Tag::of("missiles");

std::string nameOf(Entity entity) {
  if (entity >= kFirstMissile) return "missile " + std::to_string(entity - kFirstMissile);
  return entity >= kFirstButton ? kButtonLabels[entity - kFirstButton] : std::array{"hero", "drone", "camera"}[entity];
}

class Showcase {
 public:
  explicit Showcase(std::filesystem::path file) : file_(std::move(file)) {
    bind();
    vm_.onEvent([this](const tween::Event& event) { react(event); });
    for (std::size_t i = 0; i < kButtonLabels.size(); ++i) {
      world_.sprites[kFirstButton + i] = {
          .x = 145, .y = 200 + 66 * static_cast<float>(i), .r = 0.15F, .g = 0.17F, .b = 0.32F};
    }
  }

  void handle(const SDL_Event& event) {
    if (event.type == SDL_MOUSEMOTION) {
      pointAt({static_cast<float>(event.motion.x), static_cast<float>(event.motion.y)});
    }
    if (event.type == SDL_MOUSEBUTTONDOWN && hovered_) press(*hovered_);
  }

  void update(double dt) {
    reloadIfSaved();
    vm_.tick(dt).value();
    world_.time += dt;
    world_.distance += world_.poses[kHero].pace * dt;
    for (std::size_t i = 0; i < kMissiles; ++i) {
      auto& trail = world_.trails[i];
      if (vm_.info(flights_[i])) trail.push_back({world_.sprites[kFirstMissile + i].position(), world_.time});
      while (!trail.empty() && world_.time - trail.front().time > World::kTrailSeconds) trail.pop_front();
    }
  }

  tween::Vm& vm() { return vm_; }
  [[nodiscard]] const World& world() const { return world_; }

 private:
  void bind() {
    vm_.bind("Transform", world_.sprites,
             {{"x", &Sprite::x},
              {"y", &Sprite::y},
              {"rotation", &Sprite::rotation},
              {"scaleX", &Sprite::scaleX},
              {"scaleY", &Sprite::scaleY}})
        .value();
    vm_.bind("Color", world_.sprites, {{"r", &Sprite::r}, {"g", &Sprite::g}, {"b", &Sprite::b}, {"a", &Sprite::a}})
        .value();
    vm_.bind("Pose", world_.poses,
             {{"lean", &Pose::lean},
              {"nearHip", &Pose::nearHip},
              {"farHip", &Pose::farHip},
              {"nearKnee", &Pose::nearKnee},
              {"farKnee", &Pose::farKnee},
              {"nearArm", &Pose::nearArm},
              {"farArm", &Pose::farArm},
              {"elbows", &Pose::elbows},
              {"height", &Pose::height},
              {"pace", &Pose::pace}})
        .value();
  }

  /// The file is being edited, so any timeline may be missing: that is shown, and the game goes on.
  tween::Handle play(std::string_view timeline, Entity entity, std::initializer_list<tween::Argument> arguments = {},
                     const tween::PlayOptions& options = {}) {
    const tween::Result<tween::Handle> played = vm_.play(program_.timeline(timeline), entity, arguments, options);
    if (!played && world_.problem.empty()) showProblem(played.error().message());
    return played ? *played : tween::Handle();
  }

  void pointAt(Point pointer) {
    const Point lean = (pointer - Point{Window::kWidth, Window::kHeight} * 0.5F) * 0.06F;
    vm_.setArgument(looking_, "at", {lean.x, lean.y});
    std::optional<Entity> over;
    for (Entity button = kFirstButton; button < kFirstMissile; ++button) {
      const Point offset = pointer - world_.sprites[button].position();
      if (std::abs(offset.x) < kButtonSize.x / 2 && std::abs(offset.y) < kButtonSize.y / 2) over = button;
    }
    if (over == hovered_) return;
    if (hovered_) play("unhover", *hovered_);
    if (over) play("hover", *over);
    hovered_ = over;
  }

  void press(Entity button) {
    play("press", button);
    const std::size_t place = button - kFirstButton;
    if (place < kGaits.size()) {
      world_.gait = place;
      play(kGaits[place], kHero, {}, {.fade = 0.35, .sync = true});
    } else if (place == kGaits.size()) {
      if (!vm_.info(jump_)) jump_ = play("jump", kHero);
    } else {
      fire();
    }
    say(std::string("pressed ") + kButtonLabels[place]);
  }

  void fire() {
    for (int i = 0; i < 5; ++i) {
      const std::size_t slot = nextMissile_++ % kMissiles;
      const Entity missile = kFirstMissile + slot;
      vm_.cancelAll(missile);
      vm_.settle(missile);
      world_.sprites[missile] = {.x = kHeroFeet.x - 10, .y = kHeroFeet.y - 150 - world_.poses[kHero].height};
      world_.trails[slot].clear();
      const tween::PlayOptions inTurn{.delay = 0.07 * i, .tag = kMissileTag};
      flights_[slot] = play("home", missile, {{"target", tween::Value::fromEntity(kDrone)}}, inTurn);
      play("swerve", missile, {{"by", {-170 + 12.0 * i * i, -230 + 42.0 * i}}}, inTurn);
    }
  }

  void react(const tween::Event& event) {
    if (event.name == "fire") fire();
    if (event.name == "hit") {
      play("burst", event.entity);
      play("recoil", kDrone);
      play("quake", kCamera);
    }
  }

  void reloadIfSaved() {
    std::error_code missing;  // Some editors take the file away for a moment while they save.
    const auto saved = std::filesystem::last_write_time(file_, missing);
    if (std::exchange(saved_, saved) == saved) return;

    const tween::Compilation compiled = tween::compileFile(file_);
    if (!compiled) {
      std::string errors;
      for (tween::Diagnostic diagnostic : compiled.diagnostics) {
        diagnostic.location.file = std::filesystem::path(diagnostic.location.file).filename().string();
        errors += tween::render(diagnostic);
      }
      return showProblem(errors);
    }
    const tween::Program program = tween::Program::load(compiled.bytes).value();
    if (!program_.bytes().empty()) {
      const tween::Result<tween::ReloadReport> report = vm_.reload(program_, program);
      if (!report) return showProblem(report.error().message());
    }
    program_ = program;
    world_.problem.clear();
    startWhatIsMissing();
    say("loaded " + file_.filename().string() + ": " + std::to_string(program.timelines().size()) + " timelines");
  }

  /// At first that is everything; after a reload, whatever it had to cancel.
  void startWhatIsMissing() {
    if (!vm_.isAnimating(kHero)) play(kGaits[world_.gait], kHero);
    if (!vm_.info(looking_)) looking_ = play("look", kCamera);
    if (!vm_.isAnimating(kDrone)) {
      play("patrol", kDrone);
      play("salvos", kDrone);
    }
    std::vector<Entity> hidden;
    for (Entity button = kFirstButton; button < kFirstMissile; ++button) {
      if (world_.sprites[button].a == 0 && !vm_.isAnimating(button)) hidden.push_back(button);
    }
    const tween::Result<> entered = vm_.playMany(program_.timeline("enter"), hidden, /*stagger=*/0.09);
    if (!entered) showProblem(entered.error().message());
  }

  void showProblem(const std::string& problem) {
    world_.problem = problem;
    std::fprintf(stderr, "%s\n", problem.c_str());
  }

  void say(const std::string& status) {
    world_.status = status;
    std::puts(status.c_str());
    std::fflush(stdout);
  }

  World world_;
  tween::Vm vm_;
  tween::Program program_;
  std::filesystem::path file_;
  std::optional<std::filesystem::file_time_type> saved_;
  std::optional<Entity> hovered_;
  tween::Handle jump_;
  tween::Handle looking_;
  std::array<tween::Handle, kMissiles> flights_;
  std::size_t nextMissile_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  Window window("tween: showcase");
  Showcase showcase(argc > 1 ? argv[1] : SHOWCASE_FILE);
  Inspector inspector(window);
  while (window.nextFrame()) {
    for (const SDL_Event& event : window.events()) {
      if (!inspector.handle(event)) showcase.handle(event);
    }
    showcase.update(window.dt());
    draw(window, showcase.world());
    inspector.draw(showcase.vm(), {.nameOfEntity = nameOf, .nameOfTag = [](tween::Tag) { return "missiles"; }});
  }
}
