#include "support/StandIns.h"

#include "binary/Elf.h"
#include "binary/FatBinary.h"
#include "binary/FrameRepair.h"
#include "client/Strings.h"
#include "support/Environment.h"
#include "support/LoadedCubin.h"

#include <QStringList>

namespace warpglass::test {
namespace {

QString libraryPath(StandInGpus::Libraries libraries) {
    QStringList folders{qt(testProgram("nvml")), qEnvironmentVariable("LD_LIBRARY_PATH")};
    if (libraries == StandInGpus::Libraries::NvmlAndCuda)
        folders.prepend(qt(testProgram("cuda")));
    folders.removeAll("");
    return folders.join(':');
}

} // namespace

ScopedVariable::ScopedVariable(const char* name, const QString& value)
    : m_name(name), m_before(qEnvironmentVariableIsSet(name) ? std::optional(qgetenv(name)) : std::nullopt) {
    qputenv(name, value.toLocal8Bit());
}

ScopedVariable::~ScopedVariable() {
    m_before ? qputenv(m_name, *m_before) : qunsetenv(m_name);
}

ScopedVariable replayedModule(const std::string& program) {
    const auto bytes = readFile(QString::fromStdString(program)).toStdString();
    std::string largest;
    for (const auto& images : binary::readFatBinaries(binary::readElf(bytes)->bytesOf(binary::deviceCodeSection))) {
        for (const auto& image : images) {
            if (auto cubin = *image.unpack(); !image.architecture.isPtx && cubin.size() > largest.size())
                largest = std::move(cubin);
        }
    }
    const auto mended = asLoaded(binary::patched(largest, binary::cubinRepairs(largest)));
    return {"WARPGLASS_REPLAY_MODULE", writeFile(freshFolder() + "/module.cubin", QByteArray::fromStdString(mended))};
}

StandInGpus::StandInGpus(const QStringList& gpus, Libraries libraries)
    : m_file(freshFolder() + "/gpus"), m_gpus("WARPGLASS_STAND_IN_GPUS", m_file),
      m_path("LD_LIBRARY_PATH", libraryPath(libraries)) {
    change(gpus);
}

void StandInGpus::change(const QStringList& gpus) const {
    writeFile(m_file, gpus.join('\n').toUtf8());
}

QString StandInGpus::gpu(const QString& name, int number, const QString& traits) {
    return QString("%1,%2,0000:0%3:00.0,%4").arg(name, qt(uuid(number)), QString::number(number), traits);
}

std::string StandInGpus::uuid(int number) {
    return "GPU-0000000" + std::to_string(number) + "-aaaa-bbbb-cccc-0123456789ab";
}

} // namespace warpglass::test
