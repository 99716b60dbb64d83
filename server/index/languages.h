/* languages.h: finding the grammars that the user has added. See docs/languages.md. */
#pragma once

/* Makes every language known, the user's first so that they win. Nothing is loaded until it is
 * used. */
void languages_find(void);
