// A libFuzzer target for `Saves::load`. Configure the preset `sanitize` with
// -DCOSTATE_BUILD_FUZZER=ON, then:
//   bin/load_fuzzer -max_total_time=300 -max_len=100000 -len_control=0
// It needs no corpus, since it makes saves of random programs to start from.

#include "damage.hpp"

#include <cstring>

using namespace random_game;

namespace {

Json parse(const std::uint8_t* data, std::size_t size) {
    return Json::from_cbor(data, data + size, true, false);
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are libFuzzer's.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
    Random random{seed};
    Json doc = parse(data, size);
    if (!doc.is_object() || !doc.contains("machines") || random.one_in(100)) {
        Play play{seed, {.has_marks = true}};
        play.saves().allow_restarts();
        play.run(2 + random.below(15));
        doc = play.save();
    } else {
        damage(doc, random);
    }
    const std::vector<std::uint8_t> bytes = Json::to_cbor(doc);
    if (bytes.size() > room)
        return size;
    std::memcpy(data, bytes.data(), bytes.size());
    return bytes.size();
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    Play play{2};
    play.run(2);
    if (size % 2 == 0)
        play.saves().allow_restarts();
    if (const char* rule = try_load(play, parse(data, size))) {
        std::fprintf(stderr, "broken: %s\n", rule);
        std::abort();
    }
    return 0;
}
// NOLINTEND(readability-identifier-naming)
