#include "releases/digests.h"

#include "base/hash.h"

namespace tracevic::releases {

std::shared_ptr<const flaw::Code> Digests::code(const git::ObjectId& blob) {
  return code_.get(blob.hash(), [&] {
    const git::BlobPtr text = history_.repository().blob(blob);
    return flaw::Code(text && !git::is_binary(*text) ? std::string_view(*text) : "");
  });
}

std::shared_ptr<const change::Patch> Digests::patch(std::span<const history::DeltaKey> changes) {
  uint64_t key = 0;
  for (const history::DeltaKey& change : changes) key = hash_mix(key, change.hash());
  return patches_.get(key, [&] {
    change::Patch patch;
    for (const history::DeltaPtr& delta : history_.deltas(changes)) patch.add(*delta);
    return patch;
  });
}

}  // namespace tracevic::releases
