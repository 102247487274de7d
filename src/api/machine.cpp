#include <costate/machine.hpp>

#include "machine/lifetimes.hpp"
#include "machine/tree.hpp"
#include "run/requests.hpp"
#include "run/runner.hpp"

#include <costate/stopwatch.hpp>

#include <algorithm>
#include <cmath>
#include <optional>

namespace costate {

using namespace detail;

namespace {

/// Has the machine act on a change to its record. Its faults wait for the next tick.
void apply(Record& record) noexcept {
    Core& core = core_of(&record);
    const Entry entry{core};
    attend(core, record);
}

/// Makes a change that may run the machine's code, and rethrows the machine's own fault.
template <class Change>
void apply_and_rethrow(Record& record, Change change) {
    Core& core = core_of(&record);
    std::exception_ptr fault;
    {
        Entry entry{core};
        const RecordPin pin{share(&record)};
        entry.catch_own(record, fault);
        change(core);
        attend(core, record);
    }
    if (fault)
        std::rethrow_exception(fault);
}

void start(Record* record, Label verb, Maker maker) {
    const std::string_view call = name_of(verb);
    if (!record) {
        // A machine that was destroyed from its own code runs its exit actions after the fact.
        const Record* caller = current_core() ? current_core()->current_machine() : nullptr;
        if (caller && caller->ending && caller->destroyed)
            return;
        refuse(std::string{call} + " was called on an empty Machine. Assign it the result of "
                                   "Scheduler::spawn first");
    }
    if (const Core& core = core_of(record); core.closed && core.entries == 0) {
        refuse(std::string{call} + " was called on a Machine whose Scheduler has been destroyed. "
                                   "Keep the Scheduler alive for as long as its machines run");
    }
    apply_and_rethrow(*record, [&](Core& core) {
        Owned<Frame> frame = make_frame(maker, call);
        if (record->ending || record->destroyed)
            return;
        if (verb == Label::push)
            record->need_extras();
        queue_command(core, *record, verb, std::move(frame));
    });
}

void count(Record& record, const Machine& handle) noexcept {
    record.handle_in_arena = count_handle(&record, HandleKind::machine, &handle);
}

void uncount(const Record& record) noexcept {
    uncount_handle(&record, HandleKind::machine, record.handle_in_arena);
}

void note_move(Record* record, const Machine& from, const Machine& to) noexcept {
    if (!record)
        return;
    uncount(*record);
    count(*record, to);
    if (record->checked && refers_to_former_owner(*record, &from, &to)) {
        record->doom = Doom::owner_moved;
        apply(*record);
    }
}

class HandleInUse;
constinit thread_local HandleInUse* handles_in_use = nullptr;

/// The handle of a `Machine` whose call runs exit actions, which may destroy that `Machine`.
class HandleInUse {
public:
    explicit HandleInUse(Record*& handle) noexcept : handle_(&handle), outer_(handles_in_use) {
        handles_in_use = this;
    }
    HandleInUse(const HandleInUse&) = delete;
    HandleInUse& operator=(const HandleInUse&) = delete;
    ~HandleInUse() { handles_in_use = outer_; }

    static void note_destroyed(Record*& handle) noexcept {
        for (HandleInUse* each = handles_in_use; each; each = each->outer_) {
            if (each->handle_ == &handle)
                each->handle_ = nullptr;
        }
    }

    /// Destroys the handle's machine and gives it `next`. The handle keeps the old machine while
    /// its exit actions run, since they may use it or assign to it.
    void replace(Record* next) noexcept {
        std::optional<Entry> entry;
        if (machine())
            entry.emplace(core_of(machine()));
        while (Record* old = machine()) {
            const RecordPin pin{share(old)};
            old->destroyed = true;
            apply(*old);
            if (machine() == old) {
                uncount(*old);
                drop(*std::exchange(*handle_, nullptr));
            }
        }
        if (handle_)
            *handle_ = next;
        else if (next)
            HandleInUse{next}.replace(nullptr);
    }

private:
    [[nodiscard]] Record* machine() const noexcept { return handle_ ? *handle_ : nullptr; }

