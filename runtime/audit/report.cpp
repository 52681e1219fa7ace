#include "report.hpp"

#include "driver.hpp"

#include <algorithm>
#include <tuple>

namespace gputest::audit {
namespace {

auto identity(leftover const& left)
{
  return std::tie(left.text, left.function, left.caller.library, left.caller.place,
                  left.caller.program_frames);
}

std::string line_for(leftover const& left, std::ptrdiff_t count)
{
  std::string line = left.text + ": ";
  std::string_view const function = plain_name(left.function);
  line += function.substr(function.find_first_not_of('_'));
  if (count > 1) { line += ", " + std::to_string(count) + " times,"; }
  if (!left.caller.library.empty()) { line += " in " + left.caller.library; }
  std::string const place = place_of(left.caller);
  if (!place.empty() && place != left.caller.library) { line += " at " + place; }
  if (line.back() == ',') { line.pop_back(); }
  return line.append(" [").append(name_of(left.fault)).append("]");
}

}  // namespace

std::string describe(std::vector<leftover> const& leftovers)
{
  std::string text;
  for (auto each = leftovers.begin(); each != leftovers.end(); ++each) {
    auto const same = [&](leftover const& other) { return identity(other) == identity(*each); };
    if (each->text.empty() || std::any_of(leftovers.begin(), each, same)) { continue; }
    text +=
        (text.empty() ? "" : "\n") + line_for(*each, std::count_if(each, leftovers.end(), same));
  }
  return text;
}

}  // namespace gputest::audit
