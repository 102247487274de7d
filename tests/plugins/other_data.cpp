#include <costate/detail/value_type.hpp>

namespace {

struct Data {};

} // namespace

costate::detail::TypeKey other_data() {
    return costate::detail::value_type<Data>.id;
}
