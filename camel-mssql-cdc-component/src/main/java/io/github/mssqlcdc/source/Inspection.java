package io.github.mssqlcdc.source;

import io.github.mssqlcdc.change.Problem;
import java.util.List;

/**
 * What a preflight has found.
 *
 * @param catalog the tables that can be read
 * @param problems what would fail a start, or keep changes from coming
 * @param warnings all else
 */
public record Inspection(Catalog catalog, List<Problem> problems, List<Problem> warnings) {}
