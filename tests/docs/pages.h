/* The project's own pages, by their path from its root. */
#pragma once

const char *read_page(const char *path);
void write_page(const char *path, const char *text);
