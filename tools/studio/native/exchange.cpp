#include "exchange.hpp"

#include <algorithm>

namespace tween::studio {

Result<std::string> Exchange::read(const std::string& file) const {
  const json& files = request.at("files");
  if (!files.contains(file)) return Error(ErrorCode::kNotFound, "the studio has no such file");
  return files.at(file).get<std::string>();
}

CompileOptions Exchange::optionsFor(const std::string& file) const {
  return {.path = file, .readImport = [this](const std::string& imported) { return read(imported); }};
}

void serve(web::Request& in, web::Reply& out, json (*answer)(Exchange&)) {
  try {
    Exchange exchange{json::parse(in.text()), in.text()};
    const json reply = answer(exchange);
    out.text(reply.dump(-1, ' ', false, json::error_handler_t::replace)).text(exchange.made);
  } catch (const std::bad_alloc&) {
    out.refuse(Error(ErrorCode::kLimit, "it needs more memory than a page can have"));
  } catch (const std::exception& error) {
    out.refuse(Error(ErrorCode::kInvalidData, error.what()));
  }
}

json describe(const std::vector<Diagnostic>& diagnostics) {
  json all = json::array();
  for (const Diagnostic& it : diagnostics) {
    all.push_back({{"severity", it.severity == Severity::kError ? "error" : "warning"},
                   {"file", it.location.file},
                   {"line", it.location.line},
                   {"column", it.location.column},
                   {"length", it.location.length},
                   {"message", it.message},
                   {"fix", it.fix},
                   {"replacement", it.replacement ? json(*it.replacement) : json()}});
  }
  return all;
}

Offsets::Offsets(std::string_view text) : units_{0} {
  units_.reserve(text.size() + 1);
  for (const unsigned char byte : text) units_.push_back(units_.back() + (byte >= 0xF0 ? 2 : byte >> 6 == 2 ? 0 : 1));
}

json Offsets::describe(editor::Extent extent) const {
  return extent.begin == extent.end ? json() : json{{"from", units_.at(extent.begin)}, {"to", units_.at(extent.end)}};
}

std::uint32_t Offsets::byteAt(std::uint32_t unit) const {
  return static_cast<std::uint32_t>(std::ranges::lower_bound(units_, unit) - units_.begin());
}

}  // namespace tween::studio
