#include "frontend/python/edit/LimitEdit.h"
#include "frontend/python/Names.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gpu_tidy::python {

namespace {

class LimitEditor {
public:
  LimitEditor(const ParsedFile &File, uint32_t Offset, std::string Cap);
  Expected<Edit> edit() const;
  bool knowsCap() const;

private:
  Expected<Edit> replace(uint32_t Begin, uint32_t End, const Twine &New) const;
  Expected<Edit> replaceZero(Syntax Value) const;
  Expected<Edit> addKeyword(Syntax Call, StringRef Field) const;
  Expected<Edit> addKey(Syntax Dict) const;
  Expected<Edit> addStatement(Syntax Assignment, StringRef Field) const;
  Expected<Edit> editCall(Syntax Call) const;

  const ParsedFile &File;
  const uint32_t Offset;
  const std::string Cap;
  /// The nodes around Offset, the outermost first.
  SyntaxList Around;
};

} // namespace

static Error noPlace() {
  return createStringError("there is no one safe place to set the cap");
}

static bool isCapField(StringRef Name) {
  return modelFieldName(Name) == "maxSize";
}

LimitEditor::LimitEditor(const ParsedFile &File, uint32_t Offset,
                         std::string Cap)
    : File(File), Offset(Offset), Cap(std::move(Cap)) {
  File.tree().walk([&](Syntax S) {
    if (S.begin() <= Offset && Offset < S.end())
      Around.push_back(S);
    return true;
  });
}

/// Whether the cap is a number, or the module has bound its name by then.
bool LimitEditor::knowsCap() const {
  const auto Binds = [&](Syntax S) {
    return S.text("id") == Cap || S.text("asname") == Cap ||
           (S.text("name") == Cap && S.text("asname").empty());
  };
  return isDigit(Cap.front()) ||
         any_of(File.tree().list("body"), [&](Syntax S) {
           return S.end() <= Offset &&
                  (any_of(S.list("targets"), Binds) ||
                   any_of(S.list("names"), Binds) ||
                   (S.is("AnnAssign") && S["value"] && Binds(S["target"])));
         });
}

Expected<Edit> LimitEditor::replace(uint32_t Begin, uint32_t End,
                                    const Twine &New) const {
  if (Syntax(&File.Dump).number("recoded") != 0 &&
      !isASCII(File.Text.line(File.Text.lineOf(Begin))))
    return createStringError("the line is not in UTF-8");
  return Edit{File.at(Begin), End - Begin, New.str()};
}

Expected<Edit> LimitEditor::replaceZero(Syntax Value) const {
  if (!Value.is("Constant") || Value.integer() != 0)
    return createStringError("the cap of 0 is not written out here");
  return replace(Value.begin(), Value.end(), Cap);
}

/// The position of the last character of \p Whole, or of the item that ends
/// last, past any brackets that close around that.
static uint32_t endOfItems(StringRef Text, Syntax Whole,
                           ArrayRef<Syntax> Items) {
  uint32_t End = 0;
  for (const Syntax Item : Items)
    End = std::max(End, Item.end());
  for (uint32_t At = End; End != 0 && At + 1 < Whole.end(); ++At)
    if (Text[At] == '#')
      At = Text.find('\n', At);
    else if (Text[At] == ')')
      End = At + 1;
  return End != 0 ? End : Whole.end() - 1;
}

Expected<Edit> LimitEditor::addKeyword(Syntax Call, StringRef Field) const {
  if (const Syntax Given = Call.argument(Field, 1))
    return replaceZero(Given);
  SyntaxList Items = Call.list("args");
  Items.append(Call.list("keywords"));
  if (any_of(Items, [](Syntax S) {
        return S.is("Starred", "GeneratorExp") ||
               (S.is("keyword") && S.text("arg").empty());
      }))
    return noPlace();
  const uint32_t At = endOfItems(File.text(), Call, Items);
  return replace(At, At, (Items.empty() ? "" : ", ") + Field + "=" + Cap);
}

