#include "frontend/python/Syntax.h"
#include "frontend/python/edit/LimitEdit.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gpu_tidy::python {

static ArrayRef<json::Value> elementsOf(const json::Value *V) {
  const json::Array *Elements = V ? V->getAsArray() : nullptr;
  return Elements ? ArrayRef(Elements->data(), Elements->size())
                  : ArrayRef<json::Value>();
}

/// A node starts with a number, and a list never does.
Syntax::Syntax(const json::Value *V) {
  const ArrayRef All = elementsOf(V);
  if (All.empty() || All.front().kind() != json::Value::Number)
    return;
  Parts = All;
  Kind = Parts[KindName].getAsString().value_or("");
}

const json::Value *Syntax::find(StringRef Field) const {
  for (size_t I = FirstField; I < Parts.size(); I += 2)
    if (Parts[I].getAsString() == Field)
      return &Parts[I + 1];
  return nullptr;
}

uint32_t Syntax::offset(Position Which) const {
  return *this ? Parts[Which].getAsInteger().value_or(0) : 0;
}

bool Syntax::isNone() const {
  return is("Constant") && find("value")->getAsNull();
}

std::optional<StringRef> Syntax::string() const {
  return is("Constant") ? find("value")->getAsString() : std::nullopt;
}

std::optional<int64_t> Syntax::integer() const {
  if (is("UnaryOp") && text("op") == "USub")
    if (const std::optional<int64_t> Magnitude = (*this)["operand"].integer())
      return -*Magnitude;
  if (!is("Constant"))
    return std::nullopt;
  if (const std::optional<bool> Truth = find("value")->getAsBoolean())
    return *Truth;
  return find("value")->getAsInteger();
}

Syntax Syntax::argument(StringRef Keyword, size_t Position) const {
  for (const Syntax Given : list("keywords"))
    if (!Keyword.empty() && Given.text("arg") == Keyword)
      return Given["value"];
  const ArrayRef Positional = elementsOf(find("args"));
  return Syntax(Position < Positional.size() ? &Positional[Position] : nullptr);
}

SyntaxList Syntax::list(StringRef Field) const {
  return SyntaxList(
      map_range(elementsOf(find(Field)),
                [](const json::Value &Element) { return Syntax(&Element); }));
}

static StringRef textOf(const json::Value &V) {
  return V.getAsString().value_or("");
}

StringRef Syntax::text(StringRef Field) const {
  const json::Value *V = find(Field);
  return V ? textOf(*V) : "";
}

SmallVector<StringRef> Syntax::texts(StringRef Field) const {
  return SmallVector<StringRef>(map_range(elementsOf(find(Field)), textOf));
}

int64_t Syntax::number(StringRef Field) const {
  const json::Value *V = find(Field);
  return V ? V->getAsInteger().value_or(0) : 0;
}

void Syntax::walk(function_ref<bool(Syntax)> Visit) const {
  if (!*this || !Visit(*this))
    return;
  SmallVector<std::pair<uint32_t, Syntax>> Children;
  for (const json::Value &Field : Parts.drop_front(FirstField))
    for (const json::Value &Element :
         Syntax(&Field) ? ArrayRef(Field) : elementsOf(&Field))
      if (const Syntax Child{&Element})
        Children.emplace_back(Child.begin(), Child);
  stable_sort(Children, less_first());
  for (const Syntax Child : make_second_range(Children))
    Child.walk(Visit);
}

const json::Value &SourceFile::dump() const {
  if (!Read)
    Read = expectedToOptional(json::parse(Dump)).value_or(nullptr);
  return *Read;
}

ParsedFile::ParsedFile(const SourceFile &Source)
    : Source(Source), Dump(Source.dump()),
      Text(Source.Path, Syntax(&Dump).text("text"), !Source.Described) {}

const ParsedFile &Program::read(const SourceFile &Source) {
  for (const ParsedFile &Known : Files)
    if (&Known.Source == &Source)
      return Known;
  return Files.emplace_back(Source);
}

const ParsedFile &Program::model(StringRef Name) {
  return read(
      **find_if(Models, [&](const SourceFile *S) { return S->Path == Name; }));
}

const ParsedFile *Program::modelOf(StringRef Module) {
  const Model *Wanted = modelOfScope(SourceLanguage::Python, Module);
  for (const SourceFile *Each : Models)
    if (Each->Described == Wanted)
      return &read(*Each);
  return nullptr;
}

Expected<Edit> Program::render(const SetLimit &Remedy) {
  if (Remedy.Cleared && Remedy.Cleared.In != Remedy.Made.In)
    return createStringError("the properties are cleared in another file");
  return limitEdit(fileOf(*Remedy.Made.In), Remedy);
}

const ParsedFile &Program::fileOf(const SourceText &File) const {
  return *find_if(Files, [&](const ParsedFile &F) { return &F.Text == &File; });
}

std::vector<Comment> Program::commentsIn(const SourceText &File) {
  std::vector<Comment> Comments;
  for (const Syntax Found : Syntax(&fileOf(File).Dump).list("comments"))
    Comments.push_back({Found.begin(),
                        File.Text.substr(Found.begin()).split('\n').first,
                        static_cast<unsigned>(Found.number("last")),
                        Found.number("alone") != 0});
  return Comments;
}

static std::string qualifiedName(ArrayRef<Syntax> Nested) {
  return join(map_range(Nested, [](Syntax S) { return S.text("name"); }), ".");
}

std::string Program::functionAt(ir::Location Where) {
  const auto [Slot, IsNew] = Definitions.try_emplace(Where.In);
  auto &Known = Slot->second;
  if (IsNew) {
    SmallVector<Syntax> Open;
    const auto CloseBefore = [&](uint32_t Offset) {
      while (!Open.empty() && Open.back().end() <= Offset) {
        const uint32_t End = Open.pop_back_val().end();
        Known[End] = qualifiedName(Open);
      }
    };
    fileOf(*Where.In).tree().walk([&](Syntax S) {
      if (S.isFunction() || S.is("ClassDef")) {
        CloseBefore(S.begin());
        Open.push_back(S);
        Known[S.begin()] = qualifiedName(Open);
      }
      return true;
    });
    CloseBefore(~0U);
    Known.try_emplace(0);
  }
  return std::prev(Known.upper_bound(Where.Offset))->second;
}

} // namespace gpu_tidy::python
