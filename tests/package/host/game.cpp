// Qt comes first, and makes macros of `emit` and `forever`.
#include <QObject>
#include <tween/builder.hpp>

#include "../consumer/play.hpp"
#include "door.tween.hpp"

#if !defined(emit) || !defined(forever)
#error "tween's headers must leave Qt's macros as they were"
#endif

static_assert(tween::Time::endless().flicks() == tween::kForever);

int main() {
  play(tweens::door::program().timeline(tweens::door::timelines::kOpen));
  play(tween::Builder().to("translateX", 60, 1).step().emitEvent("built").build().value());
}
