/* attributes.h: a file's extended attributes, which on Linux include its access control list. */
#pragma once

/* As far as it is allowed to. Does nothing on other systems. */
void attributes_copy(const char *from, const char *to);
