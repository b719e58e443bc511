package io.github.mssqlcdc.format;

import io.github.mssqlcdc.change.Capture;
import io.github.mssqlcdc.change.Change;
import io.github.mssqlcdc.change.Event;
import io.github.mssqlcdc.change.Row;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An event with its headers repeated, because JMS, HTTP and Kafka drop those that start with Camel. */
public final class Envelope {
    private static final Row.Layout FIELDS = new Row.Layout(List.of(
            "id",
            "operation",
            "database",
            "schema",
            "table",
            "lsn",
            "seqVal",
            "version",
            "commitTime",
            "lastInTransaction",
            "key",
            "partition",
            "before",
            "after",
            "changedColumns"));

    private Envelope() {}

    public static Row of(Event event) {
        Change change = event.change();
        Capture capture = change.capture();
        boolean oldRow = change.operation().showsOldRow();
        return FIELDS.of(new @Nullable Object[] {
            event.id(),
            change.operation().name(),
            capture.database(),
            capture.table().schema(),
            capture.table().name(),
            change.lsn(),
            change.seqVal(),
            Objects.requireNonNullElse(change.version(), Capture.ABSENT),
            change.commitTime(),
            event.lastInTransaction(),
            change.key(),
            Objects.requireNonNullElse(change.partition(), Capture.ABSENT),
            oldRow ? change.row() : change.beforeRow(),
            oldRow ? null : change.row(),
            change.changedColumns()
        });
    }
}
