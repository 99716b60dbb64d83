/* A shard's file is a Header, the Slots, the postings and the filters, in this machine's byte
 * order. A term's upper bits choose its bucket, so a posting holds just the lower, the slot and the
 * count.
 */
#include "index/shard.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "index/grams.h"
#include "io/file.h"

enum { FORMAT = 1, VERSION = FORMAT << 16 | TERMS_VERSION };
enum { LEXICON_WORDS = 1 << 14 };
enum { COUNT_BITS = 6, LOWER_BITS = 32 - SLOT_BITS - COUNT_BITS };
enum { BUCKETS = 1 << (TERM_BITS - LOWER_BITS) };

typedef struct {
    uint64_t seal; /* Of the rest of the header, and the slots. */
    uint32_t version, slot_count;
    uint64_t filters_len, filters_seal;
    uint32_t starts[BUCKETS + 1], seals[BUCKETS], unused;
} Header;

static const Header *header_of(const Shard *shard) {
    return (const void *)shard->directory.ptr;
}

static uint64_t seal_of(const void *bytes, size_t len) {
    return str_digest((Str){bytes, len});
}

static uint64_t directory_seal(const Buf *bytes, size_t slot_count) {
    return seal_of(bytes->ptr + sizeof(uint64_t),
                   sizeof(Header) - sizeof(uint64_t) + slot_count * sizeof(Slot));
}

static size_t posting_offset(const Shard *shard, size_t index) {
    return shard->directory.len + index * sizeof(uint32_t);
}

