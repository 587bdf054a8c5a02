// `carom fit` and `carom accuracy`, run as a user runs them.
#include "cli/command.hpp"
#include "fitting/masks.hpp"
#include "support/catch.hpp"

#include <nlohmann/json.hpp>
#include <zlib.h>

using namespace carom;
using namespace carom::test;
using namespace std::string_literals;
using Json = nlohmann::json;

namespace {

/// A PNG colour type, with the bytes of a clear and of a solid pixel.
struct Encoding {
    char colorType = 4;
    char bitDepth = 8;
    std::string clear = "\x20\x7F";
    std::string solid = "\x20\x80";
    std::string palette{};
    std::string transparency{};
};

std::string fourBytes(std::size_t number) {
    std::string bytes;
    for (const unsigned shift : {24U, 16U, 8U, 0U})
        bytes += static_cast<char>(number >> shift);
    return bytes;
}

std::string pngOf(const PixelMask& mask, const Encoding& encoding = {}) {
    std::string rows;
    for (int y = 0; y < mask.height(); ++y)
        for (int x = -1; x < mask.width(); ++x)
            rows += x < 0 ? "\0"s : mask.isSolid(x, y) ? encoding.solid : encoding.clear;
    std::vector<Bytef> packed(2 * rows.size() + 64);
    auto size = static_cast<uLongf>(packed.size());
    REQUIRE(compress(packed.data(), &size, reinterpret_cast<const Bytef*>(rows.data()),
                     static_cast<uLong>(rows.size())) == Z_OK);
    const std::string header = fourBytes(static_cast<std::size_t>(mask.width())) +
                               fourBytes(static_cast<std::size_t>(mask.height())) +
                               std::string{encoding.bitDepth, encoding.colorType, 0, 0, 0};
    std::string png = "\x89PNG\r\n\x1A\n";
    for (const std::string& chunk : {"IHDR" + header, "PLTE" + encoding.palette, "tRNS" + encoding.transparency,
                                     "IDAT" + std::string(packed.data(), packed.data() + size), "IEND"s})
        if (chunk.size() > 4 || chunk == "IEND")
            png.append(fourBytes(chunk.size() - 4))
                .append(chunk)
                .append(fourBytes(crc32_z(0, reinterpret_cast<const Bytef*>(chunk.data()), chunk.size())));
    return png;
}

/// A U, 30 px each way, whose arms are 10 px apart.
PixelMask cup() {
    return maskWhere(30, 30, [](int x, int y) { return x < 10 || x >= 20 || y >= 20; });
}

} // namespace

TEST_CASE("fit reads the solid pixels of every PNG colour type") {
    const Encoding encoding =
        GENERATE(Encoding{}, Encoding{0, 8, "\x07", "\x08", "", "\0\x07"s},
                 Encoding{0, 16, "\x07\x01", "\x07\x02", "", "\x07\x01"},
                 Encoding{2, 8, "\1\2\3", "\1\2\4", "", "\0\1\0\2\0\3"s}, Encoding{3, 8, "\0"s, "\1", "abcdef", "\x7F"},
                 Encoding{4, 16, "ab\x7F\x7F", "ab\x80\x80"}, Encoding{6, 8, "abc\x7F", "abc\x80"},
                 Encoding{6, 16, "abcdef\x7F\x7F", "abcdef\x80\x80"});
    CAPTURE(int{encoding.colorType}, int{encoding.bitDepth});
    const Scratch folder;
    folder.write("cup.png", pngOf(cup(), encoding));
    REQUIRE(runCarom(folder, "fit cup.png -o cup.json --tolerance 0").status == 0);
    const Region fitted = regionOf(loadHitbox(folder / "cup.json"));
    CHECK(fitted.area() == 700);
    CHECK((regionOf(cup()) - fitted).area() == 0);
}

