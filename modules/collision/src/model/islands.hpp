/// Bodies that fell asleep together, and the contacts with which they will wake. All of it lies in a few flat arrays,
/// so that falling asleep allocates nothing and a snapshot copies it at once.
#pragma once

#include "model/contacts.hpp"

#include <bit>
#include <utility>

namespace carom::detail {

/// Any number of stacks in one array. A stack is known by the place of its top, which is `none` if it is empty.
template <typename T>
class Stacks {
public:
    void makeRoom(std::size_t more) { m_links.reserve(std::bit_ceil(m_used + more)); }
    [[nodiscard]] std::size_t size() const { return m_used; }
    T& operator[](std::uint32_t place) { return m_links[place].item; }

    void push(std::uint32_t& top, const T& item) {
        if (m_free == none) {
            m_free = countOf(m_links);
            m_links.push_back({item, none});
        }
        const std::uint32_t place = std::exchange(m_free, m_links[m_free].below);
        m_links[place] = {item, std::exchange(top, place)};
        ++m_used;
    }

    T pop(std::uint32_t& top) {
        const std::uint32_t place = top;
        top = std::exchange(m_links[place].below, std::exchange(m_free, place));
        --m_used;
        return m_links[place].item;
    }

private:
    struct Link {
        T item;
        std::uint32_t below;
    };

    std::vector<Link> m_links;
    std::uint32_t m_free = none;
    std::size_t m_used = 0;
};

class Islands {
public:
    [[nodiscard]] bool empty() const { return m_bodies.size() == 0; }

    /// For so many more bodies to fall asleep, with these contacts.
    void makeRoom(std::size_t bodies, const ContactSet& contacts) {
        m_islands.makeRoom(bodies);
        m_bodies.makeRoom(bodies);
        m_pairs.makeRoom(contacts.pairs.size());
        m_contacts.makeRoom(contacts.contacts.size());
    }

    std::uint32_t open() {
        std::uint32_t island = none;
        m_islands.push(island, {});
        return island;
    }

    void add(std::uint32_t island, std::uint32_t body) { m_bodies.push(m_islands[island].bodies, body); }

    void add(std::uint32_t island, const BodyPair& pair, std::span<const LeafContact> contacts) {
        m_pairs.push(m_islands[island].pairs, pair);
        for (std::size_t i = contacts.size(); i > 0; --i)
            m_contacts.push(m_islands[island].contacts, contacts[i - 1]);
    }

    /// Calls `wake(body)` for each of an island's bodies, and moves its contacts to `woken`.
    template <typename Wake>
    void close(std::uint32_t island, ContactSet& woken, const Wake& wake) {
        Tops tops = m_islands.pop(island);
        while (tops.bodies != none)
            wake(m_bodies.pop(tops.bodies));
        while (tops.pairs != none) {
            Range& range = woken.pairs.emplace_back(m_pairs.pop(tops.pairs)).contacts;
            range = {countOf(woken.contacts), countOf(woken.contacts) + range.size()};
            while (woken.contacts.size() < range.end)
                woken.contacts.push_back(m_contacts.pop(tops.contacts));
        }
    }

private:
    struct Tops {
        std::uint32_t bodies = none;
        std::uint32_t pairs = none;
        std::uint32_t contacts = none;
    };

    Stacks<Tops> m_islands; // Each is a stack of one.
    Stacks<std::uint32_t> m_bodies;
    Stacks<BodyPair> m_pairs;
    Stacks<LeafContact> m_contacts;
};

} // namespace carom::detail
