/** The longest line, with its newline. */
export const MAX_LINE_BYTES = 1024 * 1024;

/** The longest block. A reader holds one block at a time, so this bounds its memory. */
export const MAX_BLOCK_BYTES = 16 * 1024 * 1024;

/** How many entries a simulated run puts in a block. */
export const ENTRIES_PER_BLOCK = 4096;
