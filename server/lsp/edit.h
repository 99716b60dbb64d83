/* edit.h: changing the editor's buffers.
 *
 * `applied: true` proves nothing: Neovim says it of a stale edit that it skipped. So each edit is
 * versioned, one is sent at a time, and only the didChange that follows is believed. */
#pragma once

#include "lsp/client.h"

/* Asks for the buffer to become `text`, and waits until it changes, by that edit or otherwise.
 * Fails if it does not change. */
void edit_send(Op *parent, Client *client, const Document *document, Str text, Error *err);

/* These two are Host's edit_buffer and move_buffer. */
void edit_carry(Op *parent, Client *client, const char *path, Str before, Str after, Error *err);
void edit_move(Op *parent, Client *client, const char *path, const char *new_path, Error *err);
