/* environment.h: the variables that keep a command in the private copy and away from any person. */
#pragma once

#include "draft/mirror.h"

Texts environment_for_copy(const Mirror *mirror, const Texts *hidden);
