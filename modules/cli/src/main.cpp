#include "command.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <charconv>
#include <iostream>

namespace carom::cli {
namespace {

PixelSize parseSize(const std::string& option, const std::string& text) {
    PixelSize size;
    const char* const end = text.data() + text.size();
    const char* const cross = std::from_chars(text.data(), end, size.width).ptr;
    const bool whole =
        cross != end && (*cross == 'x' || *cross == 'X') && std::from_chars(cross + 1, end, size.height).ptr == end;
    if (!whole || size.width <= 0 || size.height <= 0)
        throw CLI::ValidationError(option, "'" + text + "' is not a width and height such as 32x48");
    return size;
}

// Decimal only: the parser's own conversion would take 010 for 8.
int parseInt(const std::string& option, const std::string& text) {
    int value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size())
        throw CLI::ValidationError(option, "'" + text + "' is not a whole number");
    return value;
}

CLI::Validator within(Range range) {
    std::ostringstream words;
    words << std::setprecision(10) << "from " << range.least << " to " << range.greatest;
    const auto check = [range, span = words.str()](const std::string& text) {
        char* end = nullptr;
        const double value = std::strtod(text.c_str(), &end);
        const bool good = !text.empty() && *end == '\0' && value >= range.least && value <= range.greatest;
        return good ? std::string{} : "'" + text + "' is not a number " + span;
    };
    return {check, ""};
}

/// Adds an option of whichever type its target has.
struct Binder {
    CLI::App& app;
    const Option& option;

    CLI::Option* text(const std::string& type, const std::function<void(const std::string&)>& store) const {
        return app.add_option_function<std::string>(option.names, store, option.help)->type_name(type);
    }

    CLI::Option* operator()(bool* target) const { return app.add_flag(option.names, *target, option.help); }

    CLI::Option* operator()(int* target) const {
        return text("N", [target, name = option.names](const std::string& value) { *target = parseInt(name, value); })
            ->default_str(std::to_string(*target));
    }

    CLI::Option* operator()(std::optional<int>* target) const {
        return text("N", [target, name = option.names](const std::string& value) { *target = parseInt(name, value); });
    }

    CLI::Option* operator()(float* target) const {
        return app.add_option(option.names, *target, option.help)->type_name("X")->capture_default_str();
    }

    CLI::Option* operator()(std::optional<float>* target) const {
        return app.add_option(option.names, *target, option.help)->type_name("X");
    }

    CLI::Option* operator()(std::string* target) const {
        return text("NAME", [target](const std::string& value) { *target = value; })->default_str(*target);
    }

    CLI::Option* operator()(std::optional<PixelSize>* target) const {
        return text("WxH",
                    [target, name = option.names](const std::string& value) { *target = parseSize(name, value); });
    }

    CLI::Option* operator()(std::filesystem::path* target) const {
        return text("PATH", [target](const std::string& value) { *target = toPath(value); });
    }

    CLI::Option* operator()(std::vector<std::filesystem::path>* target) const {
        const auto store = [target](const std::vector<std::string>& all) {
            target->resize(all.size());
            std::ranges::transform(all, target->begin(), toPath);
        };
        return app.add_option_function<std::vector<std::string>>(option.names, store, option.help)->type_name("PATH");
    }
};

void describe(CLI::App& app, const Command& command) {
    CLI::App& sub = *app.add_subcommand(command.name, command.summary);
    sub.footer(command.details);
    for (const Option& option : command.options) {
        CLI::Option* added = std::visit(Binder{sub, option}, option.target);
        added->required(option.required);
        if (option.range)
            added->check(within(*option.range));
        if (!option.choices.empty())
            added->check(CLI::IsMember(option.choices));
    }
}

ExitStatus run(int count, const char* const* arguments) {
    CLI::App app{"Carom: makes, converts, draws and tests 2D hitboxes and scenes.", "carom"};
    app.set_version_flag("--version", "carom " CAROM_VERSION);
    app.require_subcommand(0, 1);
    const std::vector<Command> commands = allCommands();
    for (const Command& command : commands)
        describe(app, command);
    app.footer("'carom COMMAND --help' describes a command.\n"
               "Exit status: 0 success, 1 a check failed, 2 bad input or usage.");
    try {
        app.parse(count, arguments);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return ExitStatus::Success;
    } catch (const CLI::ParseError& error) {
        throw std::invalid_argument(error.what() + std::string{" (see --help)"});
    }
    for (const Command& command : commands)
        if (app.got_subcommand(command.name))
            return command.run();
    std::cerr << app.help();
    return ExitStatus::BadInput;
}

} // namespace
} // namespace carom::cli

int main(int count, char** arguments) {
    using carom::cli::ExitStatus;
    try {
        const ExitStatus status = carom::cli::run(count, arguments);
        if (std::cout.flush())
            return static_cast<int>(status);
        std::cerr << "carom: cannot write to standard output\n";
    } catch (const std::bad_alloc&) {
        std::cerr << "carom: out of memory\n";
    } catch (const std::exception& error) {
        std::cerr << "carom: " << error.what() << '\n';
    }
    return static_cast<int>(ExitStatus::BadInput);
}
