#include "tween/compiler.hpp"

#include "check/checker.hpp"
#include "encode/module_writer.hpp"
#include "flatten/flatten.hpp"
#include "syntax/unicode.hpp"
#include "tween/diagnose.hpp"
#include "tween/text.hpp"

namespace tween {
namespace {

/// Flattens every timeline that the checker has let through, even after errors, so that one run finds them all.
format::Module lower(const check::Model& model, syntax::Reporter& reporter) {
  encode::ModuleWriter writer(model);
  std::vector<format::Timeline> timelines(model.timelines.size());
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
    if (flat && source.isVisible && reporter.errorCount() == 0)
      timelines[index] = encode::encodeTimeline(std::move(*flat), source, writer);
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
  const format::Module module = lower(model, reporter);
  if (reporter.errorCount() == 0) result.bytes = format::encode(module);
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
