#include "draw/font.hpp"

#include "draw/stamps.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

namespace carom::priv {
namespace {

constexpr int columns = 16;

// From the space to the box that follows '~'. A stroke is a run of points, each an x digit from 0 to 4 and a y digit:
// 0 is the top of a capital, 2 that of a small letter, 6 the baseline and 8 the end of a descender.
// clang-format off
constexpr std::array<std::string_view, 96> glyphs{
    "", "2024 2626", "1011 3031", "1016 3036 0242 0444", "41110213334445360606 2027", "0640 0001 4546",
    "4602011020312204051626 2644", "2021", "30121436", "10323416", "2125 0244 0442", "2125 0343", "252617", "0343",
    "2626", "0640",
    "103041453616050110 1432", "112026 0646", "01103041420506 0646", "011030414233 13334445361605", "300444 3036",
    "400002324345361605", "30100105163645443303", "00404116", "133342413010010213040516364544 4433",
    "163645413010010213 1343", "2222 2626", "2222 252617", "410345", "0242 0444", "014305", "01103041422324 2626",
    "4616050110304144242242",
    "0602204246 0444", "060030414233 033344453606", "4130100105163645", "06003041453606", "40000646 0333",
    "400006 0333", "413010010516464323", "0006 4046 0343", "0040 2026 0646", "204045361605", "0006 401346 0313",
    "000646", "0600234046", "06004640", "103041453616050110",
    "06003041423303", "103041453616050110 2447", "06003041423303 2346", "413010010213334445361605", "0040 2026",
    "000516364540", "002640", "0006234640", "0046 0640", "002340 2326", "00400646", "30101636", "0046", "10303616",
    "022042", "0747",
    "1021", "1232434616051444", "00063645433202", "421203051646", "40461605031242", "044443321203051636",
    "40302126 0242", "461605031242473818", "0006 02324346", "122226 0646 2020", "1232372808 3030", "0006 420446",
    "00101526 2646", "0602324346 2226", "0602324346", "123243453616050312",
    "08023243453606", "48421203051646", "0206 04224243", "421203143445 453606", "10152646 0242", "0205164642",
    "022642", "0216243642", "0246 0642", "02051646 42473818", "02420646", "30212213242536", "2027",
    "10212233242516", "04133443", "0040460600"};
// clang-format on

/// Puts the grid's points into a glyph's cell.
class Pen {
public:
    explicit Pen(int size) : m_size(static_cast<float>(size)), m_width(std::max(m_size / 13, 1.1F)) {}

    void stroke(Image& image, const Rect& cell, std::string_view from, std::string_view to) const {
        const Vec2 start = cell.min + pointOf(from);
        const Vec2 way = pointOf(to) - pointOf(from);
        const float lengthSquared = std::max(dot(way, way), 1e-6F);
        const float radius = m_width * (from == to ? 0.75F : 0.5F);
        for (auto y = static_cast<int>(cell.min.y); y < static_cast<int>(cell.max.y); ++y) {
            for (auto x = static_cast<int>(cell.min.x); x < static_cast<int>(cell.max.x); ++x) {
                const Vec2 offset = Vec2{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F} - start;
                const float along = std::clamp(dot(offset, way) / lengthSquared, 0.0F, 1.0F);
                if (const float coverage = radius + 0.5F - length(offset - way * along); coverage > 0)
                    cover(image, x, y, coverage);
            }
        }
    }

private:
    [[nodiscard]] Vec2 pointOf(std::string_view digits) const {
        const float x = m_size * (0.25F + 0.075F * static_cast<float>(digits[0] - '2'));
        const float y = m_size * (0.2F + 0.09F * static_cast<float>(digits[1] - '0'));
        // Upright and level strokes lie on whole pixels.
        const float middle = std::lround(m_width) % 2 == 1 ? 0.5F : 0;
        const auto snapped = [&](float value) { return std::round(value - middle - 0.01F) + middle; };
        const float left = snapped(m_size * 0.1F);
        const float right = snapped(m_size * 0.4F);
        const bool edge = digits[0] == '0' || digits[0] == '2' || digits[0] == '4';
        const float between = left + (right - left) * static_cast<float>(digits[0] - '0') / 4;
        return {edge ? snapped(x) : between, snapped(y)};
    }

    float m_size;
    float m_width;
};

} // namespace

Rect glyphOf(char character, int size) {
    const int index = character >= ' ' && character <= '~' ? character - ' ' : int{glyphs.size()} - 1;
    const int width = (size + 1) / 2;
    const int left = 1 + index % columns * (width + 2);
    const int top = 1 + index / columns * (size + 2);
    const Vec2 corner{static_cast<float>(left), static_cast<float>(top)};
    return {corner, corner + Vec2{static_cast<float>(width), static_cast<float>(size)}};
}

Image drawFont(int size) {
    const Vec2 extent = glyphOf('\0', size).max;
    Image image = blankImage(static_cast<int>(extent.x) + 1, static_cast<int>(extent.y) + 1);
    const Pen pen{size};
    for (std::size_t index = 0; index < glyphs.size(); ++index) {
        const std::string_view strokes = glyphs[index];
        const Rect cell = glyphOf(static_cast<char>(' ' + index), size);
        for (std::size_t place = 0; place + 3 < strokes.size();) {
            const bool lifted = strokes[place + 2] == ' ';
            if (!lifted)
                pen.stroke(image, cell, strokes.substr(place, 2), strokes.substr(place + 2, 2));
            place += lifted ? 3 : 2;
        }
    }
    return image;
}

} // namespace carom::priv
