#include "view/debug_view.hpp"

namespace demo {

std::unique_ptr<DebugView> DebugView::make(Scheduler& /*scheduler*/, bool /*is_read_only*/) {
    return nullptr;
}

} // namespace demo
