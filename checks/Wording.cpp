#include "checks/Wording.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gpu_tidy {

std::string named(StringRef Noun, StringRef Name) {
  return Name.empty() ? Noun.str() : (Noun + " '" + Name + "'").str();
}

std::string describe(const PlaceName &Place) {
  switch (Place.Is) {
  case PlaceName::Ordinal:
    return "device " + itostr(Place.Number);
  case PlaceName::DeviceIn:
    return named("device", Place.Variable);
  case PlaceName::OtherDevice:
    return "another device";
  case PlaceName::ContextIn:
    return named("context", Place.Variable);
  case PlaceName::CreatedContext:
    return "a created context";
  case PlaceName::OtherContext:
    return "another context";
  case PlaceName::OtherProcess:
    return "another process";
  }
  llvm_unreachable("unknown kind of place");
}

StringRef spelled(StringRef Name, ir::Location From) {
  if (!From || Name.empty())
    return Name;
  const StringRef Text = From.In->Text;
  StringRef Found = Name;
  bool IsFirst = true;
  forEachWord(
      Text.slice(From.Offset, std::max<size_t>(From.StatementEnd,
                                               From.Offset + Name.size())),
      [&](StringRef Word) {
        if (Word != Name || !std::exchange(IsFirst, false))
          return;
        const size_t Begin = Word.data() - Text.data();
        size_t End = Begin + Word.size();
        while (Text.substr(End).starts_with("[")) {
          const size_t Closing = Text.find_first_of("[]\n", End + 1);
          if (Closing == StringRef::npos || Text[Closing] != ']')
            break;
          End = Closing + 1;
        }
        Found = Text.slice(Begin, End);
      });
  return Found;
}

StringRef subscriptAt(ir::Location Where) {
  const StringRef Name = Where ? StringRef(Where.In->Text)
                                     .substr(Where.Offset)
                                     .take_while(isWordCharacter)
                               : "";
  const StringRef Whole = spelled(Name, Where);
  return Whole == Name ? "" : Whole;
}

std::string describeMemory(const Access &Used, const Site &At) {
  return named("memory", Used.Name.empty() ? Used.Memory->Name
                                           : spelled(Used.Name, At.At->Where));
}

std::string nameOfStream(const PendingUse &Write) {
  const StreamName &Created = Write.On->Name;
  if (Created.Is != StreamName::Other)
    return Created.Is == StreamName::Legacy ? "the default stream"
                                            : "the per-thread stream";
  // A helper's parameter means nothing to its caller.
  const ir::Node *Given = Write.StreamArgument;
  if (Given && !Given->Name.empty() &&
      (Created.Variable.empty() || Created.Variable == Given->Name))
    return named("stream", spelled(Given->Name, Given->Where));
  return Created.Variable.empty() ? "" : named("stream", Created.Variable);
}

std::string describeStream(const PendingUse &Write) {
  const std::string Name = nameOfStream(Write);
  return Name.empty() ? "that work's stream" : Name;
}

std::string describeWait(const PendingUse &Write) {
  const PlaceName &Place = Write.On->Home->Name;
  const bool IsNamed = is_contained(
      {PlaceName::Ordinal, PlaceName::DeviceIn, PlaceName::ContextIn},
      Place.Is);
  if (!IsNamed)
    return describeStream(Write);
  return Write.On->Name.Is == StreamName::Other
             ? describeStream(Write) + " or " + describe(Place)
             : describe(Place);
}

} // namespace gpu_tidy
