package io.github.mssqlcdc.source;

/** A column that its table has, that is not excluded, and that no capture instance supplies. */
public record UncapturedColumn(String table, String column) {}
