/// Fields as bytes that are the same on every machine, and the header and checksum around them.
/// docs/saved-worlds.md describes the layout.
#pragma once

#include "world/saved/archive.hpp"

namespace carom::detail::saved {

/// Rises with each release that changes what is saved outside the caches. All earlier versions must still be read.
inline constexpr std::uint32_t formatVersion = 1;

/// What some bytes hold.
struct Content {
    std::string_view signature; ///< Their first eight.
    const char* noun = "";      ///< For messages.
};

/// Refuses whatever a ByteReader would refuse, so that nothing is saved which cannot be loaded.
class ByteWriter final : public Archive {
public:
    void text(Label label, std::string& value) override;
    void part(Label label, PartRef& value) override;
    std::size_t count(Label label, std::size_t size, std::size_t most) override;

    /// Adds what another writer wrote.
    void append(std::string_view bytes) { m_bytes.append(bytes); }
    [[nodiscard]] std::string take() { return std::move(m_bytes); }
    /// What was written, between a header and a checksum.
    [[nodiscard]] std::vector<std::byte> sealed(const Content& content) const;

private:
    std::uint64_t transferWhole(Label label, std::uint64_t value, std::uint64_t most) override;
    void transferFloat(Label label, float& value, Interval range) override;
    void transferDouble(Label label, double& value, Interval range) override;

    std::string m_bytes;
};

class ByteReader final : public Archive {
public:
    /// Throws Error unless the header and the checksum are right. The bytes must outlive the reader.
    ByteReader(std::span<const std::byte> bytes, const Content& content);

    void text(Label label, std::string& value) override;
    void part(Label label, PartRef& value) override;
    std::size_t count(Label label, std::size_t size, std::size_t most) override;

    /// Throws Error if anything is left.
    void finish() const { require(m_rest.empty(), "there are bytes after its last field"); }

    std::vector<PartRef> parts; ///< By the indices that they had in the world that was saved.

private:
    std::uint64_t transferWhole(Label label, std::uint64_t value, std::uint64_t most) override;
    void transferFloat(Label label, float& value, Interval range) override;
    void transferDouble(Label label, double& value, Interval range) override;
    std::string_view take(Label label, std::size_t size);

    std::string_view m_rest;
};

/// Runs `action()`, and puts what failed before any Error that it throws.
template <typename Action>
auto attempt(const char* verb, const char* noun, const Action& action) {
    try {
        return action();
    } catch (const Error& error) {
        throw Error(std::string{"the "} + noun + " cannot be " + verb + ": " + error.what());
    }
}

} // namespace carom::detail::saved
