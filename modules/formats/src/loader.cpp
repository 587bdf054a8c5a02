#include "disk.hpp"
#include "drawn.hpp"
#include "readers.hpp"

#include <carom/formats/files.hpp>

#include <cstdio>

namespace carom::formats {
namespace {

// Reading a pipe or a terminal could wait for ever, and no file has a reason to name one.
void refuseDevice(const std::filesystem::path& file) {
    std::error_code ignored;
    if (std::filesystem::is_other(file, ignored))
        throw Error(display(file) + ": this is not an ordinary file");
}

} // namespace

std::string Loader::read(const std::filesystem::path& file) const {
    if (!m_options.readFile)
        return readFile(file);
    std::string bytes = m_options.readFile(file);
    checkFileSize(file, bytes.size());
    return bytes;
}

Value Loader::open(const std::filesystem::path& file) {
    if (const auto known = m_documents.find(file.lexically_normal()); known != m_documents.end())
        return known->second.root();
    return m_documents.try_emplace(file.lexically_normal(), *this, file, "", read(file)).first->second.root();
}

Value Loader::follow(const Value& reference) {
    const std::filesystem::path file = reference.path();
    if (file == reference.file().lexically_normal())
        reference.fail("the file includes itself");
    if (const auto known = m_documents.find(file); known != m_documents.end())
        return known->second.root();
    const std::string bytes = reference.blame([&] {
        refuseDevice(file);
        return read(file);
    });
    return m_documents.try_emplace(file, *this, file, reference.place(), bytes).first->second.root();
}

Bitmap Loader::image(const std::filesystem::path& file) const {
    refuseDevice(file);
    if (const auto ending = wordsOf(display(file.extension()));
        ending.size() == 1 && (ending.front() == "aseprite" || ending.front() == "ase")) {
        Loader own(m_options);
        return readAsepriteImage(openAs(FileFormat::AsepriteFile, file, own));
    }
    if (!m_options.loadImage)
        throw Error("the image " + display(file) + " is needed, but LoadOptions::loadImage is not set");
    Bitmap image = m_options.loadImage(file);
    if (image.width < 0 || image.height < 0 ||
        image.rgba.size() != 4 * static_cast<std::size_t>(image.width) * static_cast<std::size_t>(image.height))
        throw Error("the pixels that LoadOptions::loadImage gave for " + display(file) + " do not match their size");
    return image;
}

Bitmap Loader::image(const std::filesystem::path& file, const Value& wantedBy) const {
    return wantedBy.blame([&] { return image(file); });
}

void Loader::warn(const std::string& message) {
    if (!m_warnings.insert(message).second)
        return;
    if (m_options.warn)
        m_options.warn(message);
    else
        std::fprintf(stderr, "carom: warning: %s\n", message.c_str());
}

void Loader::claimCells(std::int64_t columns, std::int64_t rows, const Value& wantedBy) {
    constexpr auto most = static_cast<std::int64_t>(limits::gridCells);
    if (columns > most || rows > most || columns * rows > most)
        wantedBy.fail(std::to_string(columns) + " x " + std::to_string(rows) + " cells are past the limit of " +
                      std::to_string(most));
    m_cells += static_cast<std::size_t>(columns * rows);
    if (m_cells > limits::fileCells)
        wantedBy.fail("the file has more than the limit of " + std::to_string(limits::fileCells) + " cells in all");
}

void Loader::claimValues(std::size_t count, const Value& wantedBy) {
    m_values += count;
    if (m_values > limits::fileValues)
        wantedBy.fail("with all that it repeats, the file has more than the limit of " +
                      std::to_string(limits::fileValues) + " values");
}

} // namespace carom::formats
