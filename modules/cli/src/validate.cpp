#include "command.hpp"
#include "images.hpp"
#include "source.hpp"
#include "validation_picture.hpp"

#ifdef CAROM_HAS_BOX2D
#include <carom/box2d_backend/box2d_backend.hpp>
#endif

#include <nlohmann/json.hpp>

#include <iomanip>
#include <iostream>

namespace carom::cli {
namespace {

namespace fs = std::filesystem;
/// With single floats, which print in their own shortest digits.
using FloatJson =
    nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool, std::int64_t, std::uint64_t, float>;

struct ValidateArguments {
    fs::path scene;
    int steps = 600;
    bool json = false;
    bool strict = false;
    fs::path picture;
    fs::path reproduction;
    float pixelsPerMeter = 50;
};

struct Result {
    ValidationReport report;
    std::string version;     ///< Of Box2D.
    fs::path reproduction{}; ///< Empty unless one was saved.
};

Result compare([[maybe_unused]] const SceneDef& scene, [[maybe_unused]] const ValidateArguments& arguments) {
#ifdef CAROM_HAS_BOX2D
    return {validate(scene, {.reference = [&] { return box2dBackend({arguments.pixelsPerMeter}); },
                             .steps = static_cast<std::size_t>(arguments.steps),
                             .strict = arguments.strict}),
            box2dVersion()};
#else
    throw Error("validate needs a second backend, and this carom was built without Box2D; the backends are: carom");
#endif
}

/// By default, a name in the working directory that no file has.
fs::path reproductionFile(const ValidateArguments& arguments) {
    const fs::path stem = arguments.scene.stem().stem();
    fs::path file = arguments.reproduction;
    std::error_code ignored;
    for (int number = 1; arguments.reproduction.empty() && (file.empty() || fs::exists(file, ignored)); ++number)
        file = fs::path{stem}.concat(".repro").concat(number > 1 ? std::to_string(number) : "").concat(".scene.json");
    return file;
}

FloatJson jsonOf(const Difference& difference) {
    return {{"step", difference.step},           {"quantity", nameOf(difference.quantity)},
            {"cause", nameOf(difference.cause)}, {"a", difference.bodyA},
            {"a_part", difference.partA},        {"b", difference.bodyB},
            {"b_part", difference.partB},        {"point", {difference.point.x, difference.point.y}},
            {"size", difference.size},           {"tolerance", difference.tolerance},
            {"message", difference.message},     {"joint", difference.joint}};
}

FloatJson jsonOf(const FreeRun& run) {
    return {{"backend", run.backend},
            {"momentum_drift", run.momentumDrift},
            {"energy_gain", run.energyGain},
            {"energy_change", run.energyChange},
            {"deepest_overlap", run.deepestOverlap},
            {"escapes", run.escapes}};
}

void printResultJson(const Result& result) {
    const ValidationReport& report = result.report;
    FloatJson approximations = FloatJson::array();
    for (const Approximation& approximation : report.approximations)
        approximations.push_back({{"cause", nameOf(approximation.cause)},
                                  {"explanation", approximation.explanation},
                                  {"count", approximation.count},
                                  {"first", jsonOf(approximation.first)}});
    const std::u8string file = result.reproduction.u8string();
    const FloatJson all{{"agree", report.agree()},
                        {"box2d_version", result.version},
                        {"steps", report.steps},
                        {"contacts", report.contacts},
                        {"replays", report.replays},
                        {"joint_replays", report.jointReplays},
                        {"disagreements", report.disagreements},
                        {"first", report.first ? jsonOf(*report.first) : FloatJson{}},
                        {"reproduction", file.empty() ? FloatJson{} : FloatJson(std::string(file.begin(), file.end()))},
                        {"approximations", approximations},
                        {"free_runs", {jsonOf(report.subject), jsonOf(report.reference)}}};
    std::cout << all.dump(-1, ' ', false, FloatJson::error_handler_t::replace) << '\n';
}

void print(const Difference& difference) {
    const auto printBody = [](const char* lead, const std::string& body, const std::string& part) {
        if (!body.empty())
            std::cout << lead << body << (part.empty() ? "" : "/") << part;
    };
    std::cout << "step " << difference.step;
    printBody(", ", difference.bodyA, difference.partA);
    printBody(" and ", difference.bodyB, difference.partB);
    printBody(", joint ", difference.joint, "");
    std::cout << ": " << difference.message << '\n';
}

void printFreeRuns(const ValidationReport& report) {
    const auto row = [&](const char* title, auto figure) {
        std::cout << std::left << std::setw(24) << title << std::right << std::setw(10) << figure(report.subject)
                  << std::setw(10) << figure(report.reference) << '\n';
    };
    std::cout << '\n' << std::fixed << std::setprecision(3);
    row("Left to run", [](const FreeRun& run) { return run.backend; });
    row("  momentum drift, %", [](const FreeRun& run) { return 100 * run.momentumDrift; });
    row("  energy gain, %", [](const FreeRun& run) { return 100 * run.energyGain; });
    row("  energy change, %", [](const FreeRun& run) { return 100 * run.energyChange; });
    row("  deepest overlap, px", [](const FreeRun& run) { return run.deepestOverlap; });
    row("  escapes", [](const FreeRun& run) { return run.escapes; });
}

void printResultText(const Result& result) {
    const ValidationReport& report = result.report;
    std::cout << "Carom and Box2D " << result.version << (report.agree() ? " agree" : " disagree")
              << ". Steps: " << report.steps << ", contacts: " << report.contacts << ", replays: " << report.replays;
    if (report.jointReplays > 0)
        std::cout << ", joints replayed: " << report.jointReplays;
    std::cout << ".\n";
    if (report.first) {
        std::cout << "\nDisagreements: " << report.disagreements << ". The first is of "
                  << nameOf(report.first->quantity) << " (" << nameOf(report.first->cause) << "):\n  ";
        print(*report.first);
    }
    if (!result.reproduction.empty())
        std::cout << "  " << result.reproduction << " reproduces it.\n";
    if (!report.approximations.empty())
        std::cout << "\nDifferences that an approximation explains:\n";
    for (const Approximation& approximation : report.approximations) {
        std::cout << "  " << nameOf(approximation.cause) << " (" << approximation.count
                  << "): " << approximation.explanation << "\n    first at ";
        print(approximation.first);
    }
    printFreeRuns(report);
}

/// A folder that cannot be written to does not hide the verdict, unless the user chose the file.
void saveReproduction(Result& result, const ValidateArguments& arguments) {
    const fs::path file = reproductionFile(arguments);
    try {
        saveScene(file, *result.report.reproduction);
        result.reproduction = file;
    } catch (const Error& error) {
        if (!arguments.reproduction.empty())
            throw;
        warn(error.what());
    }
}

ExitStatus run(const ValidateArguments& arguments) {
    refuseToOverwrite(arguments.scene, arguments.picture);
    refuseToOverwrite(arguments.scene, arguments.reproduction);
    const SceneDef scene = loadScene(arguments.scene, loadOptions());
    Result result = compare(scene, arguments);
    if (!arguments.picture.empty())
        savePng(arguments.picture, drawValidation(scene, result.report));
    if (result.report.reproduction)
        saveReproduction(result, arguments);
    (arguments.json ? printResultJson : printResultText)(result);
    return result.report.agree() ? ExitStatus::Success : ExitStatus::CheckFailed;
}

} // namespace

Command validateCommand() {
    const auto given = std::make_shared<ValidateArguments>();
    return {"validate",
            "Run a scene on Carom's solver and on Box2D, and say where they disagree",
            "Each step is taken by both from the same state. Differences that a stated approximation explains are\n"
            "listed and do not fail. On a disagreement the exit status is 1, and a small scene that reproduces it\n"
            "is saved.\n\n"
            "Example: carom validate break.scene.json --picture break.png",
            {{"SCENE", "A scene file or a Tiled map", &given->scene, true},
             {"--steps", "How many steps to take, at 60 Hz", &given->steps, false,
              Range{1, std::numeric_limits<int>::max()}},
             {"--json", "Print the report as one line of JSON", &given->json},
             {"--strict", "Count approximations as disagreements too", &given->strict},
             {"--picture", "A PNG file for both runs' paths: Carom's in blue, Box2D's in orange", &given->picture},
             {"--repro", "Where to save the small scene; by default NAME.repro.scene.json here", &given->reproduction},
             {"--pixels-per-meter", "Box2D's scale", &given->pixelsPerMeter, false, Range{1, 1000}}},
            [given] { return run(*given); }};
}

} // namespace carom::cli
