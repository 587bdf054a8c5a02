/// SFML, with what hides the differences between its versions.
#pragma once

#include "sfml_versions.hpp"

#include <sstream>

namespace carom::priv {

/// While one lives, it takes what SFML would print.
class SfmlLog {
public:
    SfmlLog() : m_before(sf::err().rdbuf(&m_text)) {}
    SfmlLog(const SfmlLog&) = delete;
    SfmlLog& operator=(const SfmlLog&) = delete;
    ~SfmlLog() { sf::err().rdbuf(m_before); }

    [[nodiscard]] std::string text() const { return m_text.str(); }

private:
    std::stringbuf m_text;
    std::streambuf* m_before;
};

} // namespace carom::priv
