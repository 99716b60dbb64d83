#include "index/symbol_cache.h"

#include <inttypes.h>

#include "io/record.h"
#include "text/language.h"

/* A record is either a table of symbols or PROBLEM and its text. */
#define PROBLEM "!"
enum { FORMAT = 3 }; /* Raise it when the same text and query give other symbols. */

static char *record_path(const char *cache, const Source *source) {
    return text_format("%s/symbols/%016" PRIx64, cache, str_digest(str_of(source->path)));
}

static uint64_t key_of(const Source *source) {
    uint64_t queries = 0;
    for (const Language *language = language_for_path(source->path); language;
         language = language_rival(language, source->path))
        queries += str_digest(language->sources[QUERY_SYMBOLS]);
    const uint64_t parts[] = {FORMAT, str_digest(STR(COPPICE_VERSION)), queries,
                              str_digest(buf_str(&source->text))};
    return str_digest((Str){(const char *)parts, sizeof parts});
}

void symbol_cache_read(const char *cache, Source *source) {
    char *path = record_path(cache, source);
    Buf bytes;
    if (record_read(path, key_of(source), &bytes)) {
        Str record = buf_str(&bytes);
        if (str_skip(&record, PROBLEM))
            source->problem = str_dup(record);
        else
            source->parsed = symbols_read(&source->symbols, record, buf_str(&source->text));
    }
    buf_clear(&bytes);
    free(path);
}

void symbol_cache_write(const char *cache, const Source *source) {
    Buf record = {0};
    if (source->problem) buf_addf(&record, PROBLEM "%s", source->problem);
    symbols_print(&record, &source->symbols, buf_str(&source->text));
    char *path = record_path(cache, source);
    record_write(path, key_of(source), buf_str(&record));
    free(path);
    buf_clear(&record);
}
