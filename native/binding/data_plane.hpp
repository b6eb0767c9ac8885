#pragma once

#include <napi.h>

namespace lapbook::binding {

// The JavaScript class over a Trainer.
Napi::Function defineDataPlane(Napi::Env);

}  // namespace lapbook::binding
