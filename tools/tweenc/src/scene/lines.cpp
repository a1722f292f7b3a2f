#include "scene/lines.hpp"

#include <algorithm>

namespace tweenc {

Lines splitLines(std::string_view text) {
  Lines lines;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    std::string& line = lines.texts.back();
    const std::string_view next = text.substr(i, 2);
    if (text[i] == '\n') {
      lines.texts.emplace_back();
      quoted = false;
    } else if (lines.openComment && next == "*/") {
      lines.openComment.reset();
      line += "  ";
      ++i;
    } else if (lines.openComment) {
      if ((text[i] & 0xC0) != 0x80) line += ' ';
    } else if (!quoted && next == "/*") {
      lines.openComment = {lines.texts.size() - 1, line.size()};
      line += "  ";
      ++i;
    } else if (!quoted && next == "//") {
      i = std::min(text.find('\n', i), text.size()) - 1;
    } else {
      quoted = quoted != (text[i] == '"');
      line += text[i];
    }
  }
  return lines;
}

}  // namespace tweenc
