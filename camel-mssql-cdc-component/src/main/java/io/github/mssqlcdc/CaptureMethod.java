package io.github.mssqlcdc;

import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.checkpoint.CaptureMethods;
import io.github.mssqlcdc.sqlserver.CaptureStrategy;
import io.github.mssqlcdc.sqlserver.cdc.CdcStrategy;
import io.github.mssqlcdc.sqlserver.changetracking.ChangeTrackingStrategy;
import io.github.mssqlcdc.sqlserver.rowversion.RowversionStrategy;
import java.util.List;
import java.util.stream.Stream;

/** The values of the option {@code captureMethod}, which sets how the consumer finds the changes. */
public enum CaptureMethod {
    // A checkpoint stores a constant's name or its position, so add new constants at the end.

    /** The consumer reads Change Data Capture. */
    CDC,
    /** The consumer reads Change Tracking. */
    CHANGE_TRACKING,
    /** The consumer reads each table's rowversion column, and cannot see deletes. */
    ROWVERSION;

    static final CaptureMethods STORED = new CaptureMethods() {
        @Override
        public List<String> names() {
            return Stream.of(values()).map(CaptureMethod::name).toList();
        }

        @Override
        public Position parse(String method, String text) {
            return valueOf(method).strategy().parsePosition(text);
        }
    };

    CaptureStrategy strategy() {
        return switch (this) {
            case CDC -> new CdcStrategy();
            case CHANGE_TRACKING -> new ChangeTrackingStrategy();
            case ROWVERSION -> new RowversionStrategy();
        };
    }
}
