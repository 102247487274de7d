#include "saves/record/plain_locals.hpp"

#include "machine/guards.hpp"
#include "machine/lifetimes.hpp"
#include "saves/hash.hpp"
#include "saves/record/tape_writer.hpp"
#include "saves/record/wait_shape.hpp"

#include <algorithm>
#include <cstring>

namespace costate::detail {
namespace {

void append_bytes(std::vector<std::uintptr_t>& words, const volatile void* bytes,
                  std::size_t size) {
    const std::size_t before = words.size();
    words.resize(before + (size + sizeof(void*) - 1) / sizeof(void*));
    std::memcpy(words.data() + before, const_cast<const void*>(bytes), size);
}

} // namespace

PlainLocals::PlainLocals(Frame& frame, std::vector<std::uintptr_t>& room)
    : storage_(storage_of(frame)), words_(room) {
    // An arena's block may be a little larger than the frame.
    unpoison(block_of(frame), storage_.size);
    words_.clear();
    append_bytes(words_, storage_.address, storage_.size);

    const auto* start = static_cast<const std::byte*>(block_of(frame));
    mask(start, static_cast<std::size_t>(reinterpret_cast<const std::byte*>(&frame + 1) - start));
    const History& history = history_of(frame);
    for (const SavedLocal* local = history.saved; local; local = local->links.next)
        mask(local, local->size);
    const GuardList* guards = guards_of(frame);
    for (const Guard* guard = guards ? guards->oldest : nullptr; guard; guard = guard->newer)
        mask(guard, sizeof *guard);
    mask_wait(static_cast<const Wait&>(*frame.child), history.results);

    for (std::size_t index = 0; const volatile void* address : borrowed_by(frame)) {
        const std::size_t size = frame.borrows->sizes[index++];
        if (address && is_kept_by(frame, address))
            append_bytes(words_, address, size);
    }
    for (const std::uintptr_t word : words_)
        hash_ = mixed(hash_, word);
}

void PlainLocals::mask(const void* address, std::size_t size) noexcept {
    if (!lies_in(address, storage_))
        return;
    const std::size_t offset = reinterpret_cast<std::uintptr_t>(address) -
                               reinterpret_cast<std::uintptr_t>(storage_.address);
    std::memset(reinterpret_cast<std::byte*>(words_.data()) + offset, 0,
                std::min(size, storage_.size - offset));
}

void PlainLocals::mask_wait(const Wait& wait, const ResultType* results) noexcept {
    const bool has_result = results && results->type;
    const auto* begin = reinterpret_cast<const std::byte*>(&wait);
    const std::byte* end = begin + (has_result ? results->wait_size : type_of(wait).size);
    // The game's function in it is left unmasked.
    if (const Referent own = has_result ? results->function(wait) : Referent{}; own.address) {
        const auto* function = static_cast<const std::byte*>(const_cast<const void*>(own.address));
        mask(begin, static_cast<std::size_t>(function - begin));
        begin = function + own.size;
    }
    mask(begin, static_cast<std::size_t>(end - begin));
    std::size_t index = 0;
    for (const Wait* part : parts_of(wait))
        mask_wait(*part, results_of_part(results, index++));
}

void clear_ended(Wait& wait) noexcept {
    for (Wait* part : parts_of(wait))
        clear_ended(*part);
    wait.enrolled = 0;
    wait.progress = wait.progress == Progress::failed ? Progress::failed : Progress::done;
    const WaitType& type = type_of(wait);
    if (type.label)
        std::memset(const_cast<void*>(static_cast<const void*>(&type.label(wait))), 0,
                    sizeof(Label));
    if (is_group(wait)) {
        auto& group = static_cast<Group&>(wait);
        group.steps_before = group.most_steps = 0;
        group.claimed = 0;
    } else if (wait.kind == NodeKind::on) {
        static_cast<On&>(wait).make = nullptr;
    } else if (type.clear) {
        type.clear(wait);
    } else if (is_leaf(wait)) {
        std::memset(reinterpret_cast<std::byte*>(&wait) + sizeof wait, 0, type.size - sizeof wait);
    }
}

std::uintptr_t code_address_of(Frame& frame) noexcept {
    // The function that destroys it. The one that resumes it is cleared at its end.
    return static_cast<const std::uintptr_t*>(handle_of(frame).address())[1];
}

// The distances between parts of one program do not depend on where it is loaded.
std::uint32_t code_number_of(Frame& frame) noexcept {
    const std::uintptr_t code = code_address_of(frame);
    std::uint64_t hash = mixed(0, static_cast<std::uint64_t>(history_of(frame).function_line));
    hash = mixed(hash, code - reinterpret_cast<std::uintptr_t>(frame.function));
    return shortened(mixed(hash, code - reinterpret_cast<std::uintptr_t>(&code_number_of)));
}

} // namespace costate::detail
