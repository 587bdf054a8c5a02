// All that needs pugixml.
#include "document.hpp"

#include <carom/core/limits.hpp>

#include <pugixml.hpp>

#include <algorithm>
#include <utility>

namespace carom::formats {
namespace {

class XmlBuilder {
public:
    XmlBuilder(std::string_view bytes, Document& document) : m_document(document), m_lines(bytes) {}

    void addElement(pugi::xml_node element) {
        const std::size_t line = lineOf(element);
        m_document.open(Kind::Object, element.name(), element.text().get(), line);
        for (const pugi::xml_attribute attribute : element.attributes()) {
            m_document.open(Kind::Text, attribute.name(), attribute.value(), line);
            m_document.close();
        }
        for (const pugi::xml_node child : element.children())
            if (child.type() == pugi::node_element)
                addElement(child);
        m_document.close();
    }

    /// A property list gets the shape that it would have as JSON.
    void addPlistValue(pugi::xml_node element, std::string_view key) {
        const std::string_view type = element.name();
        const bool isBool = type == "true" || type == "false";
        const Kind kind = type == "dict" ? Kind::Object : type == "array" ? Kind::List : Kind::Text;
        m_document.open(kind, key, isBool ? type : element.text().get(), lineOf(element));
        std::string_view nextKey;
        for (const pugi::xml_node child : element.children()) {
            if (std::string_view(child.name()) == "key")
                nextKey = child.text().get();
            else if (child.type() == pugi::node_element)
                addPlistValue(child, std::exchange(nextKey, {}));
        }
        m_document.close();
    }

    std::size_t lineAt(std::ptrdiff_t offset) { return m_lines.lineAt(static_cast<std::size_t>(std::abs(offset))); }

private:
    std::size_t lineOf(pugi::xml_node node) { return lineAt(node.offset_debug()); }

    Document& m_document;
    LineCounter m_lines;
};

} // namespace

void parseXml(std::string_view bytes, Document& document) {
    if (static_cast<std::size_t>(std::ranges::count(bytes, '<')) > limits::fileValues)
        document.fail(1, "the file has more than the limit of " + std::to_string(limits::fileValues) + " tags");
    XmlBuilder builder(bytes, document);
    pugi::xml_document xml;
    const pugi::xml_parse_result result = xml.load_buffer(bytes.data(), bytes.size());
    if (result.status == pugi::status_out_of_memory)
        throw std::bad_alloc();
    if (!result) {
        const bool atEnd = bytes.find('<', static_cast<std::size_t>(result.offset) + 1) == std::string_view::npos;
        document.fail(builder.lineAt(result.offset),
                      std::string(atEnd ? "the file is cut short or is not valid XML: " : "not valid XML: ") +
                          result.description());
    }
    if (const pugi::xml_node plist = xml.child("plist").child("dict"))
        builder.addPlistValue(plist, "plist");
    else
        builder.addElement(xml.document_element());
}

} // namespace carom::formats
