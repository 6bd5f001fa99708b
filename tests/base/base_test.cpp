#include <gmock/gmock.h>

#include "base/bytes.h"
#include "base/cache.h"
#include "base/file.h"
#include "base/parallel.h"
#include "base/text.h"

namespace tracevic {
namespace {

TEST(Bytes, ReadsWhatWasWrittenAndRefusesEveryShorterRecord) {
  ByteWriter writer;
  writer.text("name");
  writer.array(std::vector<uint16_t>{1, 2});
  const auto read = [](std::string_view bytes) {
    ByteReader reader(bytes);
    EXPECT_EQ(reader.text(), "name");
    return reader.array<uint16_t>();
  };
  EXPECT_THAT(read(writer.bytes()), testing::ElementsAre(1, 2));
  for (size_t size = 0; size < writer.bytes().size(); ++size) {
    EXPECT_THROW(read(writer.bytes().substr(0, size)), DamagedData);
  }
}

TEST(Compress, NoticesDamage) {
  std::string frame = compress("some text, some text, some text");
  EXPECT_EQ(decompress(frame), "some text, some text, some text");
  frame[frame.size() / 2] ^= 1;
  EXPECT_THROW(decompress(frame), DamagedData);
}

TEST(Cache, ForgetsTheLeastRecentlyUsed) {
  struct Kilobyte {
    static size_t bytes() { return 1000; }
  };
  Cache<Kilobyte> cache(2500);
  for (const uint64_t key : {1, 2, 1, 3}) cache.get(key, [] { return Kilobyte{}; });
  EXPECT_TRUE(cache.find(1));
  EXPECT_FALSE(cache.find(2));
  EXPECT_TRUE(cache.find(3));
}

TEST(AtomicFile, KeepsTheOldFileUntilCommitted) {
  const std::filesystem::path path = testing::TempDir() + "atomic-" + std::to_string(getpid());
  write_file(path, "old");
  AtomicFile(path).write("new");
  EXPECT_EQ(read_file(path), "old");
  std::filesystem::remove(path);
  EXPECT_THROW(read_file(path), Error);
}

TEST(Parallel, AnOrderedLoopThatFailsDropsWhatWasWaitingItsTurn) {
  const auto held = std::make_shared<int>();
  const auto work = [&](size_t i) -> std::function<void()> {
    return [held, i] {
      if (i == 20) throw Error("stop");
    };
  };
  for (int round = 0; round < 50; ++round) EXPECT_THROW(ordered_parallel_for(100, work), Error);
  EXPECT_EQ(held.use_count(), 1);
}

TEST(Text, SplitsWithoutATrailingPiece) {
  EXPECT_THAT(split("a\n\nb\n", '\n'), testing::ElementsAre("a", "", "b"));
  EXPECT_EQ(trim(" \ta b\r\n"), "a b");
}

}  // namespace
}  // namespace tracevic
