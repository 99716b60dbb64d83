/* schema.h: the tables. A released migration is never edited: a change is one more at the end. */
#pragma once

extern const int schema_version;

/* Number N takes a database from version N to N + 1. */
extern const char *const schema_migrations[];
