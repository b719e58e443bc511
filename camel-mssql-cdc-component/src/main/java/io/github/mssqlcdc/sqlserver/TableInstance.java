package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.checkpoint.DeliveredColumns;
import io.github.mssqlcdc.checkpoint.ExcludedColumn;
import io.github.mssqlcdc.source.CaptureInstance;
import io.github.mssqlcdc.source.TableSnapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of a capture instance that is its source table's, and so the same under every method of capture. */
public interface TableInstance extends CaptureInstance {
    SourceTable table();

    @Override
    default TableSchema schema() {
        return table().schema();
    }

    @Override
    default List<ExcludedColumn> excludedColumns() {
        return table().excluded();
    }

    @Override
    default DeliveredColumns columns() {
        return table().delivered();
    }

    @Override
    default DeliveredColumns inPresentForm(DeliveredColumns stored) {
        return table().inPresentForm(stored);
    }

    @Override
    default boolean hasValuesBeyond(DeliveredColumns earlier) {
        return table().hasValuesBeyond(earlier);
    }

    @Override
    default @Nullable String whyRowsMayBeHidden() {
        return table().whyRowsMayBeHidden();
    }

    @Override
    default TableSnapshot snapshot(int connection) {
        return table().snapshot(connection);
    }
}
