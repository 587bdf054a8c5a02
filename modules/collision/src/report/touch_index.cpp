#include "report/touch_index.hpp"

namespace carom::detail {

void TouchIndex::build(std::span<const TouchRecord> touches) const {
    const std::scoped_lock lock{m_mutex};
    if (m_isReady.load(std::memory_order_relaxed))
        return;
    for (const Link& link : m_links)
        m_firsts[link.body] = none;
    m_links.resize(2 * touches.size());
    for (std::uint32_t link = countOf(m_links); link-- > 0;) {
        const TouchRecord& touch = touches[link / 2];
        const std::uint32_t body = link % 2 == 0 ? touch.a.index : touch.b.index;
        if (body >= m_firsts.size())
            m_firsts.resize(std::size_t{body} + 1, none);
        m_links[link] = {body, std::exchange(m_firsts[body], link)};
    }
    m_isReady.store(true, std::memory_order_release);
}

} // namespace carom::detail
