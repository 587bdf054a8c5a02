/// Pieces of error messages, and the check of a number's range.
#pragma once

#include <carom/core/error.hpp>

#include <sstream>
#include <string>
#include <string_view>
#include <typeinfo>

namespace carom::priv {

inline std::string inQuotes(std::string_view text) {
    return std::string{"\""}.append(text).append("\"");
}

/// Adds an item to a list that commas separate.
inline void appendItem(std::string& list, std::string_view item) {
    list.append(list.empty() ? "" : ", ").append(item);
}

/// Also refuses not-a-number.
inline void checkRange(std::string_view what, double value, double lowest, double highest) {
    if (value >= lowest && value <= highest)
        return;
    std::ostringstream message;
    message << what << " must be from " << lowest << " to " << highest << ", but is " << value;
    throw Error(message.str());
}

} // namespace carom::priv
