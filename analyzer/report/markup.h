// HTML that is safe by construction: only a literal pattern can add tags, and all else is escaped on its way in.
#pragma once

#include <fmt/format.h>

#include <concepts>
#include <string>

namespace shapeproof {

struct Markup {
  std::string html{};

  Markup& operator+=(const Markup& more) {
    html += more.html;
    return *this;
  }
};

/// Fit for an element's content, and for an attribute in double quotes.
std::string as_html(std::string_view text);
inline std::string as_html(const Markup& markup) { return markup.html; }
inline std::string as_html(std::integral auto number) { return std::to_string(number); }

template <class>
using Escaped = std::string;

template <class... Parts>
Markup markup(fmt::format_string<Escaped<Parts>...> pattern, const Parts&... parts) {
  return {fmt::format(pattern, as_html(parts)...)};
}

}  // namespace shapeproof
