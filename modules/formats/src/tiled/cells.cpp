#include "tiled/cells.hpp"

#include "compression.hpp"
#include "text.hpp"
#include "tiled/traits.hpp"

#include <algorithm>

namespace carom::formats::tiled {
namespace {

Bytes decodeBase64(const Value& data) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    Bytes bytes;
    std::size_t bits = 0;
    unsigned bitCount = 0;
    for (const char& character : data.raw()) {
        const std::size_t digit = digits.find(character);
        if (digit == std::string_view::npos) {
            if (character != '=' && whitespace.find(character) == std::string_view::npos)
                data.fail(cited({&character, 1}) + " is not a character of base64");
            continue;
        }
        bits = (bits << 6U | digit) & 0xFFFFU;
        bitCount += 6;
        if (bitCount >= 8) {
            bitCount -= 8;
            bytes.push_back(static_cast<std::uint8_t>(bits >> bitCount));
        }
    }
    return bytes;
}

std::vector<Gid> readBase64(const Value& data, const Value& compression, std::size_t count) {
    Bytes bytes = decodeBase64(data);
    const std::string_view packed(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    if (compression.raw() == "zlib" || compression.raw() == "gzip")
        bytes = data.blame([&] { return inflateZlib(packed, count * sizeof(Gid)); });
    else if (compression.raw() == "zstd")
        bytes = data.blame([&] { return inflateZstd(packed, count * sizeof(Gid)); });
    else if (!compression.raw().empty())
        compression.mustBe(R"("zlib", "gzip" or "zstd")");
    if (bytes.size() % sizeof(Gid) != 0)
        data.fail("the data is cut short in the middle of a cell");
    std::vector<Gid> gids(bytes.size() / sizeof(Gid));
    for (std::size_t i = 0; i < bytes.size(); ++i)
        gids[i / sizeof(Gid)] |= Gid{bytes[i]} << 8 * (i % sizeof(Gid));
    return gids;
}

std::vector<Gid> readCsv(const Value& data) {
    std::vector<Gid> gids;
    for (std::string_view rest = trimmed(data.raw()); !rest.empty();) {
        const std::string_view word = rest.substr(0, rest.find(','));
        const std::optional<Gid> gid = parseNumber<Gid>(word);
        if (!gid)
            data.fail("cell " + std::to_string(gids.size() + 1) + " is " + cited(trimmed(word)) +
                      ", not a tile's number");
        gids.push_back(*gid);
        rest.remove_prefix(std::min(word.size() + 1, rest.size()));
    }
    return gids;
}

std::vector<Gid> readGids(const Value& data, const Encoding& encoded, std::size_t count) {
    const Value encoding = encoded.name;
    std::vector<Gid> gids;
    if (data.is(Kind::List))
        std::ranges::transform(data.items(), std::back_inserter(gids), readGid);
    else if (encoding.raw() == "base64")
        gids = readBase64(data, encoded.compression, count);
    else if (encoding.raw() == "csv")
        gids = readCsv(data);
    else if (encoding)
        encoding.mustBe(R"("csv" or "base64")");
    else
        for (const Value& tile : data.members("tile"))
            gids.push_back(readGid(tile["gid"]));
    if (gids.size() != count)
        data.fail("the data has " + std::to_string(gids.size()) + " cells, but its declared size is " +
                  std::to_string(count));
    return gids;
}

int readCellIndex(const Value& value) {
    constexpr auto furthest = static_cast<std::int64_t>(limits::gridCells);
    return static_cast<int>(value.integer(-furthest, furthest));
}

} // namespace

Gid readGid(const Value& value) {
    return value ? static_cast<Gid>(value.integer(0, std::numeric_limits<Gid>::max())) : 0;
}

LayerCells::LayerCells(const Value& layer, bool isInfinite) {
    const Value holder = layer.isXml() ? layer.at("data") : layer;
    const Encoding encoded{holder["encoding"], holder["compression"]};
    const std::vector<Value> chunks = childrenOf(holder, "chunk", "chunks");
    for (const Value& chunk : chunks)
        add({readCellIndex(chunk.at("x")), readCellIndex(chunk.at("y"))}, chunk,
            layer.isXml() ? chunk : chunk.at("data"), encoded);
    if (chunks.empty() && !isInfinite)
        add({}, layer, layer.at("data"), encoded);
}

void LayerCells::add(Cell first, const Value& sized, const Value& data, const Encoding& encoded) {
    const int width = sized.at("width").count();
    const int height = sized.at("height").count();
    sized.loader().claimCells(width, height, sized);
    const Cell end{first.column + width, first.row + height};
    m_first = m_chunks.empty() ? first : Cell{std::min(m_first.column, first.column), std::min(m_first.row, first.row)};
    m_end = m_chunks.empty() ? end : Cell{std::max(m_end.column, end.column), std::max(m_end.row, end.row)};
    m_chunks.push_back(
        {first, end, readGids(data, encoded, static_cast<std::size_t>(width) * static_cast<std::size_t>(height))});
}

} // namespace carom::formats::tiled
