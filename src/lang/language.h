#pragma once

// This folder reads source text, and is the only one that knows any programming language. A file's path picks its row
// of the language table. With that row, lines.h cuts the text into tokens that can be compared, outline.h lists its
// definitions and imports, and code_graph.h gives the control and data flow of one function. All three rest on one
// lexer (lexer.h), which follows the row's rules. c/ holds the code that C's preprocessor makes necessary.
//
//   const Language& language = language_for("src/packet.c");
//   const Lines lines(text, language);                 // lines.is_code(3), lines.tokens(3)
//   for (const Definition& each : outline(text, language))
//     if (each.kind == Definition::Kind::kFunction) show(build_code_graph(text_of(each, text), language));

#include <cstdint>
#include <string_view>

namespace tracevic::lang {

struct FrontEnd;
struct Lexicon;

/// A row of the language table.
struct Language {
  /// The languages of a family share their lexical rules, and code moves between them. The index stores these numbers.
  enum class Family : uint8_t { kC, kUnknown, kJava, kPython, kGo, kRust, kJavaScript };

  std::string_view name;
  Family family;
  std::string_view suffixes;  ///< Separated by spaces.
  const Lexicon& lexicon;
  const FrontEnd* front_end;  ///< Null in the neutral row.

  bool is_known() const { return front_end != nullptr; }
};

/// A file in no known language gets the neutral row, which has tokens but no definitions.
const Language& language_for(std::string_view path);

/// What a file is for, judged by its path.
enum class FileKind {
  kSource,
  kOther,  ///< Perhaps code, in no known language: a `.y` or `.pl` file, a makefile.
  kTest,
  kGenerated,  ///< Also a lock file or a minified bundle.
  kDocument,   ///< Also a changelog, or a file that holds only a version.
};
FileKind kind_of(std::string_view path);

}  // namespace tracevic::lang