TEST_CASE("fit writes what it reports") {
    const Scratch folder;
    folder.write("cup.png", pngOf(cup()));

    const Json budget =
        Json::parse(runCarom(folder, "fit cup.png -o out.json --max-pieces 1 --json --preview p.png").out);
    CHECK(budget.at("pieces") == 1);
    CHECK(budget.at("tolerance") == 5);
    CHECK_THAT(budget.at("iou").get<double>(), WithinAbs(7.0 / 9, 1e-6));
    CHECK_THAT(budget.at("largest_gap").get<double>(), WithinAbs(5, 0.001));
    CHECK(regionOf(loadHitbox(folder / "out.json")).area() == 900);
    CHECK(readFile(folder / "p.png").starts_with("\x89PNG"));

    CHECK_THAT(runCarom(folder, "fit cup.png -o out.json").out, mentions("3 pieces, tolerance 2 px, coverage 100.00%"));
    CHECK(runCarom(folder, "fit cup.png -o out.json --shape box --frame 15x30").status == 0);
    CHECK(loadHitbox(folder / "out.json") == animated({{box({7.5F, 15}, {15, 30})}, {box({7.5F, 15}, {15, 30})}}));
}

TEST_CASE("fit names the cause of a failure and leaves its outputs alone") {
    const auto example = GENERATE(table<std::string, std::string>(
        {{"cup.png -o out.json --alpha 200", "cup.png: no pixel is solid: the highest alpha is 128"},
         {"broken.png -o out.json", "broken.png"},
         {"wide.png -o out.json", "4096"},
         {"cup.png -o out.json --frame 7x7", "do not divide"},
         {"cup.png -o out.json --tolerance -1", "--tolerance"},
         {"cup.png -o out.json --max-pieces 0", "--max-pieces"},
         {"cup.png -o out.json --shape blob", "--shape"},
         {"cup.png -o out.json --preview no/p.png", "p.png"},
         {"cup.png -o no/x.json --preview out.json", "x.json"},
         {"cup.png -o out.json --preview out.json", "same file"},
         {"cup.png -o cup.png", "would replace"}}));
    CAPTURE(std::get<0>(example));
    const Scratch folder;
    folder.write("cup.png", pngOf(cup()));
    folder.write("wide.png", pngOf(PixelMask{4096, 1}, {0, 8, "ab"}).replace(16, 4, fourBytes(8192)));
    folder.write("broken.png", pngOf(cup()).substr(0, 50));
    folder.write("out.json", "old");
    const Outcome outcome = runCarom(folder, "fit " + std::get<0>(example));
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, mentions(std::get<1>(example)));
    CHECK(readFile(folder / "out.json") == "old");
}

TEST_CASE("accuracy measures the rest of a folder that has bad images") {
    const Scratch folder;
    folder.write("art/a.png", "not an image");
    folder.write("art/b.png", pngOf(PixelMask{3, 3}));
    folder.write("art/deep/R&D's.PNG", pngOf(cup()));
    folder.write("art/._b.png", "a file manager's notes");
    folder.write("art/notes.txt", "no image");

    const Outcome outcome = runCarom(folder, "accuracy art --json --report page.html");
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, mentions("[3/3]") && mentions("a.png: ") && mentions("highest alpha is 127"));
    const Json results = Json::parse(outcome.out);
    CHECK(results.at("passed") == true);
    CHECK(results.at("errors").size() == 2);
    const Json& fits = results.at("images").at(0).at("fits");
    REQUIRE(fits.size() == 7);
    CHECK(fits[2].at("fit") == "box");
    CHECK_THAT(fits[2].at("iou").get<double>(), WithinAbs(7.0 / 9, 1e-9));
    CHECK(fits[2].at("false_hits") > 0);
    CHECK(fits[6].at("false_hits") == 0);

    const std::string page = readFile(folder / "page.html");
    CHECK_THAT(page,
               mentions("R&#38;D&#39;s.PNG") && mentions("data:image/png;base64,iVBORw0KGgo") && !mentions("http"));

    const Outcome good = runCarom(folder, "accuracy art/deep");
    CHECK(good.status == 0);
    CHECK_THAT(good.out, mentions("pixel-perfect") && mentions("Passed"));
    CHECK(runCarom(folder, "accuracy art/a.png --report page.html").status == 2);
    CHECK(readFile(folder / "page.html") == page);
}
