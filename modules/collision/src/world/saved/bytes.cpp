#include "world/saved/bytes.hpp"

#include "geometry/check.hpp"

namespace carom::detail::saved {
namespace {

constexpr std::size_t versionAt = 8;
constexpr std::size_t sizeAt = 12;
constexpr std::size_t headerBytes = 16;
constexpr std::size_t checksumBytes = 8;

/// With the lowest byte first.
void putFixed(std::string& bytes, std::uint64_t value, std::size_t size) {
    for (std::size_t i = 0; i < size; ++i)
        bytes.push_back(static_cast<char>(value >> 8 * i & 0xFFU));
}

std::uint64_t fixedOf(std::string_view bytes) {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i)
        value |= std::uint64_t{static_cast<unsigned char>(bytes[i])} << 8 * i;
    return value;
}

void checkWhole(Label label, std::uint64_t value, std::uint64_t most) {
    if (value > most) [[unlikely]]
        throw Error(label.text() + " is " + std::to_string(value) + ", past the limit of " + std::to_string(most));
}

void checkReal(Label label, double value, Interval range) {
    if (!(value >= range.least && value <= range.most)) [[unlikely]]
        refuse(label.text(), value, range.least, range.most);
}

/// Returns what lies between the header and the checksum.
std::string_view unsealed(std::string_view bytes, const Content& content) {
    const std::string size = std::to_string(bytes.size());
    checkWhole("its size in bytes", bytes.size(), limits::savedBytes);
    require(!bytes.empty(), "there are no bytes");
    if (!content.signature.starts_with(bytes.substr(0, versionAt)))
        throw Error(std::string{"the bytes are not those of a saved "} + content.noun);
    if (bytes.size() < headerBytes + checksumBytes)
        throw Error("it is cut short after " + size + " bytes");
    const std::uint64_t version = fixedOf(bytes.substr(versionAt, 4));
    if (version > formatVersion)
        throw Error("it has version " + std::to_string(version) + " of the format, which is newer than this " +
                    "release of Carom can read (" + std::to_string(formatVersion) + ")");
    const std::uint64_t expected = fixedOf(bytes.substr(sizeAt, 4));
    if (expected != bytes.size())
        throw Error((expected > bytes.size() ? "it is cut short: it has " : "it is damaged: it has ") + size +
                    " bytes, and should have " + std::to_string(expected));
    const std::string_view checked = bytes.substr(0, bytes.size() - checksumBytes);
    require(version > 0 && checksumOf(checked) == fixedOf(bytes.substr(checked.size())),
            "it is damaged: its checksum is wrong");
    return checked.substr(headerBytes);
}

} // namespace

void ByteWriter::text(Label label, std::string& value) {
    count(label, value.size(), limits::savedBytes);
    m_bytes.append(value);
}

void ByteWriter::part(Label label, PartRef& value) {
    transferWhole(label, value->index, none);
}

std::size_t ByteWriter::count(Label label, std::size_t size, std::size_t most) {
    return static_cast<std::size_t>(transferWhole({label.name, "number"}, size, most));
}

/// Seven bits to a byte, the lowest first. The top bit says that more follow.
std::uint64_t ByteWriter::transferWhole(Label label, std::uint64_t value, std::uint64_t most) {
    checkWhole(label, value, most);
    std::uint64_t rest = value;
    for (; rest >= 0x80U; rest >>= 7U)
        m_bytes.push_back(static_cast<char>((rest & 0x7FU) | 0x80U));
    m_bytes.push_back(static_cast<char>(rest));
    return value;
}

void ByteWriter::transferFloat(Label label, float& value, Interval range) {
    checkReal(label, value, range);
    putFixed(m_bytes, std::bit_cast<std::uint32_t>(value), sizeof value);
}

void ByteWriter::transferDouble(Label label, double& value, Interval range) {
    checkReal(label, value, range);
    putFixed(m_bytes, std::bit_cast<std::uint64_t>(value), sizeof value);
}

std::vector<std::byte> ByteWriter::sealed(const Content& content) const {
    const std::size_t size = headerBytes + m_bytes.size() + checksumBytes;
    checkWhole("its size in bytes", size, limits::savedBytes);
    std::string all{content.signature};
    all.reserve(size);
    putFixed(all, formatVersion, 4);
    putFixed(all, size, 4);
    all.append(m_bytes);
    putFixed(all, checksumOf(all), checksumBytes);
    const std::span<const std::byte> bytes = std::as_bytes(std::span{all});
    return {bytes.begin(), bytes.end()};
}

ByteReader::ByteReader(std::span<const std::byte> bytes, const Content& content)
    : m_rest(unsealed({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, content)) {}

std::string_view ByteReader::take(Label label, std::size_t size) {
    if (size > m_rest.size()) [[unlikely]]
        throw Error("it ends within " + label.text());
    const std::string_view taken = m_rest.substr(0, size);
    m_rest.remove_prefix(size);
    return taken;
}

void ByteReader::text(Label label, std::string& value) {
    value = take(label, count(label, 0, limits::savedBytes));
}

void ByteReader::part(Label label, PartRef& value) {
    value = parts[static_cast<std::size_t>(transferWhole(label, 0, parts.size() - 1))];
}

std::size_t ByteReader::count(Label label, std::size_t /*size*/, std::size_t most) {
    const auto size = static_cast<std::size_t>(transferWhole({label.name, "number"}, 0, most));
    if (size > m_rest.size()) // Every item takes at least a byte.
        throw Error("it ends within " + label.text());
    return size;
}

std::uint64_t ByteReader::transferWhole(Label label, std::uint64_t /*value*/, std::uint64_t most) {
    std::uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        const std::uint64_t byte = fixedOf(take(label, 1));
        require(shift < 63 || byte <= 1, "a number has more than 64 bits");
        value |= (byte & 0x7FU) << shift;
        if (byte < 0x80U)
            break;
    }
    checkWhole(label, value, most);
    return value;
}

void ByteReader::transferFloat(Label label, float& value, Interval range) {
    value = std::bit_cast<float>(static_cast<std::uint32_t>(fixedOf(take(label, sizeof value))));
    checkReal(label, value, range);
}

void ByteReader::transferDouble(Label label, double& value, Interval range) {
    value = std::bit_cast<double>(fixedOf(take(label, sizeof value)));
    checkReal(label, value, range);
}

} // namespace carom::detail::saved
