package io.github.mssqlcdc;

import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.sqlserver.CaptureStrategy;
import io.github.mssqlcdc.sqlserver.cdc.CdcStrategy;
import io.github.mssqlcdc.sqlserver.changetracking.ChangeTrackingStrategy;

/** How the server records changes. A checkpoint stores the constant's name. */
public enum CaptureMethod {
    /** Change Data Capture. */
    CDC,
    /** Change Tracking. */
    CHANGE_TRACKING;

    CaptureStrategy strategy() {
        return switch (this) {
            case CDC -> new CdcStrategy();
            case CHANGE_TRACKING -> new ChangeTrackingStrategy();
        };
    }

    static Position parsePosition(String method, String text) {
        return valueOf(method).strategy().parsePosition(text);
    }
}
