#include "analysis/gpu/Ordering.h"

namespace gpu_tidy {

static constexpr Ordering::Timeline NoDevice = ~0U;

Ordering::Timeline Ordering::addStream(Timeline Device, bool Blocking) {
  Lines.push_back({Device, Blocking});
  return static_cast<Timeline>(Lines.size() - 1);
}

Ordering::Timeline Ordering::addDevice() {
  return addStream(static_cast<Timeline>(Lines.size()), /*Blocking=*/true);
}

Ordering::Timeline Ordering::addEvent() {
  return addStream(NoDevice, /*Blocking=*/false);
}

template <typename Predicate>
Guard Ordering::behindAny(const Progress &U, Predicate Is) {
  Guard Result;
  for (const auto &[Other, When] : U.Behind)
    if (Is(Other))
      Result |= When;
  return Result & P.Current;
}

template <typename Predicate>
void Ordering::join(Timeline Stream, Predicate Is) {
  for (const UseId Id : Unfinished) {
    const auto IsOther = [&](Timeline T) { return T != Stream && Is(T); };
    if (const Guard When = behindAny(Uses[Id], IsOther)) {
      Uses[Id].Behind[Stream] |= When;
      Awaited.push_back(Id);
    }
  }
}

template <typename Predicate> void Ordering::drain(Predicate Is) {
  for (const UseId Id : Unfinished) {
    if (const Guard When = behindAny(Uses[Id], Is)) {
      if (OnlyExcuses)
        Uses[Id].Excused |= When;
      else
        Uses[Id].Pending -= When;
      Awaited.push_back(Id);
    }
  }
  std::erase_if(Unfinished, [&](UseId Id) { return !Uses[Id].Pending; });
}

void Ordering::enqueue(Timeline Stream) {
  assert(Lines[Stream].Device != NoDevice && "an event takes no work");
  const Line &Own = Lines[Stream];
  const size_t Explicit = Awaited.size();
  if (Stream == Own.Device)
    join(Stream, [&](Timeline T) {
      return Lines[T].Device == Stream && Lines[T].Blocking;
    });
  else if (Own.Blocking)
    join(Stream, [&](Timeline T) { return T == Own.Device; });
  // The program has not asked for these waits.
  Awaited.resize(Explicit);
}

Ordering::UseId Ordering::use(Timeline Stream, Guard Valid) {
  enqueue(Stream);
  Unfinished.push_back(useCount());
  Progress &U = Uses.emplace_back();
  U.Pending = P.Current & Valid;
  U.Behind[Stream] = Guard::always();
  return Unfinished.back();
}

void Ordering::record(Timeline Event, Timeline Stream) {
  enqueue(Stream);
  for (const UseId Id : Unfinished) {
    auto &Behind = Uses[Id].Behind;
    const Guard When = (Behind.lookup(Event) - P.Current) |
                       (Behind.lookup(Stream) & P.Current);
    if (When)
      Behind[Event] = When;
    else
      Behind.erase(Event);
  }
}

void Ordering::wait(Timeline Stream, Timeline Other) {
  join(Stream, [&](Timeline T) { return T == Other; });
}

void Ordering::waitForDevice(Timeline Stream, Timeline Device) {
  join(Stream, [&](Timeline T) { return Lines[T].Device == Device; });
}

void Ordering::synchronise(Timeline StreamOrEvent) {
  if (Lines[StreamOrEvent].Device == StreamOrEvent)
    enqueue(StreamOrEvent);
  drain([&](Timeline T) { return T == StreamOrEvent; });
}

void Ordering::synchroniseDevice(Timeline Device) {
  drain([&](Timeline T) { return Lines[T].Device == Device; });
}

bool Ordering::finish(UseId Use) {
  Guard &Pending = Uses[Use].Pending;
  const Guard Before = std::exchange(Pending, Pending - P.Current);
  if (!Pending)
    std::erase(Unfinished, Use);
  return Pending != Before;
}

bool Ordering::finishFirst(UseId Count) {
  bool IsNews = false;
  for (const UseId Id : unfinished()) {
    if (Id < Count && finish(Id)) {
      IsNews = true;
      Awaited.push_back(Id);
    }
  }
  return IsNews;
}

Guard Ordering::unordered(UseId Use, Timeline Stream) const {
  return pending(Use) - Uses[Use].Behind.lookup(Stream);
}

Guard Ordering::racing(UseId Use, Timeline Stream) const {
  return Uses[Use].Pending - Uses[Use].Landed - Uses[Use].Behind.lookup(Stream);
}

} // namespace gpu_tidy
