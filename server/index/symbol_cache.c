#include "index/symbol_cache.h"

#include <inttypes.h>

#include "io/path.h"
#include "text/language.h"

/* A record is a seal, and then either a table of symbols or PROBLEM and its text. */
#define PROBLEM "!"
enum { FORMAT = 3 }; /* Raise it when the same text and query give other symbols. */

static char *record_path(const char *cache, const Source *source) {
    return text_format("%s/symbols/%016" PRIx64, cache, str_digest(str_of(source->path)));
}

static uint64_t seal_of(const Source *source, Str record) {
    uint64_t queries = 0;
    for (const Language *language = language_for_path(source->path); language;
         language = language_rival(language, source->path))
        queries += str_digest(language->sources[QUERY_SYMBOLS]);
    const uint64_t parts[] = {FORMAT, str_digest(STR(COPPICE_VERSION)), queries,
                              str_digest(buf_str(&source->text)), str_digest(record)};
    return str_digest((Str){(const char *)parts, sizeof parts});
}

void symbol_cache_read(const char *cache, Source *source) {
    char *path = record_path(cache, source);
    File file;
    uint64_t seal;
    if (file_read(path, &file, &(Error){0}) && file.bytes.len >= sizeof seal) {
        Str record = str_from(buf_str(&file.bytes), sizeof seal);
        memcpy(&seal, file.bytes.ptr, sizeof seal);
        bool sound = seal == seal_of(source, record);
        if (sound && str_skip(&record, PROBLEM))
            source->problem = str_dup(record);
        else if (sound)
            source->parsed = symbols_read(&source->symbols, record, buf_str(&source->text));
    }
    file_clear(&file);
    free(path);
}

void symbol_cache_write(const char *cache, const Source *source) {
    Buf record = {0};
    if (source->problem) buf_addf(&record, PROBLEM "%s", source->problem);
    symbols_print(&record, &source->symbols, buf_str(&source->text));
    uint64_t seal = seal_of(source, buf_str(&record));
    buf_splice(&record, (Span){0, 0}, (Str){(const char *)&seal, sizeof seal});
    char *path = record_path(cache, source);
    file_cache(path, buf_str(&record));
    free(path);
    buf_clear(&record);
}
