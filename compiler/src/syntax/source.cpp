#include "syntax/source.hpp"

#include <algorithm>

#include "syntax/unicode.hpp"
#include "tween/diagnose.hpp"

namespace tween::syntax {

std::uint32_t Sources::add(std::string path, std::string text, std::uint32_t firstLine) {
  std::vector<std::uint32_t> lineStarts{0};
  for (std::size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1)) {
    lineStarts.push_back(static_cast<std::uint32_t>(at + 1));
  }
  files_.push_back({std::move(path), std::move(text), std::move(lineStarts), firstLine});
  return static_cast<std::uint32_t>(files_.size() - 1);
}

std::string_view Sources::text(Span span) const {
  return std::string_view(files_[span.file].text).substr(span.begin, span.end - span.begin);
}

std::uint32_t Sources::lineNumber(Span span) const {
  const SourceFile& file = files_[span.file];
  const auto next = std::upper_bound(file.lineStarts.begin(), file.lineStarts.end(), span.begin);
  return file.firstLine + static_cast<std::uint32_t>(next - file.lineStarts.begin() - 1);
}

SourceLocation Sources::locate(Span span) const {
  const SourceFile& file = files_[span.file];
  const std::uint32_t number = lineNumber(span);
  const std::size_t index = number - file.firstLine;
  const std::size_t begin = file.lineStarts[index];
  const std::size_t end = index + 1 < file.lineStarts.size() ? file.lineStarts[index + 1] - 1 : file.text.size();
  const SourceLine line{file.path, number, std::string_view(file.text).substr(begin, end - begin)};
  return errorAt(line, span.begin - begin, span.end - span.begin, {}).location;
}

void Reporter::error(Problem problem) {
  ++errorCount_;
  keep(Severity::kError, errors_, std::move(problem));
}

void Reporter::warning(Problem problem) { keep(Severity::kWarning, warnings_, std::move(problem)); }

void Reporter::keep(Severity severity, std::vector<Problem>& list, Problem problem) {
  const Span span = problem.span;
  if (list.size() > kMaxReported || !seen_.emplace(severity, span.file, span.begin, span.end).second) return;
  if (list.size() == kMaxReported) {
    const std::string kind = severity == Severity::kError ? "errors" : "warnings";
    problem = {span, "there are more than " + std::to_string(kMaxReported) + " " + kind + "; the rest are not shown"};
  }
  list.push_back(std::move(problem));
}

std::vector<Diagnostic> Reporter::diagnostics(const Sources& sources) const {
  std::vector<std::pair<const Problem*, Severity>> all;
  all.reserve(errors_.size() + warnings_.size());
  for (const Problem& problem : errors_) all.emplace_back(&problem, Severity::kError);
  for (const Problem& problem : warnings_) all.emplace_back(&problem, Severity::kWarning);
  std::stable_sort(all.begin(), all.end(), [](const auto& a, const auto& b) {
    return std::tie(a.first->span.file, a.first->span.begin) < std::tie(b.first->span.file, b.first->span.begin);
  });

  std::vector<Diagnostic> result;
  for (const auto& [problem, severity] : all) {
    result.push_back({severity, sources.locate(problem->span), problem->message, problem->fix, problem->replacement});
    for (const Problem::Note& note : problem->notes) {
      result.back().notes.push_back({sources.locate(note.span), note.message});
    }
  }
  return result;
}

std::string quote(std::string_view text) {
  constexpr std::size_t kMaxCharacters = 80;
  const std::size_t end = std::min(text.find('\n'), skipCharacters(text, 0, kMaxCharacters));
  std::string result = "'";
  result.append(text.substr(0, end)).append(end < text.size() ? "...'" : "'");
  return result;
}

Problem suggesting(Problem problem, std::optional<std::string_view> name) {
  if (name) {
    problem.fix = "did you mean " + quote(*name) + "?";
    problem.replacement = std::string(*name);
  }
  return problem;
}

}  // namespace tween::syntax
