#include "hitbox/part_table.hpp"

#include "hitbox/part_list.hpp"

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
    std::size_t index = m_parts.size();
    if (const auto hole = m_holes.upper_bound(parent->index); hole != m_holes.end())
        index = m_holes.extract(hole).value();
    else
        m_parts.emplace_back();
    m_parts[index] = {path.append(name), parent, index, key};
    return parent->children[std::string{name}] = &m_parts[index];
}

void detail::PartTable::keepWhileAlive(const std::shared_ptr<const PartList>& list) {
    if (m_lists.size() == m_lists.capacity()) {
        std::erase_if(m_lists, [](const auto& known) { return known.expired(); });
        m_lists.reserve(2 * m_lists.size());
    }
    m_lists.push_back(list);
}

std::size_t detail::PartTable::release(std::vector<bool> used) {
    std::erase_if(m_lists, [](const auto& known) { return known.expired(); });
    for (const auto& known : m_lists) {
        if (const auto list = known.lock()) {
            for (const PartRef part : list->all())
                used[part->index] = true;
        }
    }
    const std::size_t holes = m_holes.size();
    for (std::size_t index = m_parts.size() - 1; index > 0; --index) {
        Part::Data& part = m_parts[index];
        if (part.parent == nullptr || used[index] || !part.children.empty())
            continue;
        part.parent->children.erase(std::string{Part{&part}.name()});
        std::string{}.swap(part.path);
        part.parent = nullptr;
        m_holes.insert(index);
    }
    return m_holes.size() - holes;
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
