// Stands in for a Windows program whose kernel faults: like the driver, it leaves a dump where the variables say.
// usage: crasher.exe DUMP

#include <QCoreApplication>
#include <QFile>

#include <cstdio>

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    std::puts("about to fault");
    if (qEnvironmentVariable("CUDA_ENABLE_COREDUMP_ON_EXCEPTION") == "1")
        QFile::copy(QCoreApplication::arguments().value(1), qEnvironmentVariable("CUDA_COREDUMP_FILE"));
    return 3;
}
