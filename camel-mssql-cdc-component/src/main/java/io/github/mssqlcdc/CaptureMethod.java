package io.github.mssqlcdc;

import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.checkpoint.CaptureMethods;
import io.github.mssqlcdc.sqlserver.CaptureStrategy;
import io.github.mssqlcdc.sqlserver.cdc.CdcStrategy;
import io.github.mssqlcdc.sqlserver.changetracking.ChangeTrackingStrategy;
import io.github.mssqlcdc.sqlserver.rowversion.RowversionStrategy;
import java.util.List;
import java.util.stream.Stream;

/** How the server records changes. A checkpoint stores the constant's name or its place, so a new one goes last. */
public enum CaptureMethod {
    /** Change Data Capture. */
    CDC,
    /** Change Tracking. */
    CHANGE_TRACKING,
    /** A rowversion column, which shows no deletes. */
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
