#pragma once

#include <QWidget>
#include <functional>

namespace warpglass::ui {

/// Messages above the source. Each topic shows its latest message only.
class Banners : public QWidget {
    Q_OBJECT
public:
    enum class Topic { Settings, Catch, Finding, Source, Changed, Encoding, Focus, Refusal, Failure };
    enum class Severity { Information, Warning, Error };

    struct Action {
        QString text;
        std::function<void()> run;
    };

    struct Message {
        Severity severity = Severity::Error;
        QString text;
        std::vector<Action> actions;
    };

    Banners();

    void post(Topic topic, const Message& message);
    void dismiss(Topic topic);
    /// Returns the topic's message, or an empty string if it shows none.
    QString text(Topic topic) const;

private:
    struct Shown {
        QWidget* widget = nullptr;
        QString text;
    };

    std::map<Topic, Shown> m_shown;
};

} // namespace warpglass::ui
