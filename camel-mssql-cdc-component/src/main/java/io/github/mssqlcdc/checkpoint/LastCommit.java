package io.github.mssqlcdc.checkpoint;

import java.time.LocalDateTime;

/**
 * A transaction in the server's log of commits.
 *
 * @param lsn 20 hex digits
 * @param time the server's local time
 */
public record LastCommit(String lsn, LocalDateTime time) {}
