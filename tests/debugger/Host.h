#pragma once

#include "support/Driver.h"
#include "support/Tour.h"

#include <gmock/gmock.h>

namespace warpglass::test {

/// A live session on `host_tour`, which needs no GPU.
class Host : public testing::Test {
protected:
    void stopAt(const QString& mark) {
        first = driver.breakAt(inTour(mark));
        driver.launch(tour);
    }

    void startSpinning() {
        driver.session().launch({{}, {tour, {"spin"}}, "", cudaGdbUnderTest()});
        waitUntil("the program to spin", [&] { return driver.output().ends_with('\n'); });
    }

    std::vector<qint64> processes() { return descendantsOf(driver.session().connection().processId()); }

    const std::string tour = testProgram("host_tour");
    Driver driver;
    BreakpointId first{};
};

} // namespace warpglass::test
