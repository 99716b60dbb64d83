#include "index/languages.h"

#include "io/file.h"
#include "io/path.h"
#include "text/language.h"

static Str read_for_good(const char *folder, const char *name) {
    char *path = path_join(folder, name);
    Buf text;
    file_read_text(path, &text, &(Error){0});
    free(path);
    return buf_str(&text);
}

void languages_find(void) {
    char *config = path_home(HOME_CONFIG), *home = path_join(config, "grammars");
    Texts names = path_list(home);
    EACH (name, &names) {
        char *folder = path_join(home, *name);
        Language language = {*name, read_for_good(folder, "files.txt"),
                             read_for_good(folder, "patterns.txt"),
                             .library = path_join(folder, "parser.so")};
        for (QueryKind kind = 0; kind < QUERY_COUNT; kind++)
            language.written[kind] = read_for_good(folder, query_file_name(kind));
        language_add(language);
        free(folder);
    }
    array_clear(&names);
    free(config);
    free(home);
    language_add_compiled_in();
}
