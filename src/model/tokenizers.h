#pragma once

struct pcre2_real_code_8;

#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/matrix.h"

namespace tracevic::model {

/// The words and operators of a statement, in lower case: `maxLen >>= HTTPPort_2` gives max, len, >>=, http, port, 2.
/// Trained models depend on every detail of this.
std::vector<std::string> sub_tokens(std::string_view text);

/// RoBERTa's byte-level byte-pair encoding. Thread-safe.
class BytePairs {
 public:
  /// Takes the contents of vocab.json and merges.txt. Throws DamagedData unless they agree and all tokens are below
  /// `token_count`.
  BytePairs(std::string_view vocabulary, std::string_view merges, int token_count);

  /// At most `limit` tokens, the start and end marks among them. A mark that is spelled out in `text` is plain text.
  Index encode(std::string_view text, int limit) const;

 private:
  struct Merge {
    int rank;
    int token;
  };

  void encode_word(std::string_view word, Index& tokens) const;

  std::shared_ptr<pcre2_real_code_8> words_;
  Index byte_tokens_;
  std::unordered_map<uint64_t, Merge> merges_;
  int start_;
  int end_;
};

}  // namespace tracevic::model
