package io.github.mssqlcdc.format;

import io.github.mssqlcdc.change.Change;
import io.github.mssqlcdc.change.ChangeRow;
import io.github.mssqlcdc.change.Row;
import io.github.mssqlcdc.change.TableSchema;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A change with its headers repeated, because JMS, HTTP and Kafka drop those that start with Camel. */
final class Envelope {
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

    static Row of(Change change) {
        ChangeRow row = change.row();
        TableSchema schema = row.schema();
        boolean oldRow = row.operation().showsOldRow();
        return FIELDS.of(new @Nullable Object[] {
            change.id(),
            row.operation().name(),
            schema.database(),
            schema.table().schema(),
            schema.table().name(),
            row.position().lsn(),
            row.position().seqVal(),
            Objects.requireNonNullElse(row.position().version(), TableSchema.ABSENT),
            row.commitTime(),
            change.lastInTransaction(),
            row.key(),
            Objects.requireNonNullElse(row.partition(), TableSchema.ABSENT),
            oldRow ? row.columns() : row.columnsBefore(),
            oldRow ? null : row.columns(),
            row.changedColumns()
        });
    }
}
