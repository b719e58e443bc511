package io.github.mssqlcdc.sqlserver.changetracking;

import io.github.mssqlcdc.change.ChangeRow;
import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.source.CaptureInstance;
import io.github.mssqlcdc.source.ChunkReader;
import io.github.mssqlcdc.sqlserver.SourceTable;
import io.github.mssqlcdc.sqlserver.TableInstance;
import org.jspecify.annotations.Nullable;

/** The tracking of one table. No other carries on from it. */
record TrackingInstance(TrackingDefinition definition, SourceTable table, TrackedTable changes, Position lowWater)
        implements TableInstance {

    @Override
    public String identity() {
        return definition.name() + " " + definition.created();
    }

    @Override
    public boolean wasCleanedUp() {
        return TrackingPosition.versionOf(completeAfter()) > definition.beginVersion();
    }

    @Override
    public Transition follow(@Nullable CaptureInstance saved, boolean startsLater) {
        if (saved == null) {
            return new Transition.Gap("it was truncated, or its tracking was disabled and enabled again");
        }
        return startsLater ? CLEANED_UP : Transition.NONE;
    }

    @Override
    public ChunkReader<ChangeRow> changes(Position after, Position upTo) {
        return changes.read((TrackingPosition) after, TrackingPosition.versionOf(upTo));
    }
}
