// The tools that make something of a whole file, as tweenc's commands do.

#include <algorithm>
#include <cmath>

#include "embed/cpp_header.hpp"
#include "exchange.hpp"
#include "gltf/clips.hpp"
#include "scene/runner.hpp"
#include "support/failure.hpp"

namespace tween::studio {
namespace {

constexpr double kFramesPerSecond = 60;

/// Keeps each frame of a scene as floats, entity by entity and column by column, until it has had enough.
class Camera : public tweenc::Observer {
 public:
  struct Enough {};

  Camera(const tweenc::Scene& scene, std::vector<Diagnostic>& problems, std::string& film)
      : scene_(scene), problems_(problems), film_(film) {}

  void frame(Time time, const tweenc::World& world) override {
    if (film_.size() > kMostBytes || time.seconds() > kMostSeconds) throw Enough();
    const std::vector<float> absent(scene_.columns.size(), NAN);
    for (std::size_t entity = 0; entity < scene_.entities.size(); ++entity) {
      const std::span<const float> values = world.isAlive(entity) ? world.values(entity) : absent;
      film_.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
    }
    length_ = time;
  }

  void event(const Event& event) override {
    if (events_.size() == kMostEvents) return;
    events_.push_back({{"time", event.time.seconds()}, {"name", event.name}, {"entity", event.entity}});
  }

  void problem(const Diagnostic& diagnostic) override { problems_.push_back(diagnostic); }

  [[nodiscard]] json describe(bool isWhole) const {
    json fields = json::array();
    for (const std::size_t field : scene_.columns) fields.push_back(scene_.fields[field].info.name);
    return {{"entities", scene_.entities}, {"fields", fields},         {"events", events_},
            {"length", length_.seconds()}, {"rate", kFramesPerSecond}, {"isWhole", isWhole}};
  }

 private:
  static constexpr std::size_t kMostBytes = std::size_t{64} << 20;
  static constexpr double kMostSeconds = 120;
  static constexpr std::size_t kMostEvents = 500;

  const tweenc::Scene& scene_;
  std::vector<Diagnostic>& problems_;
  std::string& film_;
  json events_ = json::array();
  Time length_;
};

}  // namespace

TWEEN_TOOL(build) {
  const Compilation compilation = compile(it.source(), it.optionsFor(it.path()));
  it.made.assign(compilation.bytes.begin(), compilation.bytes.end());
  return {{"diagnostics", describe(compilation.diagnostics)}, {"imports", compilation.imports}};
}

TWEEN_TOOL(header) {
  const Result<Program> program = Program::load(std::as_bytes(std::span(it.given)));
  if (!program) throw tweenc::Failure(program.error().message());
  return tweenc::cppHeader(*program, it.path());
}

TWEEN_TOOL(record) {
  tweenc::ParsedScene parsed = tweenc::parseScene(it.source(), it.path(), [&](const std::string& path) {
    const Result<std::string> source = it.read(path);
    if (!source) throw tweenc::Failure("cannot read " + path + ": " + source.error().message());
    Compilation compilation = compile(*source, it.optionsFor(path));
    tweenc::LoadedProgram loaded{.diagnostics = std::move(compilation.diagnostics), .imports = compilation.imports};
    if (!compilation.bytes.empty()) loaded.program = Program::load(compilation.bytes).value();
    return loaded;
  });
  json recording;
  if (parsed.scene) {
    Camera camera(*parsed.scene, parsed.diagnostics, it.made);
    try {
      // There is no clock here to seed handles from.
      tweenc::runScene(*parsed.scene, {.fps = kFramesPerSecond, .vm = {.handleSeed = 0}}, {&camera});
      recording = camera.describe(true);
    } catch (const Camera::Enough&) {
      recording = camera.describe(false);
    }
  }
  return {{"diagnostics", describe(parsed.diagnostics)}, {"imports", parsed.files}, {"recording", recording}};
}

TWEEN_TOOL(importModel) {
  const tweenc::gltf::Imported imported = tweenc::gltf::importClips(it.given, {}, {.isRig = true});
  return {{"source", imported.source}, {"warnings", imported.warnings}, {"map", json::parse(imported.map)}};
}

}  // namespace tween::studio