Expected<Edit> LimitEditor::addKey(Syntax Dict) const {
  const SyntaxList Values = Dict.list("values");
  for (const auto &[Key, Value] : zip(Dict.list("keys"), Values)) {
    const std::optional<StringRef> Name = Key.string();
    if (!Name)
      return noPlace();
    if (isCapField(*Name))
      return replaceZero(Value);
  }
  const uint32_t At = endOfItems(File.text(), Dict, Values);
  return replace(At, At,
                 Twine(Values.empty() ? "" : ", ") + "\"max_size\": " + Cap);
}

Expected<Edit> LimitEditor::addStatement(Syntax Assignment,
                                         StringRef Field) const {
  const SyntaxList Targets = Assignment.list("targets");
  const Syntax Target = Targets.empty() ? Assignment["target"] : Targets[0];
  const StringRef Text = File.text();
  const StringRef Indent =
      Text.slice(File.Text.startOf(File.Text.lineOf(Assignment.begin())),
                 Assignment.begin());
  const StringRef Trailer = Text.substr(Assignment.end()).split('\n').first;
  const bool IsPlain = Target.is("Name") ||
                       (Target.is("Attribute") && Target["value"].is("Name"));
  if (!IsPlain || !Indent.trim().empty() ||
      !Trailer.split('#').first.trim().empty())
    return noPlace();
  // It goes after the last character, since an edit lies within its line.
  const uint32_t End = Assignment.end() + Trailer.size();
  return replace(End - 1, End,
                 Text.slice(End - 1, End) + Syntax(&File.Dump).text("newline") +
                     Indent + Text.slice(Target.begin(), Target.end()) + "." +
                     Field + " = " + Cap);
}

Expected<Edit> LimitEditor::editCall(Syntax Call) const {
  StringRef Type = Call["func"].lastName();
  File.tree().walk([&](Syntax S) {
    if (S.is("alias") && S.text("asname") == Call["func"].text("id") &&
        Call["func"].is("Name"))
      Type = S.text("name");
    return true;
  });
  if (isPoolOptions(Type) || (Type == "dict" && Call.argument("max_size")))
    return addKeyword(Call, "max_size");
  if (isPoolProperties(Type)) {
    for (const Syntax Given : Call.list("keywords"))
      if (isCapField(Given.text("arg")))
        return replaceZero(Given["value"]);
    for (const Syntax S : Around)
      if (S.is("Assign", "AnnAssign") &&
          S["value"].identity() == Call.identity())
        return addStatement(S, Type.starts_with_insensitive("cu") ? "maxSize"
                                                                  : "max_size");
    return noPlace();
  }
  const Syntax Options =
      Call.argument("options", Type == "DeviceMemoryResource" ? 1 : 0);
  if (isPoolName(Type) && Options.is("Dict"))
    return addKey(Options);
  if (isPoolName(Type) && Options["func"].text("id") == "dict" &&
      Options.list("args").empty())
    return addKeyword(Options, "max_size");
  return noPlace();
}

Expected<Edit> LimitEditor::edit() const {
  for (const Syntax S : reverse(Around)) {
    if (S.begin() != Offset)
      continue;
    if (S.is("Call"))
      return editCall(S);
    if (S.is("Dict"))
      return addKey(S);
    if (const SyntaxList Targets = S.list("targets");
        Targets.size() == 1 && isCapField(Targets.front().text("attr")))
      return replaceZero(S["value"]);
  }
  return noPlace();
}

Expected<Edit> limitEdit(const ParsedFile &File, const SetLimit &Remedy) {
  const auto [Count, Shift] = Remedy.Value.split("ULL");
  const LimitEditor Editor(
      File, (Remedy.Cleared ? Remedy.Cleared : Remedy.Made).Offset,
      isDigit(Count.front()) ? (Count + Shift).str() : Remedy.Value.str());
  if (!Editor.knowsCap())
    return createStringError("'" + Remedy.Value + "' is not defined here");
  return Editor.edit();
}

} // namespace gpu_tidy::python
