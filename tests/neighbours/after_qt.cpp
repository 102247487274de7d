// Qt's keywords, as it defines them unless QT_NO_KEYWORDS is set.

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses)
#define slots
#define signals public
#define emit
#define forever for (;;)
#define foreach(variable, container) for (variable : container)
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)

#include "installed_headers.hpp"
