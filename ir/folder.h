/* Removing a folder. */
#pragma once

/* With all that it holds. Follows no link. */
void ts_folder_remove(const char *folder);
