/* nearest.h: finding the place in a file that looks most like some text. */
#pragma once

#include "text/lines.h"

/* Sets `first` to where the most similar run of lines starts. False if none is much alike. */
bool nearest_lines(const Lines *file, const Lines *wanted, size_t *first);
