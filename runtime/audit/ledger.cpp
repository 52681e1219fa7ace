#include "ledger.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace gputest::audit {

void ledger::begin_test()
{
  ++test_;
  borrowed_.clear();
  settings_found_.clear();
}

/// A library may keep what it makes during the first test that goes that way through it.
bool ledger::is_first_use(leftover const& left)
{
  if (left.caller.library.empty()) { return false; }
  return first_uses_.try_emplace(left.caller.site + left.text, test_).first->second == test_;
}

void ledger::acquire(key name, holding taken)
{
  taken.test = test_;
  // No library means to keep an open capture, or an error that others will find.
  auto const kind = std::get<resource>(name);
  bool const keepable = kind != resource::capture &&
                        (kind != resource::last_error || !taken.left.caller.shared_runtime);
  if (keepable && is_first_use(taken.left) && taken.by == holder::test) {
    taken.by = holder::library;
  }
  if (auto const owed = borrowed_.find(name); owed != borrowed_.end()) {
    borrowed_.erase(owed);
    taken.by = holder::suite;
  }
  held_.emplace(name, std::move(taken));
}

std::multimap<key, holding>::iterator ledger::end(std::multimap<key, holding>::iterator entry)
{
  auto const& [name, ended] = *entry;
  // The others are named by handles, which the driver gives out again for new objects.
  auto const kind = std::get<resource>(name);
  bool const comes_back = kind == resource::primary_reference || kind == resource::peer_link ||
                          kind == resource::registration;
  if (comes_back && (ended.test != test_ || ended.by != holder::test)) { borrowed_.insert(name); }
  return held_.erase(entry);
}

void ledger::release(key name)
{
  auto const [first, last] = held_.equal_range(name);
  if (first != last) { end(std::prev(last)); }
}

void ledger::end_context(CUcontext context)
{
  for (auto entry = held_.begin(); entry != held_.end();) {
    entry = entry->second.ends_with.count(context) != 0 ? end(entry) : std::next(entry);
  }
}

void ledger::set(key name, std::uint64_t value, std::uint64_t by_default, holding changed,
                 std::function<void(std::uint64_t)> const& restore)
{
  std::uint64_t& current = settings_.try_emplace(name, by_default).first->second;
  std::uint64_t& found = settings_found_.try_emplace(name, current).first->second;
  if (changed.by == holder::suite) { found = value; }
  current = value;
  release(name);
  if (value == found || value == by_default) { return; }
  changed.left.undo = [restore, found] { restore(found); };
  acquire(name, std::move(changed));
}

void ledger::unset(resource kind, std::uint64_t value)
{
  for (auto entry = settings_.begin(); entry != settings_.end();) {
    bool const matches = std::get<resource>(entry->first) == kind && entry->second == value;
    if (matches) { release(entry->first); }
    entry = matches ? settings_.erase(entry) : std::next(entry);
  }
}

std::vector<holding> ledger::taken_in_test() const
{
  std::vector<holding> taken;
  for (auto const& [name, each] : held_) {
    if (each.test == test_) { taken.push_back(each); }
  }
  return taken;
}

bool ledger::newly_kept(key name) const
{
  auto const [first, last] = held_.equal_range(name);
  return std::any_of(first, last, [this](auto const& entry) {
    return entry.second.test == test_ && entry.second.by != holder::test;
  });
}

}  // namespace gputest::audit