/* The file is opened for each use, since a large project has more shards than descriptors. */
static int open_file(const Shard *shard) {
    return shard->unsaved.len ? -1 : open(shard->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

static bool read_part(const Shard *shard, int fd, size_t offset, size_t len, Buf *part) {
    if (shard->unsaved.len) {
        buf_set(part, str_slice(buf_str(&shard->unsaved), offset, offset + len));
    } else {
        buf_reserve(part, len);
        ssize_t got = fd < 0 ? 0 : pread(fd, part->ptr, len, (off_t)offset);
        part->len = (size_t)MAX(got, 0);
    }
    return part->len == len;
}

static bool read_directory(Shard *shard) {
    Buf *bytes = &shard->directory;
    int fd = open_file(shard);
    bool ok =
        read_part(shard, fd, 0, sizeof(Header), bytes) && header_of(shard)->version == VERSION;
    size_t count = ok ? MIN(header_of(shard)->slot_count, SHARD_SLOTS) : 0;
    ok = ok && read_part(shard, fd, 0, sizeof(Header) + count * sizeof(Slot), bytes) &&
         header_of(shard)->seal == directory_seal(bytes, count);
    if (fd >= 0) close(fd);
    shard->slots = ok ? (const Slot *)(header_of(shard) + 1) : NULL;
    shard->slot_count = count;
    return ok;
}

/* Takes `unsaved`. */
static Shard *shard_new(const char *path, Buf unsaved) {
    Shard *shard = mem_new(sizeof *shard);
    shard->references = 1;
    shard->path = mem_strdup(path);
    shard->unsaved = unsaved;
    uv_mutex_init(&shard->loading);
    if (read_directory(shard)) return shard;
    shard_release(shard);
    return NULL;
}

Shard *shard_open(const char *path) {
    return shard_new(path, (Buf){0});
}

Shard *shard_retain(Shard *shard) {
    shard->references++;
    return shard;
}

void shard_release(Shard *shard) {
    if (--shard->references) return;
    uv_mutex_destroy(&shard->loading);
    buf_clear(&shard->unsaved);
    buf_clear(&shard->directory);
    free(shard->filters);
    free(shard->path);
    free(shard);
}

void shards_clear(Shards *shards) {
    EACH (shard, shards) shard_release(*shard);
    array_clear(shards);
}

/* A file that could be opened goes at once, or the next process would trust it again. */
static void condemn(Shard *shard, int fd) {
    shard->damaged = true;
    if (fd >= 0) unlink(shard->path);
}

static void load_filters(Shard *shard) {
    const Header *header = header_of(shard);
    int fd = open_file(shard);
    Buf bytes = {0};
    if (read_part(shard, fd, posting_offset(shard, header->starts[BUCKETS]), header->filters_len,
                  &bytes) &&
        seal_of(bytes.ptr, bytes.len) == header->filters_seal)
        shard->filters = buf_take(&bytes);
    else
        condemn(shard, fd);
    buf_clear(&bytes);
    if (fd >= 0) close(fd);
}

const char *shard_filters(Shard *shard) {
    if (shard->filters) return shard->filters;
    uv_mutex_lock(&shard->loading);
    if (!shard->filters && !shard->damaged) load_filters(shard);
    uv_mutex_unlock(&shard->loading);
    return shard->filters;
}

static void add_matching(Postings *postings, const Buf *bucket, uint32_t hash, size_t term) {
    for (size_t at = 0; at < bucket->len; at += sizeof(uint32_t)) {
        uint32_t packed;
        memcpy(&packed, bucket->ptr + at, sizeof packed);
        if (packed >> (SLOT_BITS + COUNT_BITS) == hash % (1 << LOWER_BITS))
            array_push(postings, (Posting){(packed >> COUNT_BITS) % SHARD_SLOTS, (uint16_t)term,
                                           packed % (1 << COUNT_BITS)});
    }
}

bool shard_postings(Shard *shard, const uint32_t *terms, size_t count, Postings *postings) {
    const Header *header = header_of(shard);
    size_t before = postings->len;
    int fd = open_file(shard);
    Buf bytes = {0};
    bool ok = !shard->damaged;
    for (size_t term = 0; ok && term < count; term++) {
        size_t bucket = (terms[term] >> LOWER_BITS) % BUCKETS, start = header->starts[bucket];
        size_t len = (header->starts[bucket + 1] - start) * sizeof(uint32_t);
        ok = read_part(shard, fd, posting_offset(shard, start), len, &bytes) &&
             (uint32_t)seal_of(bytes.ptr, len) == header->seals[bucket];
        if (ok) add_matching(postings, &bytes, terms[term], term);
    }
    buf_clear(&bytes);
    if (!ok && !shard->damaged) condemn(shard, fd);
    if (!ok) postings->len = before;
    if (fd >= 0) close(fd);
    return ok;
}

/* A posting in a draft has the whole hash, so its bucket is what lies above 32 bits. */
void shard_draft_add(ShardDraft *draft, uint64_t key, const char *path, const Buf *text) {
    Slot slot = {key, .filter_start = (uint32_t)draft->filters.len};
    Terms terms = {0};
    if (!draft->lexicon.words) draft->lexicon = lexicon_new(LEXICON_WORDS);
    if (!text) {
        filter_add_full(&draft->filters);
    } else if (text->len) {
        filter_add(&draft->filters, buf_str(text));
        slot.words = terms_of_file(path, buf_str(text), &draft->lexicon, &terms);
    }
    EACH (term, &terms)
        array_push(&draft->postings, ((uint64_t)term->hash << SLOT_BITS | draft->slots.len)
                                             << COUNT_BITS |
                                         term->count);
    slot.filter_len = (uint32_t)draft->filters.len - slot.filter_start;
    array_push(&draft->slots, slot);
    array_clear(&terms);
}

static void sort_into_buckets(const ShardDraft *draft, Header *header, uint32_t *sorted) {
    uint32_t *starts = header->starts;
    EACH (posting, &draft->postings) starts[*posting >> 32]++;
    for (size_t i = 1; i <= BUCKETS; i++) starts[i] += starts[i - 1];
    EACH (posting, &draft->postings) sorted[--starts[*posting >> 32]] = (uint32_t)*posting;
    for (size_t i = 0; i < BUCKETS; i++)
        header->seals[i] =
            (uint32_t)seal_of(sorted + starts[i], (starts[i + 1] - starts[i]) * sizeof *sorted);
}

/* Returns the seal. */
static uint64_t lay_out(ShardDraft *draft) {
    Buf *bytes = &draft->bytes;
    size_t postings_len = draft->postings.len * sizeof(uint32_t);
    Header blank = {.version = VERSION,
                    .slot_count = (uint32_t)draft->slots.len,
                    .filters_len = draft->filters.len,
                    .filters_seal = str_digest(buf_str(&draft->filters))};
    buf_set(bytes, (Str){(const char *)&blank, sizeof blank});
    buf_add(bytes, (Str){(const char *)draft->slots.items, draft->slots.len * sizeof(Slot)});
    buf_reserve(bytes, bytes->len + postings_len + draft->filters.len);
    Header *header = (void *)bytes->ptr;
    sort_into_buckets(draft, header, (void *)(bytes->ptr + bytes->len));
    header->seal = directory_seal(bytes, draft->slots.len);
    bytes->len += postings_len;
    buf_add(bytes, buf_str(&draft->filters));
    return header->seal;
}

Shard *shard_draft_finish(ShardDraft *draft, const char *folder) {
    char *path = text_format("%s/%016" PRIx64, folder, lay_out(draft));
    Str bytes = buf_str(&draft->bytes);
    Shard *shard = shard_new(path, file_cache(path, bytes) ? (Buf){0} : buf_of(bytes));
    draft->slots.len = draft->postings.len = 0;
    buf_truncate(&draft->filters, 0);
    free(path);
    return shard;
}

void shard_draft_clear(ShardDraft *draft) {
    array_clear(&draft->slots);
    array_clear(&draft->postings);
    buf_clear(&draft->filters);
    buf_clear(&draft->bytes);
    free(draft->lexicon.words);
}
