#include "releases/digests.h"

#include "base/hash.h"

namespace tracevic {

std::shared_ptr<const Code> Digests::code(const ObjectId& blob) {
  return code_.get(blob.hash(), [&] {
    const BlobPtr text = history_.repository().blob(blob);
    return Code(text && !is_binary(*text) ? std::string_view(*text) : "");
  });
}

std::shared_ptr<const Patch> Digests::patch(std::span<const DeltaKey> changes) {
  uint64_t key = 0;
  for (const DeltaKey& change : changes) key = hash_mix(key, change.hash());
  return patches_.get(key, [&] {
    Patch patch;
    for (const DeltaPtr& delta : history_.deltas(changes)) patch.add(*delta);
    return patch;
  });
}

}  // namespace tracevic
