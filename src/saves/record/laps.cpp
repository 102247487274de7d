#include "saves/record/laps.hpp"

#include "machine/lifetimes.hpp"
#include "saves/data/pasts.hpp"
#include "saves/hash.hpp"
#include "saves/record/heap_words.hpp"
#include "saves/record/history_reader.hpp"
#include "saves/record/wait_shape.hpp"

#include <algorithm>
#include <cstring>
#include <initializer_list>

namespace costate::detail {
namespace {

static_assert(static_cast<int>(Progress::done) % 2 == 1 &&
                  static_cast<int>(Progress::spent) % 2 == 1,
              "see Node::progress");

struct Arrival {
    std::uint64_t lap;
    /// Just before the wait's result.
    TapeMark mark;
};

Arrival arrival_at(const History& history, std::size_t index) noexcept {
    return TapeReader{history.arrivals, index * sizeof(Arrival)}.take<Arrival>();
}

std::size_t count_arrivals(const History& history) noexcept {
    return history.arrivals.size() / sizeof(Arrival);
}

const void* as_address(std::uintptr_t word) noexcept {
    return reinterpret_cast<const void*>(word); // NOLINT(performance-no-int-to-ptr)
}

/// What a replay takes from the earlier wait to give the later one's result.
std::uint64_t hash_of_wait(const Wait& wait) noexcept {
    std::uint64_t hash = mixed(static_cast<std::uint64_t>(wait.wait_kind), parts_of(wait).size());
    if (wait.wait_kind == WaitKind::acquire)
        hash = mixed(hash, reinterpret_cast<std::uintptr_t>(type_of(wait).source(wait)));
    for (const Wait* part : parts_of(wait))
        hash = mixed(hash, hash_of_wait(*part));
    return hash;
}

/// Whether it points to the code or the constants of the module that the frame's function is in. No
/// heap is between two such places, or in the same small page as one.
bool is_in_own_module(std::uintptr_t word, Frame& frame) noexcept {
    constexpr std::uintptr_t page = 4096;
    const auto page_of = [](const char* text) {
        return reinterpret_cast<std::uintptr_t>(text) / page;
    };
    const auto [first, last] =
        std::minmax({code_address_of(frame) / page, page_of(frame.function),
                     page_of(frame.source.function_name()), page_of(frame.source.file_name())});
    return first <= word / page && word / page <= last;
}

bool is_borrowed(const void* address, const Frame& frame) noexcept {
    std::size_t index = 0;
    return std::ranges::any_of(borrowed_by(frame), [&](const volatile void* object) {
        return lies_in(address, {object, frame.borrows->sizes[index++]});
    });
}

/// Whether it is in the library's own part of the wait, which never points to the game's heap.
bool is_in_wait(std::uintptr_t word, const Wait& wait) noexcept {
    const auto* bytes = reinterpret_cast<const std::byte*>(&wait);
    const WaitType& type = type_of(wait);
    const Referent captures =
        type.poll ? Referent{type.poll(wait).closure, sizeof(Poll::closure)} : Referent{};
    for (std::size_t at = 0; is_leaf(wait) && at + sizeof word <= type.size; at += sizeof word) {
        if (!lies_in(bytes + at, captures) && std::memcmp(bytes + at, &word, sizeof word) == 0)
            return true;
    }
    return std::ranges::any_of(parts_of(wait),
                               [word](const Wait* part) { return is_in_wait(word, *part); });
}

/// A wait that was moved into a `race` leaves a copy in the frame, with the address of the code
/// that calls its function. That stays there during the loop's other waits, so it is remembered.
bool is_left_by_wait(SavesData& saves, const Frame& frame, std::uintptr_t word) {
    if (is_in_wait(word, static_cast<const Wait&>(*frame.child)))
        saves.left_by_waits.insert(word);
    return saves.left_by_waits.contains(word);
}

/// What is on the heap may have changed though the frame has not. An owner of it has a word that
/// points there, so each word that could has to be explained in another way.
bool may_own_heap(SavesData& saves, Frame& frame, const PlainLocals& locals) {
    // It looks at every word, since each wait explains only its own.
    const auto unexplained = std::ranges::count_if(locals.words(), [&](std::uintptr_t word) {
        const void* address = as_address(word);
        return looks_like_heap_block(word, &saves) && !lies_in(address, storage_of(frame)) &&
               !is_borrowed(address, frame) && !saves.scheduler->contains(address) &&
               !is_in_own_module(word, frame) && !saves.catalogue.has_code_at(word) &&
               !(saves.game && saves.game->contains(address)) &&
               !is_left_by_wait(saves, frame, word) && may_be_mapped(word);
    });
    return unexplained > 0;
}

/// Whether the frame may hold something that it has made or taken a hold on since `mark`. That may
/// have the address of an earlier one.
bool holds_new_object(const SchedulerData& scheduler, const History& history, const TapeMark& mark,
                      const PlainLocals& locals) {
    if (history.has_unnoted_objects)
        return true;
    const MachineData* machine = scheduler.current_machine();
    const bool holds_groups = machine && machine->extras && machine->extras->taken_holds;
    for (TapeReader tape{history.tape, mark.offset}; !tape.at_end();) {
        const EntryHeader entry = take_entry(tape);
        const auto* answer = std::get_if<AnswerHeader>(&entry);
        if (!answer || (answer->query != Query::made && answer->query != Query::target))
            continue;
        const auto word = reinterpret_cast<std::uintptr_t>(answer->address);
        if (word != 0 ? std::ranges::count(locals.words(), word) > 0
                      : answer->serial != 0 && holds_groups)
            return true;
    }
    return false;
}

} // namespace

void cut_history(History& history, const TapeMark& mark) noexcept {
    history.tape.cut_to(mark.offset);
    history.last_checkpoint = mark.last_checkpoint;
    history.waits = mark.waits;
    history.answers = mark.answers;
    history.flaw = Flaw::none;
    history.has_unnoted_objects = false;
    std::size_t count = count_arrivals(history);
    while (count > 0 && arrival_at(history, count - 1).mark.offset > mark.offset)
        --count;
    history.arrivals.cut_to(count * sizeof(Arrival));
    for (const SavedLocal* local = history.saved; local; local = local->links.next)
        local->noted_at = 0;
    if (Pasts* pasts = pasts_of(history))
        pasts->cut_from(mark.offset + std::size_t{1});
}

std::uint64_t hash_of_lap(const SavesData& saves, Frame& frame,
                          const PlainLocals& locals) noexcept {
    std::uint64_t hash = mixed(locals.hash(), static_cast<std::uint64_t>(frame.line));
    hash = mixed(hash, hash_of_wait(static_cast<const Wait&>(*frame.child)));
    // A new member often has the address of one that has gone.
    const Referent own = storage_of(frame);
    for (const std::uintptr_t word : saves.game ? locals.words() : locals.words().first(0)) {
        const void* address = as_address(word);
        if (word < page_size || lies_in(address, own))
            continue;
        if (const MemberHeader* member = member_at(*saves.scheduler, address))
            hash = mixed(hash, member->id);
    }
    return hash;
}

void add_arrival(History& history, std::uint64_t lap) {
    history.arrivals.put(Arrival{lap,
                                 {static_cast<std::uint32_t>(history.tape.size()),
                                  history.last_checkpoint, history.waits, history.answers}});
}

bool fold_laps(SavesData& saves, Frame& frame, const PlainLocals& locals, std::uint64_t lap) {
    constexpr std::size_t longest_lap = 1024;
    History& history = history_of(frame);
    const std::size_t count = count_arrivals(history);
    for (std::size_t back = 1; back <= std::min(count, longest_lap); ++back) {
        const Arrival earlier = arrival_at(history, count - back);
        if (earlier.lap != lap)
            continue;
        if (may_own_heap(saves, frame, locals) ||
            holds_new_object(*saves.scheduler, history, earlier.mark, locals))
            return false;
        cut_history(history, earlier.mark);
        return true;
    }
    return false;
}

bool has_repeated_lap(const History& history) {
    std::unordered_set<std::uint64_t> laps;
    for (std::size_t index = 0; index < count_arrivals(history); ++index)
        laps.insert(arrival_at(history, index).lap);
    return laps.size() < count_arrivals(history);
}

} // namespace costate::detail
