#include "models/LineNotes.h"

#include "base/Text.h"
#include "client/Strings.h"
#include "models/ValueLook.h"

#include <QRegularExpression>

namespace warpglass::ui {
namespace {

bool isAtFault(const Focus& focus, const Stop& stop) {
    const auto& own = focus.gpu;
    const auto& faulted = stop.focus.gpu;
    return stop.fault && !stop.place().file.empty() && own && faulted && own->state == LaneState::Active &&
           focus.frame.level == stop.focus.frame.level && own->kernel.id == faulted->kernel.id &&
           own->block == faulted->block &&
           warpOf(own->thread, own->kernel.blockDim) == warpOf(faulted->thread, own->kernel.blockDim);
}

} // namespace

SourcePlace placeOf(const Focus& focus, const Stop& stop) {
    return isAtFault(focus, stop) ? stop.place()
                                  : SourcePlace{focus.frame.function, focus.frame.file, focus.frame.line};
}

QString focusNote(const Focus& focus, const Stop& stop) {
    if (!focus.gpu)
        return {};
    const auto& gpu = *focus.gpu;
    const auto thread = concat("thread (", toString(gpu.thread), ")");
    const auto lanes = concat(gpu.activeLanes, " of ", counted(gpu.liveLanes, "lane"));
    if (stop.change && stop.focus.gpu && stop.focus.gpu->id() == gpu.id())
        return qt(concat(stop.change->expression, " went from ", stop.change->before, " to ", stop.change->after));
    if (isAtFault(focus, stop))
        return qt(concat("it goes wrong here; ", thread, "; ", lanes, " active"));
    if (gpu.state == LaneState::Inactive)
        return qt(concat(thread, " is not active, and waits here; ", lanes, " on another branch"));
    return qt(gpu.activeLanes == gpu.liveLanes ? thread : concat(lanes, " active; ", thread));
}

LineNotes laneNotes(const Focus& focus, const Stop& stop, const std::function<bool(const std::string&)>& isThisFile) {
    LineNotes notes;
    for (const auto& branch : focus.gpu ? focus.gpu->branches : std::vector<Branch>()) {
        if (!isThisFile(branch.place.file))
            continue;
        auto& note = notes[branch.place.line];
        note += qt(concat(note.isEmpty() ? "" : ", ", counted(branch.lanes, "lane"),
                          branch.isActive ? " active" : " waiting"));
    }
    if (isAtFault(focus, stop) && isThisFile(focus.frame.file))
        notes[focus.frame.line] = QObject::tr("the warp has run on to here");
    return notes;
}

LineNotes codeNotes(const BuiltSource& source, const std::function<QString(int)>& textOf) {
    static const QRegularExpression noStatement(R"(^\s*(//|/\*|\*[\s/]|#)|^[\s{};]*(else[\s{]*)?(//.*)?$)");
    LineNotes notes;
    for (const int line : source.linesWithoutCode) {
        if (!textOf(line).contains(noStatement))
            notes[line] = QObject::tr("no code of its own");
    }
    for (const auto& lines : source.sharedLines) {
        for (const int line : lines) {
            std::vector<std::string> others;
            for (const int other : lines) {
                if (other != line)
                    others.push_back(concat(other));
            }
            notes[line] = qt(concat("shares code with ", others.size() == 1 ? "line " : "lines ", listed(others)));
        }
    }
    return notes;
}

LineNotes valueNotes(const std::vector<Variable>& locals, int line, const std::function<QString(int)>& textOf) {
    constexpr int mostLines = 200;
    constexpr qsizetype longest = 40;
    static const QRegularExpression noCode(R"(//.*|/\*.*?(\*/|$)|"(?:[^"\\]|\\.)*+"?|^\s*#.*)");
    static const QRegularExpression name(R"((?<![\w.])(?<!->)(?<!::)[A-Za-z_]\w*)");
    static const QRegularExpression loopVariable(R"(^\s*for\s*\([^;=]*[\w>][\s*&]+(\w+)\s*[=:{])");
    static const QRegularExpression endOfStatement(R"([;}]\s*$)");
    std::map<QString, const Value*> values;
    for (const auto& local : locals) {
        if (local.value.wasRead() && !local.expression.empty() && qt(local.value.text).size() <= longest)
            values[qt(local.name)] = &local.value;
    }
    LineNotes notes;
    for (int at = line; at > std::max(0, line - mostLines) && !values.empty(); --at) {
        const auto text = textOf(at).remove(noCode);
        if (at < line && text.startsWith('}'))
            break;
        QStringList parts;
        auto unshown = values;
        // A loop's own variable means nothing before the loop, and is not the present one once the loop has ended.
        const auto ownVariable = loopVariable.match(text).captured(1);
        const bool isLoopOver = at < line && text.contains(endOfStatement);
        auto hidden = unshown.extract(isLoopOver ? ownVariable : QString());
        for (const auto& match : name.globalMatch(text)) {
            if (const auto found = unshown.extract(match.captured()))
                parts << found.key() + " = " + withPlainNans(qt(found.mapped()->text));
        }
        if (!parts.isEmpty())
            notes[at] = parts.join(", ");
        unshown.insert(std::move(hidden));
        if (at < line)
            values = std::move(unshown);
        else
            values.erase(ownVariable);
    }
    return notes;
}

} // namespace warpglass::ui
