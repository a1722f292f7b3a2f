// What `tween-vm` has and `tween-vm/runtime` lacks.

#include <map>
#include <string>

#include "tween/compiler.hpp"
#include "wire.hpp"

namespace tween::web {

TWEEN_EXPORT(compile) {
  const std::string_view source = in.text();
  CompileOptions options{.path = std::string(in.text()), .tolerance = in.number()};
  std::map<std::string_view, std::string_view> files;
  for (std::uint32_t left = in.whole(); left > 0; --left) {
    const std::string_view path = in.text();
    files[path] = in.text();
  }
  options.readImport = [&](const std::string& path) -> Result<std::string> {
    const auto found = files.find(path);
    if (found == files.end()) return Error(ErrorCode::kNotFound, "it is not among the `files` given to compile");
    return std::string(found->second);
  };

  const Compilation compilation = compile(source, options);
  out.bytes(compilation.bytes).list(compilation.diagnostics, [&](const Diagnostic& it) {
    out.number(it.severity == Severity::kError).text(it.location.file);
    out.number(it.location.line).number(it.location.column).number(it.location.length);
    out.text(it.message).text(it.fix).text(render(it));
  });
}

}  // namespace tween::web
