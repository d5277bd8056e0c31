#pragma once

#include <QString>

#include <optional>

namespace warpglass::test {

/// Sets one of our variables, which the programs that we start inherit, for as long as it lives.
class ScopedVariable {
public:
    ScopedVariable(const char* name, const QString& value);
    ScopedVariable(const ScopedVariable&) = delete;
    ScopedVariable& operator=(const ScopedVariable&) = delete;
    ~ScopedVariable();

private:
    const char* m_name;
    std::optional<QByteArray> m_before;
};

/// Has a replay read this program's module in place of cuda-gdb's copy of it.
ScopedVariable replayedModule(const std::string& program);

/// Makes the agents started meanwhile see these GPUs, which are written as `standins/Driver.cpp` describes.
class StandInGpus {
public:
    enum class Libraries { Nvml, NvmlAndCuda };

    explicit StandInGpus(const QStringList& gpus, Libraries libraries = Libraries::NvmlAndCuda);
    void change(const QStringList& gpus) const;

    /// A line for a made-up GPU. Its number, from 1 to 9, is in its UUID and is its bus.
    static QString gpu(const QString& name, int number, const QString& traits);
    static std::string uuid(int number);

private:
    QString m_file;
    ScopedVariable m_gpus;
    ScopedVariable m_path;
};

} // namespace warpglass::test
