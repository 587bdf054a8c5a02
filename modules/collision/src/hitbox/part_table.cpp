#include "hitbox/part_table.hpp"

#include "geometry/math.hpp"

namespace carom {

detail::PartRef detail::PartTable::child(PartRef parent, std::string_view name) {
    if (name.empty())
        return parent;
    if (const auto known = parent->children.find(name); known != parent->children.end())
        return known->second;
    std::uint64_t key = mixBits(parent->key + 1);
    for (const char letter : name)
        key = mixBits(key + static_cast<unsigned char>(letter));
    std::string path = parent == root() ? "" : parent->path + "/";
    m_parts.push_back({path.append(name), parent, m_parts.size(), key});
    return parent->children[std::string{name}] = &m_parts.back();
}

void detail::PartTable::truncate(std::size_t count) {
    for (; m_parts.size() > count; m_parts.pop_back())
        m_parts.back().parent->children.erase(std::string{Part{&m_parts.back()}.name()});
}

std::string_view Part::path() const {
    return m_data != nullptr ? std::string_view{m_data->path} : std::string_view{""};
}

std::string_view Part::name() const {
    return path().substr(path().rfind('/') + 1);
}

bool Part::is(std::string_view names) const {
    const std::string_view whole = path();
    if (names.empty())
        return whole.empty();
    for (std::size_t at = whole.find(names); at != std::string_view::npos; at = whole.find(names, at + 1)) {
        const std::size_t end = at + names.size();
        if ((at == 0 || whole[at - 1] == '/') && (end == whole.size() || whole[end] == '/'))
            return true;
    }
    return false;
}

std::size_t Part::index() const {
    return m_data != nullptr ? m_data->index : 0;
}

bool Part::operator==(const Part& other) const {
    return m_data == other.m_data || path() == other.path();
}

} // namespace carom
