#include "tween/compiler.hpp"

#include "check/checker.hpp"
#include "encode/module_writer.hpp"
#include "flatten/flatten.hpp"
#include "syntax/unicode.hpp"
#include "tween/diagnose.hpp"
#include "tween/text.hpp"

namespace tween {
namespace {

/// Flattening a file near its limits takes seconds. Nearly all errors are found sooner and far more cheaply, so a large
/// file is first only scheduled, and goes no further if it has any by then.
bool isWorthFlattening(const check::Model& model, syntax::Reporter& reporter) {
  constexpr std::uint64_t kManyTweens = 250'000;
  std::uint64_t tweens = 0;
  for (const std::uint32_t index : model.order) tweens += model.timelines[index].tweenCount;
  if (tweens <= kManyTweens) return true;
  std::vector<bool> failed(model.timelines.size(), true);
  for (const std::uint32_t index : model.order)
    failed[index] = !flatten::schedule(model, model.timelines[index], failed, reporter);
  return reporter.errorCount() == 0;
}

/// Gives the visible timelines, in the order of Model::order. It goes on after errors, so that one run finds them all.
std::vector<flatten::FlatTimeline> flattenAll(const check::Model& model, syntax::Reporter& reporter) {
  std::vector<flatten::FlatTimeline> flats;
  if (!isWorthFlattening(model, reporter)) return flats;
  flats.reserve(model.order.size());
  std::vector<bool> failed(model.timelines.size(), true);
  std::uint64_t budget = check::kMaxFileOperations;
  for (const std::uint32_t index : model.order) {
    const check::Timeline& source = model.timelines[index];
    std::optional<flatten::Schedule> schedule = flatten::schedule(model, source, failed, reporter);
    if (!schedule) continue;
    flatten::warnOfStandingStill(*schedule, model, reporter);
    std::optional<flatten::FlatTimeline> flat = flatten::flatten(std::move(*schedule), model, budget, reporter);
    failed[index] = !flat;
    if (!flat && budget == 0) break;
    if (flat && source.isVisible && reporter.errorCount() == 0) flats.push_back(std::move(*flat));
  }
  return flats;
}

/// `flats` is what flattenAll gave, without an error.
format::Module encodeAll(std::vector<flatten::FlatTimeline> flats, const check::Model& model) {
  encode::ModuleWriter writer(model);
  std::vector<format::Timeline> timelines(model.timelines.size());
  auto flat = flats.begin();
  for (const std::uint32_t index : model.order) {
    const check::Timeline& source = model.timelines[index];
    if (source.isVisible) timelines[index] = encode::encodeTimeline(std::move(*flat++), source, writer);
  }

  format::Module& module = writer.module();
  for (const auto& [name, value] : model.constants)
    module.namedConstants.push_back({std::string(name), writer.literal(value)});
  for (std::size_t i = 0; i < timelines.size(); ++i) {
    if (model.timelines[i].isVisible) module.timelines.push_back(std::move(timelines[i]));
  }
  return std::move(module);
}

}  // namespace

Compilation compile(std::string_view source, const CompileOptions& options) {
  syntax::Sources sources;
  syntax::Reporter reporter;
  Compilation result;
  // The syntax trees are the largest thing here, and are let go as soon as they have been checked.
  const check::Model model = [&] {
    check::Files files = check::load(source, options, sources, reporter);
    result.imports = std::move(files.imports);
    return check::check(files, sources, reporter);
  }();
  // Encoding finds no errors, so it waits until there can be no more, and a refusal does not pay for it.
  std::vector<flatten::FlatTimeline> flats = flattenAll(model, reporter);
  if (reporter.errorCount() == 0) result.bytes = format::encode(encodeAll(std::move(flats), model));
  result.diagnostics = reporter.diagnostics(sources);
  return result;
}

Compilation compileFile(const std::filesystem::path& path, const CompileOptions& options) {
  CompileOptions named = options;
  named.path = syntax::utf8FromPath(path);
  const Result<std::string> source = readSource(path);
  if (source) return compile(*source, named);
  return {
      .diagnostics = {errorAt({named.path}, 0, 0, std::string("cannot read this file: ") + source.error().message())}};
}

}  // namespace tween