    Record** handle_;
    HandleInUse* outer_;
};

} // namespace

bool detail::is_running(const Record* record) noexcept {
    return record && record->running;
}

Machine::Machine(Record* shared) noexcept : record_(shared) {
    count(*record_, *this);
}

Machine::Machine(Machine&& other) noexcept : record_(std::exchange(other.record_, nullptr)) {
    note_move(record_, other, *this);
}

Machine& Machine::operator=(Machine&& other) noexcept {
    if (this == &other)
        return *this;
    HandleInUse handle{record_};
    Record* record = std::exchange(other.record_, nullptr);
    note_move(record, other, *this);
    handle.replace(record);
    return *this;
}

Machine::~Machine() {
    if (record_)
        HandleInUse{record_}.replace(nullptr);
    HandleInUse::note_destroyed(record_);
}

std::string_view Machine::name() const noexcept {
    return record_ ? name_of(*record_) : "";
}

std::uint64_t Machine::id() const noexcept {
    return record_ ? record_->id : 0;
}

std::string_view Machine::state() const noexcept {
    const Frame* frame = record_ ? innermost_state(*record_) : nullptr;
    return frame ? plain_name(frame->function) : "";
}

Duration Machine::time_in_state() const noexcept {
    const Frame* frame = record_ ? innermost_state(*record_) : nullptr;
    return frame ? time_in(*record_, *frame) : Duration::zero();
}

bool Machine::is_in(std::string_view state) const noexcept {
    return record_ && find_node(record_->root, [&](Node& node) {
               return node.kind == Kind::state && (node.status != Status::idle || !node.parent) &&
                      plain_name(static_cast<Frame&>(node).function) == state;
           });
}

void Machine::start_instead(Maker maker) {
    start(record_, Label::go, maker);
}

void Machine::start_above(Maker maker) {
    start(record_, Label::push, maker);
}

void Machine::stop() noexcept {
    if (!record_)
        return;
    record_->stopping = true;
    apply(*record_);
}

void Machine::detach() noexcept {
    if (!record_)
        return;
    const RecordPin record{std::exchange(record_, nullptr)};
    uncount(*record);
    record->detached = true;
    if (!record->running)
        apply(*record);
}

void Machine::pause() {
    if (!record_)
        return;
    record_->need_extras();
    record_->paused = true;
    apply(*record_);
}

void Machine::resume() {
    if (Record* record = record_)
        apply_and_rethrow(*record, [record](Core&) { record->paused = false; });
}

bool Machine::paused() const noexcept {
    return record_ && record_->wants_pause();
}

Hold Machine::hold() {
    if (!record_)
        return {};
    ++record_->need_extras().holds;
    Hold hold{share(record_)};
    apply(*record_);
    return hold;
}

void Machine::set_speed(double speed) {
    if (!(speed >= 0) || std::isinf(speed)) {
        refuse("set_speed was given a speed that is negative, infinite or not a number (NaN). Pass "
               "zero or more");
    }
    if (!record_)
        return;
    record_->need_extras().clock.set_speed(core_of(record_).instant, speed);
    apply(*record_);
}

double Machine::speed() const noexcept {
    return record_ ? record_->speed() : 1;
}

Hold& Hold::operator=(Hold&& other) noexcept {
    Hold old{std::move(other)};
    std::swap(machine_, old.machine_);
    return *this;
}

Hold::~Hold() {
    if (Record* record = machine_.get()) {
        --record->extras->holds;
        apply(*record);
    }
}

Duration Stopwatch::elapsed() const noexcept {
    const Record* record = machine_.get();
    if (!record)
        return Duration::max();
    return std::max(reading(core_of(record), *record) - start_, Duration::zero());
}

} // namespace costate
