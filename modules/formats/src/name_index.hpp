#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

namespace carom::formats {

/// Finds things in a list by their names, which need not be unique.
class NameIndex {
public:
    struct Found {
        std::size_t first = 0; ///< Its place in the list.
        std::size_t count = 0;
    };

    /// Valid while the names are. An empty name is no name.
    template <typename Named>
    explicit NameIndex(const std::vector<Named>& list) {
        for (std::size_t place = 0; place < list.size(); ++place)
            if (!list[place].name.empty())
                ++m_found.try_emplace(list[place].name, Found{place}).first->second.count;
    }

    [[nodiscard]] Found find(std::string_view name) const {
        const auto found = m_found.find(name);
        return found == m_found.end() ? Found{} : found->second;
    }

private:
    std::unordered_map<std::string_view, Found> m_found;
};

} // namespace carom::formats
