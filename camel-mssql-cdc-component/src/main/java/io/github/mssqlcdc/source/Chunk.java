package io.github.mssqlcdc.source;

import java.util.List;

/**
 * Rows that were read together.
 *
 * @param bytes roughly the heap that they take
 * @param last whether nothing follows them
 */
public record Chunk<T>(List<T> rows, long bytes, boolean last) {}
