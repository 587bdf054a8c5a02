#pragma once

#include "world/core.hpp"

namespace carom::detail {

/// Brings State::contacts up to date. Leaves that rest on each other, or are about to, get a lasting contact; those
/// that will bounce, or arrive fast, are left to the impact solver.
class ContactFinder {
public:
    explicit ContactFinder(const Core& core) : m_shares(core.workers.mostShares()) {}

    /// Wakes each sleeping body that the other of its pair will come near. Returns whether it woke any.
    static bool wakeApproached(Core& core, std::span<const IdPair> pairs);

    void update(Core& core, std::span<const IdPair> pairs);

    /// For each pair: no leaves that lack a contact are closer than this.
    [[nodiscard]] std::span<const float> clearances() const { return m_clearances; }

    /// A contact that was just worked out, with its leaves.
    struct Found {
        LeafContact contact;
        LeafRef a;
        LeafRef b;
        Face face = Face::Neither;
        std::uint32_t pair = 0;  ///< In the share's output.
        std::uint32_t index = 0; ///< Likewise.
    };

    struct ShareData {
        ContactSet output;
        std::vector<Found> found; ///< For the body in hand.
        Descent descent;
        std::uint32_t firstPair = 0; ///< Where its output goes in the whole.
        std::uint32_t firstContact = 0;
    };

private:
    void join(Core& core, std::uint32_t shares);

    std::vector<Apart<ShareData>> m_shares;
    std::vector<float> m_clearances;
};

/// Marks the new contacts of one body that catch on an inner edge. Its pairs are the last of `contacts`, from
/// `firstPair` on.
void shieldInnerEdges(const State& state, ContactSet& contacts, std::uint32_t firstPair,
                      std::span<const ContactFinder::Found> found);

} // namespace carom::detail
