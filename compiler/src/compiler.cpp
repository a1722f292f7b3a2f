#include "tween/compiler.hpp"

#include <deque>

#include "check/checker.hpp"
#include "encode/module_writer.hpp"
#include "encode/packer.hpp"
#include "flatten/flatten.hpp"
#include "syntax/unicode.hpp"
#include "tween/diagnose.hpp"
#include "tween/text.hpp"

namespace tween {
namespace {

/// Flattening a file near its limits takes seconds. Nearly all errors are found sooner and far more cheaply, so a large
/// file is first only scheduled, and goes no further if it has any by then.
bool isWorthFlattening(const check::Model& model, flatten::Schedule& schedule, syntax::Reporter& reporter) {
  constexpr std::uint64_t kManyTweens = 250'000;
  std::uint64_t tweens = 0;
  for (const std::uint32_t index : model.order) tweens += model.timelines[index].tweenCount;
  if (tweens <= kManyTweens) return true;
  std::vector<bool> failed(model.timelines.size(), true);
  for (const std::uint32_t index : model.order)
    failed[index] = !flatten::schedule(model, model.timelines[index], failed, schedule, reporter);
  return reporter.errorCount() == 0;
}

/// Finds the remaining errors, all in one run. Gives the visible timelines in the order of Model::order, but only as
/// many as fit in a fixed amount of memory, so that a refusal never pays for more output than that.
std::deque<flatten::FlatTimeline> flattenAll(const check::Model& model, syntax::Reporter& reporter) {
  constexpr std::size_t kKeptBytes = std::size_t{64} << 20;
  std::deque<flatten::FlatTimeline> flats;
  flatten::Schedule schedule;
  if (!isWorthFlattening(model, schedule, reporter)) return flats;
  std::vector<bool> failed(model.timelines.size(), true);
  flatten::Budget budget{.bytes = kKeptBytes};
  for (const std::uint32_t index : model.order) {
    const check::Timeline& source = model.timelines[index];
    const std::size_t errors = reporter.errorCount();
    if (errors != 0) budget.bytes = 0;
    if (!flatten::schedule(model, source, failed, schedule, reporter)) continue;
    flatten::warnOfStandingStill(schedule, model, reporter);
    std::optional<flatten::FlatTimeline> flat = flatten::flatten(schedule, model, budget, reporter);
    failed[index] = reporter.errorCount() != errors;
    if (failed[index] && budget.operations == 0) break;
    if (flat && source.isVisible) flats.push_back(std::move(*flat));
  }
  return flats;
}

/// Of a timeline that is known to have no errors.
flatten::FlatTimeline flattenAgain(const check::Timeline& source, const check::Model& model,
                                   const std::vector<bool>& noneFailed, flatten::Schedule& schedule) {
  syntax::Reporter unused;
  flatten::Budget budget;
  flatten::schedule(model, source, noneFailed, schedule, unused);
  return flatten::flatten(schedule, model, budget, unused).value();
}

/// `flats` is what flattenAll gave, without an error.
format::Module encodeAll(std::deque<flatten::FlatTimeline> flats, const check::Model& model) {
  encode::ModuleWriter writer(model);
  std::vector<format::Timeline> timelines(model.timelines.size());
  const std::vector<bool> noneFailed(model.timelines.size());
  flatten::Schedule schedule;
  for (const std::uint32_t index : model.order) {
    const check::Timeline& source = model.timelines[index];
    if (!source.isVisible) continue;
    if (flats.empty()) flats.push_back(flattenAgain(source, model, noneFailed, schedule));
    timelines[index] = encode::encodeTimeline(std::move(flats.front()), source, writer);
    flats.pop_front();
  }

  format::Module& module = writer.module();
  for (const auto& [name, value] : model.constants)
    module.namedConstants.push_back({std::string(name), writer.literal(value)});
  module.timelines.reserve(timelines.size());
  for (std::size_t i = 0; i < timelines.size(); ++i) {
    if (model.timelines[i].isVisible) module.timelines.push_back(std::move(timelines[i]));
  }
  return std::move(module);
}

}  // namespace

Compilation compile(std::string_view source, const CompileOptions& options) {
  if (!format::isFinite(options.tolerance) || options.tolerance < 0)
    return {.diagnostics = {errorAt({options.path}, 0, 0, "the tolerance must be a finite number, 0 or more")}};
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
  std::deque<flatten::FlatTimeline> flats = flattenAll(model, reporter);
  if (reporter.errorCount() == 0) {
    format::Module module = encodeAll(std::move(flats), model);
    const encode::Packer packer(module, options.tolerance);
    result.bytes = format::encode(module);
    result.worstError = packer.worstError();
  }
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
