#include "report/touches.hpp"

namespace carom::detail {

void TouchFinder::seek(std::uint64_t key) {
    const TouchRecord* first = key <= m_key ? m_begin : m_next;
    const TouchRecord* nearby = first + std::min<std::ptrdiff_t>(16, m_end - first);
    if (nearby != m_end && bodiesOf(*nearby) < key)
        first = std::ranges::lower_bound(nearby, m_end, key, {}, bodiesOf);
    while (first != m_end && bodiesOf(*first) < key)
        ++first;
    m_next = first;
}

} // namespace carom::detail
