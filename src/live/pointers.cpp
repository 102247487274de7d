#include "live/pointers.hpp"

#include "machine/history.hpp"
#include "machine/tree.hpp"
#include "memory/heap_pointers.hpp"
#include "saves/data/pasts.hpp"
#include "schedule/scheduler_data.hpp"

#include <costate/on_exit.hpp>

#include <algorithm>
#include <fcntl.h>
#include <span>
#include <unistd.h>
#include <unordered_set>
#include <vector>

namespace costate::detail::live {
namespace {

/// A stored callable begins with the address of its virtual functions.
bool is_made_by(const Module& module, const void* function) noexcept {
    return function && module.contains(read_word(static_cast<const std::byte*>(function)));
}

/// Adds the place of each word of `bytes` that points into the module.
void find_pointers(const Module& module, std::span<const std::byte> bytes,
                   std::vector<const void*>& places) {
    for (std::size_t at = 0; at + word_size <= bytes.size(); at += word_size) {
        if (module.contains(read_word(&bytes[at])))
            places.push_back(&bytes[at]);
    }
}

/// Reads memory that may not be there, and gives none if it is not.
std::vector<std::byte> peek(int memory, Address begin, std::size_t size) {
    constexpr Address lowest = 0x10000;
    if (begin < lowest || begin % word_size != 0)
        return {};
    std::vector<std::byte> bytes(size);
    const ::ssize_t count = ::pread(memory, bytes.data(), size, static_cast<::off_t>(begin));
    bytes.resize(static_cast<std::size_t>(std::max<::ssize_t>(count, 0)));
    return bytes;
}

/// Whether a word of `bytes` points into the module, or to an object whose virtual functions are
/// there.
bool leads_into(const Module& module, int memory, std::span<const std::byte> bytes) {
    for (std::size_t at = 0; at + word_size <= bytes.size(); at += word_size) {
        const Address word = read_word(&bytes[at]);
        const std::vector<std::byte> pointee = peek(memory, word, word_size);
        if (module.contains(word) ||
            (pointee.size() == word_size && is_made_by(module, pointee.data())))
            return true;
    }
    return false;
}

/// Searches the game and its vectors. A vector is known by its shape: a start, an end, and the end
/// of its capacity. The rest of the heap has too many words that are only left over.
bool is_in_game(std::span<const std::byte> game, const Module& module) {
    constexpr std::size_t largest_vector = std::size_t{1} << 20;
    const int memory = ::open("/proc/self/mem", O_RDONLY | O_CLOEXEC);
    const auto finish = on_exit([memory] { ::close(memory); });
    for (std::size_t at = 0; at + (3 * word_size) <= game.size(); at += word_size) {
        const Address begin = read_word(&game[at]);
        const Address size = read_word(&game[at + word_size]) - begin;
        const Address capacity = read_word(&game[at + (2 * word_size)]) - begin;
        if (size <= capacity && capacity <= largest_vector &&
            leads_into(module, memory, peek(memory, begin, size)))
            return true;
    }
    return leads_into(module, memory, game);
}

/// The blocks in which such a word is only left over: the tables of polls, and the frames of other
/// code, which the load has just made.
std::unordered_set<const void*> find_harmless_blocks(const SchedulerData& scheduler,
                                                     const Module& module) {
    std::unordered_set<const void*> blocks;
    const auto add = [&](const void* place) {
        if (scheduler.contains(place))
            blocks.insert(scheduler.block_at(place));
    };
    const auto add_frame = [&](Node& node) {
        if (!is_frame(node) || module.contains(number_of(static_cast<Frame&>(node).function)))
            return;
        const Frame& frame = static_cast<Frame&>(node);
        add(&frame);
        for (const KeepAlive* kept = frame.kept; kept; kept = kept->next)
            add(kept);
        if (!frame.recorded)
            return;
        const History& history = history_of(frame);
        add(history.tape.bytes().data());
        // Their padding may have the upper half of an address.
        if (const Pasts* pasts = pasts_of(history)) {
            add(pasts);
            add(pasts->stretches.begin());
            add(pasts->entries.begin());
            add(pasts->mentions.begin());
        }
    };
    for (const SlotPage* page : scheduler.slots.pages()) {
        if (!page)
            continue;
        for (const PollTable* table : page->tables)
            add(table ? table->groups().data() : nullptr);
    }
    scheduler.slots.find([&](const MachineData& machine) {
        for_each_root(machine, [&](Frame& root) { for_each_node(&root, add_frame); });
        return false;
    });
    return blocks;
}

// The arena of a scheduler that is saved has only zeroes in its free blocks.
bool is_in_arena(const SchedulerData& scheduler, const Module& module) {
    std::vector<const void*> places;
    {
        scheduler.expose();
        const auto finish = on_exit([&] { scheduler.guard(); });
        scheduler.for_each_part(
            [&](std::span<const std::byte> part) { find_pointers(module, part, places); });
    }
    if (places.empty())
        return false;
    const std::unordered_set<const void*> harmless = find_harmless_blocks(scheduler, module);
    return std::ranges::any_of(
        places, [&](const void* place) { return !harmless.contains(scheduler.block_at(place)); });
}

} // namespace

bool has_posts(const SchedulerData& scheduler, const Module& module) {
    return scheduler.hooks->posts.any_of(
        [&](const Posted& function) { return is_made_by(module, &function); });
}

bool is_needed_by_tick(const SchedulerData& scheduler, const Module& module) {
    return scheduler.hooks->faults.pending || has_posts(scheduler, module);
}

std::string_view find_holder(const SavesData& saves, const Module& module) {
    const SchedulerData& scheduler = *saves.scheduler;
    if (scheduler.hooks->observers.any_of(
            [&](const Observer& observer) { return is_made_by(module, &observer); }))
        return "an observer";
    if (is_made_by(module, scheduler.hooks->faults.on_error.get()))
        return "the error handler";
    if (is_in_game(saves.game->bytes(), module))
        return "a member of the game that is not among its fields";
    return is_in_arena(scheduler, module) ? "an object of the scheduler that no load makes anew"
                                          : "";
}

} // namespace costate::detail::live
