// The tools that work on source as it is being written.

#include <array>
#include <stdexcept>

#include "exchange.hpp"
#include "tween/sheet.hpp"
#include "tween/text.hpp"

namespace tween::studio {
namespace {

// In the order of editor::Style and of editor::SymbolKind.
constexpr std::array kStyles{"comment", "string", "number", "keyword", "type", "property", "timeline", "ease", "event"};
constexpr std::array kKinds{"import",    "component", "field",   "property", "constant", "ease",   "timeline",
                            "parameter", "event",     "channel", "function", "type",     "keyword"};

/// More would be neither quick to draw nor possible to read.
constexpr std::size_t kMostBars = 400;
constexpr std::size_t kMostSegments = 100;

std::string decoded(std::string_view bytes) {
  Result<std::string> text = decodeText(bytes);
  if (!text) throw std::runtime_error(text.error().message());
  return *std::move(text);
}

editor::Position positionOf(const Exchange& it) { return {it.request.at("line"), it.request.at("column")}; }

json describeSymbol(const editor::Symbol& symbol) {
  return {{"name", symbol.name},
          {"kind", kKinds.at(static_cast<std::size_t>(symbol.kind))},
          {"signature", symbol.signature},
          {"description", symbol.description}};
}

json describeBar(const editor::Bar& bar, const Offsets& offsets) {
  json segments = json::array();
  for (const editor::Segment& it : std::span(bar.segments).first(std::min(bar.segments.size(), kMostSegments))) {
    segments.push_back({{"begin", it.begin},
                        {"end", it.end},
                        {"time", offsets.describe(it.time)},
                        {"ease", offsets.describe(it.ease)}});
  }
  return {{"word", bar.word},
          {"name", bar.name},
          {"text", offsets.describe(bar.text)},
          {"begin", bar.begin},
          {"end", bar.end},
          {"rows", bar.rows},
          {"segments", segments},
          {"after", offsets.describe(bar.after)},
          {"length", offsets.describe(bar.length)},
          {"isSpring", bar.isSpring},
          {"isOverlay", bar.isOverlay}};
}

}  // namespace

TWEEN_TOOL(decode) { return decoded(it.given); }

TWEEN_TOOL(highlight) {
  const std::string text = decoded(it.source());
  const Offsets offsets(text);
  json marks = json::array();
  for (const editor::Highlight& found :
       editor::highlight(text, {offsets.byteAt(it.request.at("from")), offsets.byteAt(it.request.at("to"))})) {
    marks.push_back(offsets.describe(found.extent));
    marks.back()["style"] = kStyles.at(static_cast<std::size_t>(found.style));
  }
  return marks;
}

TWEEN_TOOL(complete) {
  json symbols = json::array();
  for (const editor::Symbol& symbol : editor::complete(it.source(), positionOf(it), it.optionsFor(it.path())))
    symbols.push_back(describeSymbol(symbol));
  return symbols;
}

TWEEN_TOOL(lookUp) {
  const std::optional<editor::Mention> mention = editor::lookUp(it.source(), positionOf(it), it.optionsFor(it.path()));
  return mention ? describeSymbol(mention->symbol) : json();
}

TWEEN_TOOL(format) {
  const std::optional<std::string> text = editor::format(it.source(), it.path()).text;
  return text ? json(*text) : json();
}

TWEEN_TOOL(sheet) {
  const std::optional<editor::Sheet> sheet =
      editor::layOut(it.source(), it.request.at("timeline").get<std::string>(),
                     it.request.at("arguments").get<editor::Arguments>(), it.optionsFor(it.path()));
  if (!sheet) return {};
  const Offsets offsets(sheet->text);
  json rows = json::array();
  json bars = json::array();
  for (const editor::Row& row : sheet->rows)
    rows.push_back({{"property", row.property}, {"entity", row.entity}, {"fields", row.fields}});
  for (const editor::Bar& bar : std::span(sheet->bars).first(std::min(sheet->bars.size(), kMostBars)))
    bars.push_back(describeBar(bar, offsets));
  return {{"file", sheet->file},
          {"text", sheet->text},
          {"rows", rows},
          {"bars", bars},
          {"statements", sheet->bars.size()},
          {"tweens", sheet->tweens}};
}

}  // namespace tween::studio
