package io.github.mssqlcdc.feed;

import io.github.mssqlcdc.change.Capture;
import io.github.mssqlcdc.change.CaptureMethod;
import io.github.mssqlcdc.change.Fingerprint;
import io.github.mssqlcdc.change.Lsn;
import io.github.mssqlcdc.change.Origin;
import io.github.mssqlcdc.change.Position;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The database, as the feed needs it, whichever way it records changes. A call that fails throws
 * {@code UnavailableException} or {@code SetupException}, and no call leaves a result or a transaction open.
 */
public interface Source extends AutoCloseable {
    /** Who the database is. Fails if it cannot be a source at all. */
    Database database();

    /** The endpoint's tables as they are now. The first call that succeeds has checked that all can be read. */
    Catalog catalog();

    /** The changes of every commit up to this LSN can be read in whole. Zero until there is any. */
    Lsn maxLsn();

    CommitLog log();

    /** Those of the captures that hold a change in this range of commits, both ends included. */
    List<Capture> moved(List<Capture> captures, Lsn from, Lsn upTo);

    /** The next rows of a table's changes: at least one if there is any, and otherwise within both limits. */
    Rows changes(Capture capture, Position after, Lsn upTo, int maxRows, long maxBytes);

    /** Begins to copy a capture's table. An earlier copy cannot be read any further. */
    TableCopy copy(Capture capture);

    /** For how long the server keeps changes; null where the login cannot see that. */
    @Nullable
    Duration retention();

    /** May be called from any thread. It cuts a running statement short. */
    @Override
    void close();

    /** The family and the fork are null where the login cannot see them. */
    record Database(
            CaptureMethod method,
            String name,
            @Nullable String family,
            @Nullable String fork) {
        Origin origin() {
            return new Origin(
                    method,
                    Fingerprint.of(name),
                    family == null ? null : Fingerprint.of(family),
                    fork == null ? null : Fingerprint.of(fork));
        }
    }

    /** A page of rows. It is exhausted if nothing follows it in the range that was asked for. */
    record Rows(List<ChangeRow> rows, boolean exhausted) {}

    /**
     * A change, or half of an update.
     *
     * @param operation one of the values of __$operation
     * @param commitTime the server's local time; null if it does not say
     * @param mask null unless the server says which columns an update changed
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record ChangeRow(
            Position position,
            int operation,
            @Nullable LocalDateTime commitTime,
            byte @Nullable [] mask,
            @Nullable Object[] values) {}
}
