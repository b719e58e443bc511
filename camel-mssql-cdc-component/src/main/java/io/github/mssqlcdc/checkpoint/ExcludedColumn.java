package io.github.mssqlcdc.checkpoint;

/**
 * A column that is kept out, whatever it is renamed to.
 *
 * @param id its column id in the source table
 * @param name the one in excludeColumns, in lower case
 */
public record ExcludedColumn(int id, Fingerprint name) {}
