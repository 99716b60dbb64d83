/* edit.h: changing the editor's buffers.
 *
 * `applied: true` proves nothing: Neovim says it of a stale edit that it skipped. So each edit is
 * versioned, one is sent at a time, and only the didChange that follows is believed. */
#pragma once

#include "lsp/client.h"

/* The start of a text that is compared apart from the rest. Otherwise a prompt would be matched
 * with its copy in the transcript, and the cursor would go there with it. */
typedef Str (*HeadOf)(Str text);

/* Asks for the buffer to become `text`, and waits until it changes, by that edit or otherwise.
 * Fails if it does not change. `head_of` may be NULL. */
void edit_send(Op *parent, Client *client, const Document *document, Str text, HeadOf head_of,
               Error *err);

/* These two are Host's edit_buffer and move_buffer. */
void edit_carry(Op *parent, Client *client, const char *path, Str before, Str after, Error *err);
void edit_move(Op *parent, Client *client, const char *path, const char *new_path, Error *err);
