#ifndef EARSHOT_REVIEW_PAGE_H
#define EARSHOT_REVIEW_PAGE_H

#include "schema/document.h"

// Writes an embedded page as one file. In its template, a comment /*@NAME*/ becomes the embedded
// file of that name, and @DATA@ becomes `data`, which can hold any text safely.
bool page_write(const char *template_name, const json_t *data, const char *path,
                earshot_error *error);

// A relative path as a URL, with every byte that could mean something else escaped.
json_t *json_url(const char *path);

#endif
